# shellcheck shell=bash
# Builds Kokkos, Kokkos Kernels and Catch2 from Debian's source packages. Sourced by ./dev.

# build_library SOURCE PREFIX CMAKE_ARGUMENT...: installs a CMake project, unless PREFIX already
# holds it with the same arguments.
build_library() {
  local source=$1 prefix=$2
  shift 2
  [[ -f $prefix/arguments && $(<"$prefix/arguments") == "$*" ]] && return
  say "Building ${prefix#"$PWD"/}"
  rm -rf "$prefix" && mkdir -p "$prefix"
  {
    cmake -S "$source" -B "$prefix/build" -G Ninja -DCMAKE_INSTALL_PREFIX="$prefix" \
      -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=17 -DCMAKE_CXX_EXTENSIONS=OFF \
      -DCMAKE_POSITION_INDEPENDENT_CODE=ON "$@" &&
      cmake --build "$prefix/build" --target install
  } >"$prefix/build.log" 2>&1 || {
    tail -n 30 "$prefix/build.log" >&2
    die "the build failed; all of its output is in $prefix/build.log"
  }
  rm -rf "$prefix/build"
  echo "$*" >"$prefix/arguments"
}

# The major version of the nvcc on the PATH; nothing if there is none.
cuda_release() { nvcc --version 2>/dev/null | sed -n 's/.*release \([0-9]*\).*/\1/p'; }

# update_kokkos_3_4 SOURCE BACKEND: it predates GCC 13, CUDA 13, Ada and Hopper. Each edit leaves an
# edited tree as it is.
update_kokkos_3_4() (
  cd "$1" || return
  grep -q 'Kokkos_VERSION_MAJOR 3' CMakeLists.txt || return 0
  grep -q '<cstdint>' core/src/impl/Kokkos_MemoryPool.cpp ||
    sed -i '/^#include <ostream>/i #include <cstdint>' core/src/impl/Kokkos_MemoryPool.cpp
  [[ $2 == cuda ]] || return 0
  sed -i 's/^default_arch="sm_35"/default_arch="sm_75"/' bin/nvcc_wrapper
  grep -q HOPPER90 cmake/kokkos_arch.cmake ||
    sed -i -e '/^KOKKOS_ARCH_OPTION(AMPERE86/a KOKKOS_ARCH_OPTION(ADA89 GPU "CC 8.9")' \
      -e '/^KOKKOS_ARCH_OPTION(AMPERE86/a KOKKOS_ARCH_OPTION(HOPPER90 GPU "CC 9.0")' \
      -e '/^CHECK_CUDA_ARCH(AMPERE86/a CHECK_CUDA_ARCH(ADA89 sm_89)' \
      -e '/^CHECK_CUDA_ARCH(AMPERE86/a CHECK_CUDA_ARCH(HOPPER90 sm_90)' cmake/kokkos_arch.cmake
  cd core/src/Cuda || return
  sed -i 's/case 86: return 8;/case 86: case 89: case 90: return 8;/' \
    Kokkos_Cuda_BlockSize_Deduction.hpp
  sed -i 's/^#if (CUDA_VERSION < 11100)/#if 1/' Kokkos_Cuda_Half.hpp
  if (($(cuda_release) >= 13)); then
    sed -i 's/\(PrefetchAsync(ptr, bytes,\) \(space.cuda_device()\),/\1 {cudaMemLocationTypeDevice, \2}, 0,/' \
      Kokkos_CudaSpace.cpp
  fi
)

# Kokkos's name for the first GPU's architecture; Hopper where there is no GPU to ask.
cuda_architecture() {
  local capability
  capability=$(nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader 2>/dev/null) ||
    capability=9.0
  case $capability in
    7.0) echo VOLTA70 ;;
    7.5) echo TURING75 ;;
    8.0) echo AMPERE80 ;;
    8.6) echo AMPERE86 ;;
    8.9) echo ADA89 ;;
    9.0) echo HOPPER90 ;;
    *) die "Debian's Kokkos does not know compute capability $capability; set Kokkos_ROOT to one that does" ;;
  esac
}

# build_kokkos DEPS BACKEND: Kokkos and Kokkos Kernels, the latter without vendor libraries.
build_kokkos() {
  local deps=$1 backend=$2 source=$1/source/trilinos architecture
  local options=(-DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON)
  unpack_source trilinos "$(os_release VERSION_CODENAME)" "$source" \
    --wildcards --strip-components=2 '*/packages/kokkos/*' '*/packages/kokkos-kernels/*'
  update_kokkos_3_4 "$source/kokkos" "$backend"
  if [[ $backend == cuda ]]; then
    architecture=$(cuda_architecture)
    options+=(-DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_LAMBDA=ON "-DKokkos_ARCH_$architecture=ON")
  fi
  build_library "$source/kokkos" "$deps/$backend/kokkos" "${options[@]}"
  build_library "$source/kokkos-kernels" "$deps/$backend/kokkos-kernels" \
    -DKokkos_ROOT="$deps/$backend/kokkos" -DKokkosKernels_ADD_DEFAULT_ETI=OFF \
    -DKokkosKernels_ENABLE_TPL_CUBLAS=OFF -DKokkosKernels_ENABLE_TPL_CUSPARSE=OFF
}

# build_catch2 DEPS
build_catch2() {
  local deps=$1 suite
  suite=$(os_release VERSION_CODENAME)
  [[ $suite != bookworm ]] || suite=bookworm-backports # Debian 12 itself has version 2.
  unpack_source catch2 "$suite" "$deps/source/catch2" --strip-components=1
  build_library "$deps/source/catch2" "$deps/catch2" -DCMAKE_BUILD_TYPE=MinSizeRel \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=60 -DCATCH_INSTALL_DOCS=OFF
}

# unpack_kokkos_5 PREFIX: Kokkos 5.2 for OpenMP, from Debian unstable's binary packages. They need a
# newer C and C++ runtime than Debian 12 has, so Debian 13's is unpacked beside them, and whatever
# links this Kokkos is pointed at it. Nothing is installed. Exits with 3 if they cannot be had.
unpack_kokkos_5() {
  local prefix=$1 partial=$1.partial package libraries loader
  [[ -d $prefix ]] && return
  say "Downloading Kokkos 5.2 from Debian unstable"
  rm -rf "$partial"
  if ! private_apt "$partial/kokkos" deb unstable download libkokkos-dev libkokkos5.2 ||
    ! private_apt "$partial/runtime" deb trixie download libc6 libstdc++6 libgomp1 libgcc-s1; then
    echo "dev: cannot download Kokkos 5.2 from Debian's packages" >&2
    exit 3
  fi
  for package in "$partial"/*/*.deb; do dpkg -x "$package" "$partial/root"; done

  libraries=lib/$(g++ -print-multiarch)
  # The CMake package names two libraries that hold no code, and that Debian leaves out.
  for package in algorithms simd; do ar rc "$partial/root/usr/$libraries/libkokkos$package.a"; done
  loader=$(basename "$partial/root/usr/$libraries"/ld-linux*)
  sed -i "s|\"/usr/include|\"$prefix/include|" "$partial/root/usr/$libraries/cmake/Kokkos/KokkosTargets.cmake"
  cat >>"$partial/root/usr/$libraries/cmake/Kokkos/KokkosTargets.cmake" <<END
set_property(TARGET Kokkos::kokkoscore APPEND PROPERTY INTERFACE_LINK_OPTIONS
  "LINKER:--dynamic-linker=$prefix/$libraries/$loader,--allow-shlib-undefined"
  "LINKER:--disable-new-dtags,-rpath=$prefix/$libraries")
END
  mv "$partial/root/usr" "$prefix"
  rm -rf "$partial"
}
