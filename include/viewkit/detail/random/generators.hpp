// The generators, which give each position an element.
#pragma once

#include <viewkit/detail/core/fail.hpp>
#include <viewkit/detail/random/distributions.hpp>
#include <viewkit/element.hpp>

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

/// Calls `update(member, numbers)` for each innermost member, with its N values in an array.
template <class T, int N, class Update>
KOKKOS_FORCEINLINE_FUNCTION void update_members(T (&elements)[N], const Update& update) {
  std::uint32_t member = 0;
  const auto visitor = [&](auto& first, auto&... rest) {
    using Number = std::remove_reference_t<decltype(first)>;
    static_assert(is_number<Number>,
                  "viewkit::fill: the elements of `view` must be bool, integers, half, float or "
                  "double, or be made of them through viewkit::Members");
    Number numbers[N] = {first, rest...};
    update(member++, numbers);
    const Number* next = numbers;
    first = *next;
    ((rest = *++next), ...);
  };
  if constexpr (N == 1) {
    for_each_leaf(visitor, elements[0]);
  } else {
    for_each_leaf(visitor, elements[0], elements[1], elements[2], elements[3]);
  }
}

/// Applies a distribution to every member of an element.
template <class Distribution>
struct RandomGenerator {
  Distribution distribution;
  PhiloxKey seed;

  template <class T, int N>
  KOKKOS_FORCEINLINE_FUNCTION void generate(Position first, T (&elements)[N]) const {
    update_members(elements, [&](std::uint32_t member, auto& numbers) {
      distribution.sample(RandomStream{seed, Distribution::purpose, member}, first, numbers);
    });
  }

  template <class T>
  KOKKOS_FUNCTION const char* problem() const {
    const char* found = nullptr;
    const T element{};
    for_each_leaf(
        [&](const auto& number) {
          if (!found) found = distribution.template problem<std::decay_t<decltype(number)>>();
        },
        element);
    return found;
  }
};

template <class Generator>
struct WithSignedZeros {
  Generator generator;
  std::uint64_t seed;

  template <class T, int N>
  KOKKOS_FORCEINLINE_FUNCTION void generate(Position first, T (&elements)[N]) const {
    generator.generate(first, elements);
    update_members(elements, [&](std::uint32_t member, auto& numbers) {
      using Number = std::remove_reference_t<decltype(numbers[0])>;
      using Bits = BitsOf<Number>;
      std::uint32_t words[N];
      RandomStream{seed, Purpose::zeros, member}.read(first, words);
      VIEWKIT_UNROLL
      for (int i = 0; i < N; ++i) {
        const std::uint32_t lot = words[i] >> 24;  // 0 draws +0 and 1 draws -0.
        const Bits zero = is_float<Number> ? static_cast<Bits>(lot) << (bit_count<Number> - 1) : 0;
        numbers[i] = bit_cast<Number>(lot < 2 ? zero : bit_cast<Bits>(numbers[i]));
      }
    });
  }

  template <class T>
  KOKKOS_FUNCTION const char* problem() const {
    return generator.template problem<T>();
  }
};

template <class T, class Generator>
KOKKOS_INLINE_FUNCTION T generate_one(const Generator& generator, Position position) {
  T element[1] = {};
  generator.generate(position, element);
  return element[0];
}

}  // namespace viewkit::detail
