#include "element_types.hpp"

#include <set>

namespace viewkit::driver {

NumberType common_element_type(const std::vector<const ArrayFile*>& files) {
  using Type = NumberType;
  constexpr Type text = Type::none;
  std::set<Type> types;
  for (const ArrayFile* file : files) {
    // Loading refuses to lose digits.
    types.insert(file->type() == Type::long_double ? Type::float64 : file->type());
  }
  const auto has = [&](auto... wanted) { return (types.count(wanted) + ...) > 0; };

  const bool needs_int64 = has(Type::uint32, Type::int64, Type::uint64);
  const bool needs_double = needs_int64 || has(Type::int32, Type::float64, Type::complex128);
  if (has(Type::complex64, Type::complex128)) {
    return needs_double ? Type::complex128 : Type::complex64;
  }
  if (has(Type::float16, Type::float32)) return needs_double ? Type::float64 : Type::float32;
  if (has(Type::float64, text)) return Type::float64;
  return needs_int64 ? Type::int64 : Type::int32;
}

}  // namespace viewkit::driver
