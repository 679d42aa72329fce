#include "io/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <tuple>
#include <utility>

namespace viewkit::detail::io {
namespace {

namespace fs = std::filesystem;

/// Where a chain of symbolic links ends, whether or not a file is there yet. Empty for a link to
/// an open descriptor, whose file must keep its identity.
fs::path replaceable_path(fs::path path) {
  constexpr int max_links = 40;
  std::error_code error;
  for (int link = 0; link < max_links && fs::is_symlink(path, error); ++link) {
    if (fs::canonical(path.parent_path(), error).native().rfind("/proc/", 0) == 0) return {};
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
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

File::File(const char* function, std::string path) : function_(function), path_(std::move(path)) {
  if (path_.empty()) detail::fail(function, "the path is empty");
  if (path_.find('\0') != std::string::npos) detail::fail(function, "the path has a NUL character");
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void File::require(bool succeeded, const char* action) const {
  if (!succeeded) fail("cannot ", action, ": ", std::generic_category().message(errno));
}

InputFile::InputFile(const char* function, std::string path) : File(function, std::move(path)) {
  descriptor_ = ::open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status{};
  require(descriptor_ >= 0 && ::fstat(descriptor_, &status) == 0, "open the file");
  if (S_ISDIR(status.st_mode)) fail("is a directory");
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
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

OutputFile::OutputFile(const char* function, std::string path)
    : File(function, std::move(path)), final_path_(replaceable_path(path_)) {
  struct stat old{};
  const bool exists = ::stat(path_.c_str(), &old) == 0;
  require(exists || errno == ENOENT, "create the file");
  if (final_path_.empty() || (exists && !S_ISREG(old.st_mode))) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    require(descriptor_ >= 0, "open the file for writing");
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
    descriptor_ = ::open(temporary_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                         exists ? 0600 : 0666);
  } while (descriptor_ < 0 && errno == EEXIST);
  require(descriptor_ >= 0, "create a file in its folder");
  if (exists) {  // As far as this user and this file system allow.
    std::ignore = ::fchown(descriptor_, static_cast<uid_t>(-1), old.st_gid);
    ::fchmod(descriptor_, old.st_mode & 0777);
    std::ignore = ::fchown(descriptor_, old.st_uid, static_cast<gid_t>(-1));
  }
}

OutputFile::~OutputFile() {
  if (!temporary_path_.empty()) ::unlink(temporary_path_.c_str());
}

void OutputFile::reserve(Index bytes) {
  // Blocks allocated at once are faster to fill, and ext4 then renames without flushing them.
  if (!temporary_path_.empty()) ::fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, 0, bytes);
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const Index count = ::write(descriptor_, bytes.data(), bytes.size());
    require(count >= 0 || errno == EINTR, "write the file");
    bytes.remove_prefix(greater<Index>(count, 0));
  }
}

void OutputFile::commit() {
  // Network file systems report a full disk only here.
  require(::close(std::exchange(descriptor_, -1)) == 0, "write the file");
  if (temporary_path_.empty()) return;
  require(::rename(temporary_path_.c_str(), final_path_.c_str()) == 0, "replace the file");
  temporary_path_.clear();
}

}  // namespace viewkit::detail::io
