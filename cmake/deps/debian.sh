# shellcheck shell=bash
# Binary and source packages from the system's own Debian or Ubuntu mirror. Sourced by ./dev.

say() { printf '==> %s\n' "$*"; }

die() {
  printf 'dev: %s\n' "$*" >&2
  exit 2
}

os_release() { (. /etc/os-release && echo "${!1:-}") 2>/dev/null; }

# The releases that are refused by name have Catch2 2.
require_debian() {
  [[ " $(os_release ID) $(os_release ID_LIKE) " =~ \ (debian|ubuntu)\  &&
    ! "$(os_release VERSION_CODENAME) $(os_release UBUNTU_CODENAME)" =~ buster|bullseye|bionic|focal|jammy ]] ||
    die "this set-up needs Debian 12 or Ubuntu 24.04, or a later release, and this is $(os_release PRETTY_NAME).
Install CMake 3.22, Ninja, GCC 11 or later, Kokkos (3.4 to 5.2), Catch2 3, CLI11 2, nlohmann-json,
libpng and NumPy (MPI, libzip, GoogleTest and Kokkos Kernels are optional), then run:
  cmake --preset default && cmake --build --preset default"
}

# install_packages NAME...: installs those that are missing, and says which.
install_packages() {
  local name missing=() as_root=()
  for name; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] ||
      missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  if ((EUID != 0)); then
    as_root=(sudo)
    sudo true || die "nothing but this needs root. Have it run, then try again:
  apt-get update && apt-get install --no-install-recommends ${missing[*]}"
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# The address of the distribution's archive, from the system's configuration.
system_mirror() {
  # shellcheck disable=SC2016  # The $(...) fields are apt's, not the shell's.
  apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk -v release="$(os_release VERSION_CODENAME)" '$1 == release && !seen++ { print $2 }'
}

# private_apt DIR deb|deb-src SUITE ARGUMENT...: runs apt-get in DIR on one suite of the mirror.
# The source list and state live in DIR, so the system's own stay as they are.
private_apt() (
  local dir=$1 kind=$2 suite=$3 components=main
  shift 3
  [[ $(os_release ID) == debian ]] || components='main universe'
  mkdir -p "$dir/apt/lists/partial" && cd "$dir" || return
  echo "$kind $(system_mirror) $suite $components" >apt/sources.list
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/apt/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update --error-on=any && "${apt[@]}" "$@"
)

# unpack_source PACKAGE SUITE DIR TAR_ARGUMENT...: unpacks upstream's tarball into DIR, once.
unpack_source() {
  local package=$1 suite=$2 dir=$3
  shift 3
  [[ -d $dir ]] && return
  say "Downloading the source package $package from $suite"
  rm -rf "$dir.partial"
  private_apt "$dir.partial/download" deb-src "$suite" source --download-only "$package" ||
    die "cannot download the source package $package from $suite"
  tar -xf "$dir.partial/download/$package"_*.orig.tar.?z -C "$dir.partial" "$@"
  rm -rf "$dir.partial/download"
  mv "$dir.partial" "$dir"
}
