#include "io/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <system_error>
#include <utility>

#include "io/access.hpp"

namespace viewkit::detail::io {
namespace {

namespace fs = std::filesystem;

bool is_in_proc(const fs::path& path) {
  std::error_code error;
  return fs::canonical(path.parent_path(), error).native().rfind("/proc/", 0) == 0;
}

/// Where a chain of symbolic links ends, whether or not a file is there yet. A link in /proc is
/// not followed: it stands for an open descriptor, whose file must keep its identity.
fs::path end_of_links(fs::path path) {
  constexpr int max_links = 40;
  std::error_code error;
  for (int link = 0; link < max_links && fs::is_symlink(path, error) && !is_in_proc(path); ++link) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

bool is_own_descriptor(const fs::path& path) {
  std::error_code error;
  return fs::is_symlink(path, error) &&
         (fs::equivalent(path.parent_path(), "/proc/self/fd", error) ||
          fs::equivalent(path.parent_path(), "/proc/thread-self/fd", error));
}

/// Returns false, with the cause in errno, if not all could be written.
bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const Index count = ::write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {  // A descriptor that the program has made non-blocking.
      pollfd request{descriptor, POLLOUT, 0};
      ::poll(&request, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

/// Calls `consume(bytes)` for the rest of the file, a block at a time.
template <class Consume>
void for_each_block(InputFile& file, const Consume& consume) {
  std::string block(1 << 20, '\0');
  while (const Index count = file.read(block.data(), static_cast<Index>(block.size()))) {
    consume(std::string_view(block).substr(0, count));
  }
}

}  // namespace

std::string quoted_excerpt(std::string_view text) {
  constexpr std::size_t limit = 40;
  std::string result = "\"";
  for (const unsigned char c : text.substr(0, limit)) {
    if (c >= ' ' && c <= '~') {
      result += static_cast<char>(c);
    } else {
      result += {'\\', 'x', "0123456789abcdef"[c / 16], "0123456789abcdef"[c % 16]};
    }
  }
  return result + (text.size() > limit ? "...\"" : "\"");
}

bool Descriptor::close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

File::File(const char* function, std::string path) : function_(function), path_(std::move(path)) {
  if (path_.empty()) detail::fail(function, "the path is empty");
  if (path_.find('\0') != std::string::npos) detail::fail(function, "the path has a NUL character");
}

void File::require(bool succeeded, const char* action) const {
  if (!succeeded) fail("cannot ", action, ": ", std::generic_category().message(errno));
}

InputFile::InputFile(const char* function, std::string path, bool is_any_file)
    : Input(function, std::move(path)) {
  descriptor_ = Descriptor(::open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  require(descriptor_ >= 0 && ::fstat(descriptor_, &status) == 0, "open the file");
  if (S_ISDIR(status.st_mode)) fail("is a directory");
  if (!S_ISREG(status.st_mode)) return;
  size_ = status.st_size;
  if (char first = 0; !is_any_file && ::pread(descriptor_, &first, 1, 0) == 1 && first == 0) {
    fail(
        "begins with a NUL byte, as no table or NumPy file does; if a save was cut off, "
        "all that it saved is in a .viewkit-*.tmp file beside this one");
  }
}

Index InputFile::read(char* data, Index bytes) {
  Index done = 0;
  while (done < bytes) {
    const Index count = ::read(descriptor_, data + done, bytes - done);
    if (count == 0) break;
    require(count > 0 || errno == EINTR, "read the file");
    done += greater<Index>(count, 0);
  }
  return done;
}

void InputFile::drain_pipe() {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0 || !S_ISFIFO(status.st_mode)) return;
  Descriptor memory(::memfd_create("viewkit", MFD_CLOEXEC));
  require(memory >= 0, "keep the pipe's contents");
  for_each_block(*this, [&](std::string_view bytes) {
    require(write_all(memory, bytes), "keep the pipe's contents");
  });
  descriptor_ = std::move(memory);
  size_ = ::lseek(descriptor_, 0, SEEK_CUR);
  rewind();
}

void InputFile::rewind() { require(::lseek(descriptor_, 0, SEEK_SET) == 0, "read the file again"); }

OutputFile::OutputFile(const char* function, std::string path)
    : File(function, std::move(path)), final_path_(end_of_links(path_)) {
  struct stat old{};
  const bool exists = ::stat(path_.c_str(), &old) == 0;
  require(exists || errno == ENOENT, "create the file");
  if (is_in_proc(final_path_) || (exists && !S_ISREG(old.st_mode))) {
    open_directly();
    return;
  }
  // Renaming asks only the folder's permission, and would replace a write-protected file.
  require(!exists || ::faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) == 0,
          "replace the file");

  static std::atomic<unsigned> counter{0};
  do {  // Ranks on other nodes may share this folder and this process number.
    const std::string name =
        ".viewkit-" + std::to_string(::getpid()) + '-' + std::to_string(counter++) + ".tmp";
    temporary_path_ = fs::path(final_path_).replace_filename(name);
    descriptor_ = Descriptor(::open(temporary_path_.c_str(),
                                    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666));
  } while (descriptor_ < 0 && errno == EEXIST);
  require(descriptor_ >= 0, "create a file in its folder");
}

void OutputFile::open_directly() {
  // What the program has printed so far comes first.
  std::cout.flush();
  std::clog.flush();
  std::fflush(stdout);
  std::fflush(stderr);
  // Opened anew, a descriptor's file would have a second position, and later output overwrite ours.
  descriptor_ =
      Descriptor(is_own_descriptor(final_path_)
                     ? ::fcntl(std::stoi(fs::path(final_path_).filename()), F_DUPFD_CLOEXEC, 0)
                     : ::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  require(descriptor_ >= 0, "open the file for writing");
}

OutputFile::~OutputFile() {
  if (!temporary_path_.empty()) ::unlink(temporary_path_.c_str());
}

void OutputFile::reserve(Index bytes) {
  // Blocks allocated at once are faster to fill, and ext4 then renames without flushing them.
  if (!temporary_path_.empty()) ::fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, 0, bytes);
}

void OutputFile::write(std::string_view bytes) {
  require(write_all(descriptor_, bytes), "write the file");
}

Index OutputFile::seek(Index offset, int whence) {
  const Index position = ::lseek(descriptor_, offset, whence);
  require(position >= 0, "write the file");
  return position;
}

void OutputFile::commit() {
  const bool is_direct = temporary_path_.empty();
  const bool may_rename = !is_direct && give_access_of(final_path_, descriptor_);
  // Network file systems report a full disk only here.
  require(descriptor_.close(), "write the file");
  if (is_direct) return;
  if (!may_rename) return copy_over_old_file();
  require(::rename(temporary_path_.c_str(), final_path_.c_str()) == 0, "replace the file");
  temporary_path_.clear();
}

/// For a file whose owner or group this user cannot give to a new one.
void OutputFile::copy_over_old_file() {
  InputFile complete(function_, temporary_path_);
  const Index size = complete.size().value_or(0);
  descriptor_ = Descriptor(::open(final_path_.c_str(), O_WRONLY | O_CLOEXEC));
  require(descriptor_ >= 0, "replace the file");
  // A full disk must show while the old contents are whole.
  require(size == 0 || ::fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, 0, size) == 0 ||
              errno == EOPNOTSUPP,
          "replace the file");

  // From here on a failure spoils the old contents, so the new ones are kept.
  const std::string kept = std::exchange(temporary_path_, {});
  const std::string action = "copy its new contents from " + kept;
  // Until the last step the file begins with a NUL byte, so that no load takes half a copy.
  char first = 0;
  const Index head = complete.read(&first, 1);
  require(write_all(descriptor_, std::string(1, '\0')), action.c_str());
  for_each_block(complete, [&](std::string_view bytes) {
    require(write_all(descriptor_, bytes), action.c_str());
  });
  require(::ftruncate(descriptor_, size) == 0 && ::pwrite(descriptor_, &first, head, 0) == head &&
              descriptor_.close(),
          action.c_str());
  temporary_path_ = kept;
}

}  // namespace viewkit::detail::io
