// The running values of minmax.
#pragma once

#include <viewkit/detail/reduce/sums.hpp>

namespace viewkit::detail::reduce {

/// Whether minmax orders Ts as numbers, among which there may be NaN.
template <class T>
inline constexpr bool is_ordered_number = is_summable<T> && !is_complex<T>;

/// An element, or a pointer to one, and its row-major position.
template <class Held>
struct Candidate {
  Held held{};
  Index position = -1;

  KOKKOS_FORCEINLINE_FUNCTION bool exists() const { return position >= 0; }

  /// Keeps whichever comes `before` the other, and of two equal ones the first.
  template <class Before>
  KOKKOS_FORCEINLINE_FUNCTION void offer(const Candidate& other, const Before& before) {
    if (!other.exists()) return;
    if (!exists() ||
        (other.position < position ? !before(held, other.held) : before(other.held, held))) {
      *this = other;
    }
  }
};

struct Less {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const T& a, const T& b) const {
    return a < b;
  }
};

template <class Held>
struct Extremes {
  Candidate<Held> min;
  Candidate<Held> max;

  template <class Order>
  KOKKOS_FORCEINLINE_FUNCTION void join(const Extremes& other, const Order& less) {
    min.offer(other.min, less);
    max.offer(other.max, [&](const Held& a, const Held& b) { return less(b, a); });
  }
};

/// Joins extremes that point to their elements, which therefore need be neither small nor plain.
template <class T, class Order>
struct OrderedBy {
  using Value = Extremes<const T*>;

  Order less;

  KOKKOS_FORCEINLINE_FUNCTION void join(Value& into, const Value& other) const {
    into.join(other, [&](const T* a, const T* b) -> bool { return less(*a, *b); });
  }
  KOKKOS_FORCEINLINE_FUNCTION void add(Value& into, const T& element, Index position) const {
    join(into, {{&element, position}, {&element, position}});
  }
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_nan([[maybe_unused]] T value) {
  if constexpr (std::is_integral_v<T>) {
    return false;
  } else if constexpr (is_float<T>) {
    return is_nan_value(value);
  } else {
    return !(value <= 0 || value > 0);
  }
}

/// The extremes of the numbers, and the first NaN.
template <class Number>
struct NumberExtremes {
  Extremes<Number> numbers;
  Candidate<Number> nan;

  KOKKOS_FORCEINLINE_FUNCTION void add(Number value, Index position) {
    const Candidate<Number> candidate{value, position};
    if (is_nan(value)) {
      offer_nan(candidate);
    } else {
      numbers.join({candidate, candidate}, Less());
    }
  }
  /// The same, and quicker, for a position after all earlier ones.
  KOKKOS_FORCEINLINE_FUNCTION void append(Number value, Index position) {
    const Candidate<Number> candidate{value, position};
    if (__builtin_expect(is_nan(value) || !numbers.min.exists(), 0)) return add(value, position);
    if (value < numbers.min.held) numbers.min = candidate;
    if (numbers.max.held < value) numbers.max = candidate;
  }
  KOKKOS_FORCEINLINE_FUNCTION void join(const NumberExtremes& other) {
    numbers.join(other.numbers, Less());
    offer_nan(other.nan);
  }
  KOKKOS_FORCEINLINE_FUNCTION void offer_nan(const Candidate<Number>& candidate) {
    nan.offer(candidate, [](Number, Number) { return false; });
  }

  KOKKOS_FORCEINLINE_FUNCTION Extremes<Number> result(bool propagate_nan) const {
    return propagate_nan && nan.exists() ? Extremes<Number>{nan, nan} : numbers;
  }
};

}  // namespace viewkit::detail::reduce
