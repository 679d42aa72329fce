// In words, what all ranks must agree on. Exchange compares the words, and quotes them in its
// error.
#pragma once

#include <sstream>
#include <string>

#include <viewkit/comparison.hpp>
#include <viewkit/detail/compare/format.hpp>
#include <viewkit/detail/reduce/signatures.hpp>
#include <viewkit/minmax_types.hpp>
#include <viewkit/norm_kind.hpp>

namespace viewkit::detail {

inline const char* option_text(Summation summation) {
  return summation == Summation::fast ? "Summation::fast" : "Summation::reproducible";
}
inline const char* option_text(Norm kind) {
  return kind == Norm::two ? "Norm::two" : kind == Norm::one ? "Norm::one" : "Norm::max";
}
inline const char* option_text(NanPolicy policy) {
  return policy == NanPolicy::skip ? "NanPolicy::skip" : "NanPolicy::propagate";
}
inline std::string option_text(const Tolerance& tolerance) {
  std::ostringstream text;
  text << tolerance;
  return text.str();
}
template <class Order>
const char* option_text(const Order&) {
  return "an order";
}

/// For a call that works in Ts.
template <class T, class... Options>
std::string request_for(const Options&... options) {
  static const std::string type = " of " + type_name<T>();
  std::string text = type;
  (((text += " with ") += option_text(options)), ...);
  return text;
}

/// What an output View adds to that.
template <class Out>
std::string request_into(const Out& out) {
  return " into " + extents_text(shape_of(out)) + request_for<ElementOf<Out>>();
}

/// The same with axes. A scalar has all of them, however many a rank's View has.
template <class Out>
std::string request_into(const Out& out, const Along& axes) {
  std::string text = request_into(out);
  for (int axis = 0; axis < max_rank && rank_in(out) > 0; ++axis) {
    if (reduce::set_of(axes) >> axis & 1)
      text += (axis == 0 ? " along " : " and ") + std::to_string(axis);
  }
  return text;
}

}  // namespace viewkit::detail
