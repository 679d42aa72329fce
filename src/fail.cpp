#include <viewkit/detail/fail.hpp>

namespace viewkit::detail {

std::string extents_text(const Shape& shape) {
  if (shape.rank == 0) return "scalar";
  std::string text = std::to_string(shape.extents[0]);
  for (int d = 1; d < shape.rank; ++d) text += " x " + std::to_string(shape.extents[d]);
  return text;
}

std::string argument_text(const char* argument, const std::string& label, const Shape& shape) {
  return argument + (label.empty() ? "" : " \"" + label + '"') + " (" + extents_text(shape) + ')';
}

}  // namespace viewkit::detail
