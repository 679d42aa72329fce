// A View as the bytes of a .npy file, a block at a time, at the pace of whoever stores them.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <viewkit/detail/io/io.hpp>
#include <viewkit/detail/io/npy_header.hpp>

namespace viewkit::detail::io {

/// The header of a file that holds the View in the order of its memory.
NpyHeader npy_header_for(const Source& source);

class NpyBytes {
 public:
  /// `start` precedes the elements, which get the header's type and order.
  NpyBytes(const Source& source, const NpyHeader& header, std::string start);
  explicit NpyBytes(const Source& source);

  Index size() const;

  /// Valid until the next call, and empty at the end.
  std::string_view next();

 private:
  Source source_;
  NumberType type_;
  std::string start_;
  std::vector<Piece> pieces_;
  Index given_ = -1;  // Pieces, after the start.
  std::unique_ptr<char[]> converted_;
};

}  // namespace viewkit::detail::io
