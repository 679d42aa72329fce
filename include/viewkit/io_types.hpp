// The options and results of print.hpp, describe.hpp, csv.hpp, npy.hpp and npz.hpp. Needs no
// Kokkos.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace viewkit {

struct PrintOptions {
  int precision = 0;              ///< Significant digits; 0 is the fewest that read back exactly.
  std::string separator = " ";    ///< Between the elements of a row.
  int edge_count = 3;             ///< Positions shown at each end of a shortened dimension.
  std::int64_t threshold = 1000;  ///< Views of more elements than this are shortened.
  bool everything = false;        ///< Never shorten.
  bool heading = true;            ///< Begin with a line of label, element type and extents.
};

struct ViewInfo {
  std::string label;
  std::string element_type;  ///< As C++ spells it.
  std::vector<std::int64_t> extents;
  std::vector<std::int64_t> strides;  ///< In elements.
  std::string layout;
  std::string memory_space;
  std::size_t logical_bytes = 0;       ///< The elements alone.
  std::size_t allocated_bytes = 0;     ///< The memory that the View spans, gaps included.
  std::vector<std::int64_t> begins{};  ///< The least indices, which are 0 but in an OffsetView.
};

std::ostream& operator<<(std::ostream& out, const ViewInfo& info);

/// What is left unset, a load works out from the file.
struct CsvOptions {
  std::optional<char> separator{};  ///< ',', ';', '\t', '|' or ' '. A save's default is ',', or ';'
                                    ///< beside decimal commas.
  std::optional<char> decimal_mark{};  ///< '.' or ','. A save's default is '.'.
  std::optional<int> skip_lines{};     ///< Loading: exactly this many lines precede the numbers.
  /// Loading: only these, in this order, by their numbers from 0 or their names in the header. The
  /// others may hold anything. Saving: the names for a header.
  std::vector<std::variant<int, std::string>> columns{};
  std::optional<double> missing{};  ///< Loading: the value of empty cells, and of NA and its like.
  /// Loading: this many lines follow the numbers, not counting blank ones and comments.
  std::optional<int> skip_footer{};
};

/// Of the arrays in a .npz file.
enum class Compression { none, deflate };

/// What the header of a .npy file says.
struct NpyInfo {
  std::string element_type;  ///< NumPy's name: "bool", "int32", "float64", "complex64", ...
  std::vector<std::int64_t> extents;
  bool fortran_order = false;
  /// False for a member of a .npz file that cannot be loaded. `element_type` then says what it
  /// holds, such as "strings", and there are no extents.
  bool holds_numbers = true;
};

/// Reads only the header. Throws Error for a file that `load_npy` could not load into any View.
NpyInfo npy_info(const std::string& path);

}  // namespace viewkit
