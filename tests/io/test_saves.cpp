// How a save treats the file, pipe or descriptor that its path leads to.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <thread>
#include <tuple>

#include <catch2/generators/catch_generators.hpp>

#include <viewkit/csv.hpp>
#include <viewkit/npy.hpp>

#include "support/scratch.hpp"
#include "support/views.hpp"

using namespace viewkit::test;
using Catch::Matchers::ContainsSubstring;
using viewkit::save_npy;
namespace fs = std::filesystem;

namespace {

using Vector = Kokkos::View<double*>;

constexpr const char* acl_name = "system.posix_acl_access";
constexpr uid_t colleague = 54321;

/// In Linux's format: the owner and `colleague` may read and write, and nobody else.
bool share_with_colleague(const std::string& path, const char* name) {
  struct Entry {
    std::uint16_t tag, permissions;
    std::uint32_t id;
  };
  const struct {
    std::uint32_t version = 2;
    Entry owner{1, 6, 0}, user{2, 6, colleague}, group{4, 0, 0}, mask{16, 6, 0}, other{32, 0, 0};
  } acl;
  return setxattr(path.c_str(), name, &acl, sizeof acl, 0) == 0;
}

/// All that decides who may use the file.
auto access_to(const std::string& path) {
  struct stat status{};
  REQUIRE(stat(path.c_str(), &status) == 0);
  std::string acl(256, '\0');
  acl.resize(std::max<ssize_t>(getxattr(path.c_str(), acl_name, acl.data(), acl.size()), 0));
  return std::tuple(status.st_uid, status.st_gid, status.st_mode, acl);
}

}  // namespace

// A copy over an old file ends with this call. A test can make it fail, as if the process had died.
bool cuts_copy_off = false;
extern "C" int ftruncate(int descriptor, off_t length) noexcept {
  return cuts_copy_off ? -1 : static_cast<int>(syscall(SYS_ftruncate, descriptor, length));
}

TEST_CASE("a copy over a colleague's file that is cut off does not load") {
  if (geteuid() != 0) SKIP("files of several users, which need root");
  const Scratch scratch;
  REQUIRE(chmod(scratch.path("").c_str(), 0777) == 0);
  for (const bool is_npy : {true, false}) {
    const std::string path = scratch.path(is_npy ? "a.npy" : "a.csv");
    const auto save = [&](const Vector& v) {
      is_npy ? save_npy(path, v) : viewkit::save_csv(path, v);
    };
    save(Vector("old", 9));
    REQUIRE(chmod(path.c_str(), 0666) == 0);
    REQUIRE(seteuid(colleague) == 0);
    cuts_copy_off = true;
    const std::string error = error_of([&] { save(Vector("new", 5)); });
    cuts_copy_off = false;
    REQUIRE(seteuid(0) == 0);
    CHECK_THAT(error, ContainsSubstring("cannot copy its new contents from"));
    CHECK_THROWS_WITH(is_npy ? viewkit::load_npy<Vector>(path) : viewkit::load_csv<Vector>(path),
                      ContainsSubstring("if a save was cut off"));
  }
}

TEST_CASE("a save that fails leaves the previous file and no other") {
  const Scratch scratch;
  const std::string path = scratch.write("a", "previous");
  const Vector large("large", 100'000);

  rlimit before{};  // To the writer, a limit on the size of files is a full disk.
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit limited{4096, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &limited);
  const std::string npy_error = error_of([&] { save_npy(path, large); });
  const std::string csv_error = error_of([&] { viewkit::save_csv(path, large); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);

  CHECK_THAT(npy_error, ContainsSubstring("cannot write"));
  CHECK_THAT(csv_error, ContainsSubstring("cannot write"));
  CHECK_THAT(error_of([&] { save_npy(scratch.path("no/a"), large); }),
             ContainsSubstring("No such"));
  CHECK_THAT(error_of([&] { save_npy(scratch.path(""), large); }), ContainsSubstring("directory"));
  if (geteuid() != 0) {
    fs::permissions(path, fs::perms::owner_read);
    CHECK_THAT(error_of([&] { save_npy(path, large); }), ContainsSubstring("Permission denied"));
  }
  CHECK(scratch.read("a") == "previous");
  CHECK(scratch.file_count() == 1);
}

TEST_CASE("a save keeps links, permissions, pipes and open descriptors") {
  const Scratch scratch;
  const auto one = memory_holding(std::vector{1.0});
  const auto mode = static_cast<fs::perms>(0640);
  fs::create_symlink("target", scratch.path("link"));
  viewkit::save_csv(scratch.path("link"), one);
  fs::permissions(scratch.path("target"), mode);
  viewkit::save_csv(scratch.path("link"), one);
  CHECK(fs::is_symlink(scratch.path("link")));
  CHECK(fs::status(scratch.path("target")).permissions() == mode);

  const int log = open(scratch.path("target").c_str(), O_WRONLY | O_APPEND);
  viewkit::save_csv("/dev/fd/" + std::to_string(log), one);
  close(log);
  CHECK(scratch.read("target") == "1\n1\n");

  REQUIRE(mkfifo(scratch.path("pipe").c_str(), 0600) == 0);
  const int pipe = open(scratch.path("pipe").c_str(), O_RDONLY | O_NONBLOCK);
  save_npy(scratch.path("pipe"), one);
  char bytes[200];
  CHECK(read(pipe, bytes, sizeof bytes) == 128 + 8);
  close(pipe);
  CHECK(fs::is_fifo(scratch.path("pipe")));
}

TEST_CASE("a save to /dev/stdout stands in order with what the program prints") {
  const Scratch scratch;
  const auto values = memory_holding(std::vector{1.0, 2.0});
  std::cout.flush();
  const int original = dup(STDOUT_FILENO);
  const int file = creat(scratch.path("log").c_str(), 0600);  // As the shell's > opens it.
  dup2(file, STDOUT_FILENO);
  std::cout << "before ";
  const std::string error = error_of([&] {
    viewkit::save_csv("/dev/stdout", values);
    std::printf("between ");
    viewkit::save_csv("/dev/fd/1", values);
  });
  std::cout << "after" << std::flush;
  dup2(original, STDOUT_FILENO);
  close(original);
  close(file);
  CHECK(error.empty());
  CHECK(scratch.read("log") == "before 1\n2\nbetween 1\n2\nafter");
}

TEST_CASE("a save waits for a descriptor that does not block") {
  int ends[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  REQUIRE(fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0);
  ssize_t received = 0;
  std::thread reader([&] {
    char bytes[512];
    for (ssize_t count = 0; (count = read(ends[1], bytes, sizeof bytes)) > 0;) received += count;
  });
  CHECK(error_of([&] {
          save_npy("/dev/fd/" + std::to_string(ends[0]), Vector("large", 500'000));
        }).empty());
  close(ends[0]);
  reader.join();
  close(ends[1]);
  CHECK(received == 128 + 8 * 500'000);
}

TEST_CASE("nobody gains or loses access by a save") {
  const Scratch scratch;
  const auto one = memory_holding(std::vector{1.0});
  const std::string path = scratch.write("a", "previous");
  const auto check_save = [&](uid_t user) {
    const auto before = access_to(path);
    const uid_t self = geteuid();
    REQUIRE(seteuid(user) == 0);
    const std::string error = error_of([&] { viewkit::save_csv(path, one); });
    REQUIRE(seteuid(self) == 0);
    CHECK(error.empty());
    CHECK((access_to(path) == before));
    CHECK(scratch.read("a") == "1\n");
    CHECK(scratch.file_count() == 1);
  };

  SECTION("setgid") {
    REQUIRE(chmod(path.c_str(), 02750) == 0);
    check_save(geteuid());
  }
  SECTION("an ACL") {
    if (!share_with_colleague(path, acl_name)) SKIP("ACLs, which the file system lacks");
    check_save(geteuid());
  }
  SECTION("an ACL that the folder gives to new files") {
    if (!share_with_colleague(scratch.path(""), "system.posix_acl_default")) {
      SKIP("ACLs, which the file system lacks");
    }
    check_save(geteuid());
  }
  SECTION("other users' files") {
    if (geteuid() != 0) SKIP("files of several users, which need root");
    REQUIRE(chmod(scratch.path("").c_str(), 0777) == 0);
    REQUIRE(chmod(path.c_str(), 0646) == 0);
    const uid_t owner = GENERATE(colleague, colleague + 1);
    REQUIRE(chown(path.c_str(), owner, colleague + 2) == 0);
    check_save(GENERATE(uid_t{0}, colleague));
  }
}
