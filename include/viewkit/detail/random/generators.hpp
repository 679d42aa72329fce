// What a generator is, and those that are not random.
#pragma once

#include <viewkit/detail/random/distributions.hpp>

namespace viewkit::detail {

// A generator has two members. `generate(first, elements)` sets 1 or group_size elements, from a
// position that is a multiple of that count. `problem<T>()` says why it cannot, or is null.

template <class T, class = void>
inline constexpr bool is_generator = false;
template <class T>
inline constexpr bool is_generator<T, std::void_t<decltype(&T::template problem<float>)>> = true;

/// Converts `value` to the element, or else gives it to each member.
template <class T, class Value>
KOKKOS_FORCEINLINE_FUNCTION void assign(T& element, const Value& value) {
  if constexpr (has_members<T> && !is_complex<T> && is_number<Value>) {
    Members<T>::visit([&](auto& member) { assign(member, value); }, element);
  } else {
    element = convert<T>(value);
  }
}

template <class Value>
struct Constant {
  Value value;

  template <class T, int N>
  KOKKOS_FORCEINLINE_FUNCTION void generate(Position, T (&elements)[N]) const {
    for (T& element : elements) assign(element, value);
  }
  template <class T>
  KOKKOS_FUNCTION const char* problem() const {
    return nullptr;
  }
};

/// A number stands for its Constant.
template <class Values>
using GeneratorFor = std::conditional_t<is_generator<Values>, Values, Constant<Values>>;

template <class Value>
struct Iota {
  Value start;

  template <class T, int N>
  KOKKOS_FORCEINLINE_FUNCTION void generate(Position first, T (&elements)[N]) const {
    VIEWKIT_UNROLL
    for (int i = 0; i < N; ++i) {
      if constexpr (is_integer<Value>) {
        assign(elements[i], static_cast<Value>(static_cast<BitsOf<Value>>(start) + first + i));
      } else {
        assign(elements[i], start + static_cast<Value>(first + i));
      }
    }
  }
  template <class T>
  KOKKOS_FUNCTION const char* problem() const {
    return nullptr;
  }
};

template <class T, class Generator>
KOKKOS_INLINE_FUNCTION T generate_one(const Generator& generator, Position position) {
  T element[1] = {};
  generator.generate(position, element);
  return element[0];
}

}  // namespace viewkit::detail
