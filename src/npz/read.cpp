#include <fcntl.h>
#include <unistd.h>
#include <zip.h>

#include <algorithm>

#include <viewkit/npz.hpp>

#include "io/npy_header.hpp"
#include "io/readers.hpp"
#include "npz/archive.hpp"

namespace viewkit::detail::io {
namespace {

constexpr std::string_view suffix = ".npy";

class MemberInput final : public Input {
 public:
  MemberInput(const InputFile& file, zip_t* archive, const std::string& name, zip_uint64_t index,
              bool is_checked)
      : Input(file.function(), file.path() + ':' + name), archive_(archive), index_(index) {
    zip_stat_t status;
    if (zip_stat_index(archive, index, 0, &status) != 0) fail(zip_strerror(archive));
    const bool is_stored = status.comp_method == ZIP_CM_STORE;
    if (status.encryption_method != ZIP_EM_NONE) fail("is encrypted");
    if (!is_stored && status.comp_method != ZIP_CM_DEFLATE)
      fail("is compressed by another method than NumPy's, deflate");

    constexpr zip_uint64_t best_deflation = 1032;
    const zip_uint64_t file_bytes = file.size().value_or(0);
    if (status.comp_size > file_bytes ||
        (is_stored ? status.size != status.comp_size
                   : status.size > status.comp_size * best_deflation)) {
      fail("is damaged: it claims ", status.size, " bytes, packed into ", status.comp_size,
           " of a file of ", file_bytes);
    }
    size_ = static_cast<Index>(status.size);

    // An array that is too large for memory needs no check: its allocation fails at once.
    constexpr zip_uint64_t trusted_bytes = 64 << 20, trusted_deflation = 4;
    const bool may_fit =
        status.size / sysconf(_SC_PAGESIZE) < static_cast<zip_uint64_t>(sysconf(_SC_PHYS_PAGES));
    is_checked_ =
        is_checked ||
        (may_fit && status.size > greater(trusted_bytes, trusted_deflation * status.comp_size));
    rewind();
  }

  Index read(char* data, Index bytes) override {
    constexpr Index block = 256 << 10;  // The checksum then finds it in the cache.
    Index done = 0;
    while (done < bytes) {
      const Index count = zip_fread(stream_.get(), data + done, lesser(block, bytes - done));
      if (count < 0) fail("is damaged: ", zip_file_strerror(stream_.get()));
      if (count == 0) break;
      done += count;
    }
    return done;
  }

  void rewind() override {
    stream_.reset(zip_fopen_index(archive_, index_, 0));
    if (!stream_) fail("is damaged: ", zip_strerror(archive_));
  }
  bool needs_checking_first() const override { return is_checked_; }

  /// libzip compares the checksum when it meets the end.
  void finish() override {
    char more = 0;
    if (read(&more, 1) != 0) fail("is damaged: more follows its array");
  }

 private:
  zip_t* archive_;
  zip_uint64_t index_;
  bool is_checked_;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream_{nullptr, zip_fclose};
};

}  // namespace

Archive::Archive(const char* function, const std::string& path) : file_(function, path) {
  file_.drain_pipe();
  if (!file_.size()) file_.fail("is not a regular file");
  char start[2] = {};
  if (file_.read(start, 2) == 0) file_.fail("the file is empty");
  if (start[0] == '\x93') file_.fail("is a .npy file, not a .npz file");
  file_.rewind();

  const int own = ::fcntl(file_.descriptor(), F_DUPFD_CLOEXEC, 0);
  int code = 0;
  zip_t* const opened = zip_fdopen(own, 0, &code);
  if (!opened) {
    ::close(own);
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    file_.fail(start[0] == 'P' ? "is cut off or damaged: " : "is not a .npz file: ", cause);
  }
  zip_.reset(opened, zip_discard);

  for (zip_int64_t index = 0; index < zip_get_num_entries(opened, 0); ++index) {
    const char* const text = zip_get_name(opened, index, 0);
    std::string name = text ? text : "";
    if (name.empty() || name.back() == '/') continue;  // A folder.
    if (name.size() > suffix.size() && name.substr(name.size() - suffix.size()) == suffix)
      name.resize(name.size() - suffix.size());
    names_.push_back(name);
    indices_.push_back(index);
  }
}

std::unique_ptr<Input> Archive::open(const std::string& name, bool is_checked) const {
  const auto count = std::count(names_.begin(), names_.end(), name);
  if (count > 1) file_.fail(count, " arrays are called ", quoted_excerpt(name));
  if (count == 0) {
    constexpr std::size_t listed = 20;
    std::string others = names_.empty() ? " none" : "";
    for (std::size_t i = 0; i < lesser(names_.size(), listed); ++i)
      others += ' ' + quoted_excerpt(names_[i]);
    file_.fail("no array is called ", quoted_excerpt(name), "; it has", others,
               names_.size() > listed ? " and more" : "");
  }
  const auto place = std::find(names_.begin(), names_.end(), name) - names_.begin();
  return std::make_unique<MemberInput>(file_, zip_.get(), name, indices_[place], is_checked);
}

void load_npz(const std::string& path, const std::string& name, const Target& target) {
  const Archive archive("viewkit::load_npz", path);
  read_npy(*archive.open(name, target.exists), target);
}

}  // namespace viewkit::detail::io

std::vector<std::pair<std::string, viewkit::NpyInfo>> viewkit::npz_info(const std::string& path) {
  namespace io = detail::io;
  const io::Archive archive("viewkit::npz_info", path);
  std::vector<std::pair<std::string, NpyInfo>> arrays;
  for (const std::string& name : archive.names()) {
    try {
      arrays.emplace_back(name, io::info_of(io::read_npy_header(*archive.open(name))));
    } catch (const io::NoNumbers& other) {
      arrays.emplace_back(name, NpyInfo{other.content, {}, false, /*holds_numbers=*/false});
    }
  }
  return arrays;
}
