#include <viewkit/detail/core/fail.hpp>

namespace viewkit::detail {

void fail_rank(const char* function, const std::string& argument, int rank, int least, int most) {
  const std::string others = most == least ? ""
                             : most >= max_rank
                                 ? " or more"
                                 : (most == least + 1 ? " or " : " to ") + std::to_string(most);
  fail(function, argument, " has rank ", rank, ", but must have rank ", least, others);
}

std::string extents_text(const Shape& shape) {
  if (shape.rank == 0) return "scalar";
  std::string text = std::to_string(shape.extents[0]);
  for (int d = 1; d < shape.rank; ++d) text += " x " + std::to_string(shape.extents[d]);
  return text;
}

std::vector<Index> indices_of(Index position, const Shape& shape, bool fortran_order) {
  std::vector<Index> indices(shape.rank);
  for (int i = 0; i < shape.rank; ++i) {
    const int d = fortran_order ? i : shape.rank - 1 - i;
    indices[d] = position % shape.extents[d];
    position /= shape.extents[d];
  }
  return indices;
}

std::string tuple_text(const std::vector<Index>& numbers) {
  std::string text;
  for (const Index number : numbers) text += (text.empty() ? "" : ", ") + std::to_string(number);
  return '(' + text + ')';
}

std::string argument_text(const char* argument, const std::string& label, const Shape& shape) {
  return argument + (label.empty() ? "" : " \"" + label + '"') + " (" + extents_text(shape) + ')';
}

}  // namespace viewkit::detail
