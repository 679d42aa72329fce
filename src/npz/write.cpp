// libzip lays the archive out. It draws on each member and writes the file through callbacks, so
// that Views are streamed, and the file is replaced as any other that viewkit saves.
#include <zip.h>

#include <cstring>
#include <deque>
#include <exception>
#include <optional>
#include <set>

#include <viewkit/detail/io/npz.hpp>

#include "io/npy_header.hpp"
#include "io/staging.hpp"

namespace viewkit::detail::io {
namespace {

/// No exception may pass through libzip, so it waits in `failure`.
template <class Stream>
zip_int64_t answer(void* state, void* data, zip_uint64_t length, zip_source_cmd_t command) {
  auto& stream = *static_cast<Stream*>(state);
  if (command == ZIP_SOURCE_ERROR) {
    const int codes[] = {ZIP_ER_WRITE, 0};
    std::memcpy(data, codes, sizeof codes);
    return sizeof codes;
  }
  if (command == ZIP_SOURCE_STAT) {
    auto& status = *static_cast<zip_stat_t*>(data);
    status.size = stream.size;
    status.valid |= ZIP_STAT_SIZE;
    return sizeof status;
  }
  try {
    return stream.answer(command, data, length);
  } catch (...) {
    if (!stream.failure) stream.failure = std::current_exception();
    return -1;
  }
}

struct MemberStream {
  const Source& source;
  std::exception_ptr& failure;
  NpyHeader header = npy_header_for(source.type, source.view.shape);
  std::string start = npy_header_bytes(header);
  zip_uint64_t size = file_size_for(header);
  std::optional<ElementBytes> bytes = {};  // Has buffers, so only while the member is open.
  std::string_view block = {};

  zip_int64_t answer(zip_source_cmd_t command, void* data, zip_uint64_t length) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_READABLE;
      case ZIP_SOURCE_OPEN:
        bytes.emplace(source, header.type, header.fortran_order);
        block = start;
        return 0;
      case ZIP_SOURCE_READ: {
        if (block.empty() && bytes) block = bytes->next();
        const std::size_t count = block.copy(static_cast<char*>(data), length);
        block.remove_prefix(count);
        return static_cast<zip_int64_t>(count);
      }
      case ZIP_SOURCE_CLOSE: bytes.reset(); return 0;
      default: return 0;
    }
  }
};

/// An archive that starts empty. libzip writes 8 KiB at a time, so that is gathered.
struct FileStream {
  static constexpr zip_uint64_t size = 0;
  OutputFile& file;
  std::exception_ptr& failure;
  Index position = 0;
  std::string gathered = {};

  void flush() {
    file.write(gathered);
    gathered.clear();
  }

  zip_int64_t answer(zip_source_cmd_t command, void* data, zip_uint64_t length) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
      case ZIP_SOURCE_WRITE:
        gathered.append(static_cast<const char*>(data), length);
        position += static_cast<Index>(length);
        if (gathered.size() >= 256 << 10) flush();
        return static_cast<zip_int64_t>(length);
      case ZIP_SOURCE_SEEK_WRITE: {
        const auto& to = *static_cast<const zip_source_args_seek_t*>(data);
        flush();
        position = file.seek(to.offset, to.whence);
        return 0;
      }
      case ZIP_SOURCE_TELL_WRITE: return position;
      case ZIP_SOURCE_COMMIT_WRITE: flush(); return 0;
      default: return 0;
    }
  }
};

void check_names(const File& file, const std::vector<Member>& members) {
  if (members.empty()) file.fail("there must be at least one array");
  std::set<std::string_view> names;
  for (const Member& member : members) {
    if (member.name.empty() || member.name.find('\0') != std::string::npos ||
        member.name.size() > 65000)
      file.fail("the name ", quoted_excerpt(member.name),
                " must have from 1 to 65000 bytes, and no NUL");
    if (!names.insert(member.name).second)
      file.fail("two arrays are called ", quoted_excerpt(member.name));
  }
}

}  // namespace

void save_npz(const std::string& path, const std::vector<Member>& members,
              Compression compression) {
  OutputFile file("viewkit::save_npz", path);
  if (file.temporary_path().empty()) file.fail("is not a regular file, which a .npz needs");
  check_names(file, members);

  std::exception_ptr failure;
  FileStream output{file, failure};
  std::deque<MemberStream> inputs;
  zip_source_t* const sink = zip_source_function_create(answer<FileStream>, &output, nullptr);
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive(
      sink ? zip_open_from_source(sink, ZIP_CREATE | ZIP_TRUNCATE, nullptr) : nullptr, zip_discard);
  if (!archive) {
    zip_source_free(sink);
    file.fail("libzip cannot start an archive");
  }
  const auto require = [&](bool succeeded, const std::string& action) {
    if (failure) std::rethrow_exception(failure);
    if (!succeeded) file.fail("cannot ", action, ": ", zip_strerror(archive.get()));
  };

  // As NumPy has them. With a fixed date, the same arrays give the same file.
  constexpr zip_uint16_t first_of_january_1980 = 1 << 5 | 1;
  constexpr zip_uint32_t level = 6;
  const bool deflates = compression == Compression::deflate;
  Index bytes = 0;
  for (const Member& member : members) {
    MemberStream& input = inputs.emplace_back(MemberStream{member.source, failure});
    bytes += static_cast<Index>(input.size);
    zip_source_t* const source = zip_source_function(archive.get(), answer<MemberStream>, &input);
    const zip_int64_t index =
        zip_file_add(archive.get(), (member.name + ".npy").c_str(), source, ZIP_FL_ENC_UTF_8);
    if (index < 0) zip_source_free(source);
    require(
        index >= 0 &&
            zip_set_file_compression(archive.get(), index, deflates ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                                     deflates ? level : 0) == 0 &&
            zip_file_set_dostime(archive.get(), index, 0, first_of_january_1980, 0) == 0,
        "add " + quoted_excerpt(member.name) + ", whose name must be UTF-8");
  }
  if (!deflates) file.reserve(bytes);

  const bool is_closed = zip_close(archive.get()) == 0;
  if (is_closed)
    static_cast<void>(archive.release());  // NOLINT(bugprone-unused-return-value): it is freed.
  require(is_closed, "write the archive");
  file.commit();
}

}  // namespace viewkit::detail::io
