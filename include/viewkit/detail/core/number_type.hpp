// The element types that files can hold, as run-time values. Needs no Kokkos.
#pragma once

#include <string>

namespace viewkit::detail {

enum class NumberType {
  none,
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
  long_double,
  complex64,
  complex128,
};

/// The number at `address` with `precision` significant digits or, for 0, the fewest that read
/// back exactly. The same under any locale.
std::string number_text(NumberType type, const void* address, int precision);

std::string number_text(__int128_t value);
std::string number_text(__uint128_t value);

/// The type as it is spelled in C++, from `typeid(T).name()`.
std::string demangled(const char* name);

}  // namespace viewkit::detail
