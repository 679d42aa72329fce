// A .npy file of which each of several processes writes or reads some rows. Moving the bytes is
// left to the caller, so this needs neither MPI nor Kokkos.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <viewkit/detail/io/io.hpp>
#include <viewkit/detail/io/npy_header.hpp>

namespace viewkit::detail::io {

/// What the one process that opens or begins the file learns of it.
struct NpyFile {
  NpyHeader header;
  std::string path;  ///< Absolute, since the others may be in other working folders.
  std::function<void()> commit = {};  ///< Owns a new file, which is removed unless this is called.
};

NpyFile open_npy(const char* function, const std::string& path);

/// Writes the header of a row-major array to a temporary file.
NpyFile begin_npy(const char* function, const std::string& path, NumberType type,
                  const Shape& shape);

/// A name in /proc for a file, valid while this lives. MPI-IO cannot be given the user's: Open MPI
/// 4 overflows a buffer on a long path, and ROMIO takes all before a colon for a file system.
class DescriptorPath {
 public:
  /// Throws unless this process can open the file.
  DescriptorPath(const char* function, const std::string& path, bool to_write);
  ~DescriptorPath();
  DescriptorPath(const DescriptorPath&) = delete;
  DescriptorPath& operator=(const DescriptorPath&) = delete;

  std::string text() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

// Offsets count bytes from the start of the file. Both functions throw unless they move every byte.
using WriteAt = std::function<void(Index offset, std::string_view bytes)>;
using ReadAt = std::function<void(Index offset, char* data, Index bytes)>;

/// Where a process's View lies in a file. Only a View with elements may be written or read.
struct NpyRows {
  const char* function;
  std::string path;
  NpyHeader header;
  Index first_row;

  void write(const Source& source, const WriteAt& write_at) const;
  /// Throws if the target's type cannot hold one of its elements.
  void read(const Target& target, const ReadAt& read_at, Pass pass) const;
};

}  // namespace viewkit::detail::io
