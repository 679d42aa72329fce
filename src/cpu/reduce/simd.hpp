// Vectors of any width for the sum kernels. Each instruction set's file compiles its own copy.
#pragma once

#include <cstring>
#include <type_traits>
#include <utility>

#include <viewkit/detail/core/strided.hpp>

#include "cpu/arch/prefetch.hpp"

namespace viewkit::detail::cpu {
namespace {

template <class T, int count>
struct LanesOf {
  using type __attribute__((vector_size(count * sizeof(T)))) = T;
};
template <class T, int count>
using Lanes = typename LanesOf<T, count>::type;

template <class T, int count, class From, std::size_t... k>
VIEWKIT_INLINE Lanes<T, count> load_converted(const From* from, std::index_sequence<k...>) {
  return Lanes<T, count>{from[k]...};  // One instruction; GCC's __builtin_convertvector takes four.
}

template <class T, int count, class From>
VIEWKIT_INLINE Lanes<T, count> load(const From* from) {
  if constexpr (std::is_same_v<T, From>) {
    Lanes<T, count> values;
    std::memcpy(&values, from, sizeof(values));
    return values;
  } else {
    return load_converted<T, count>(from, std::make_index_sequence<count>());
  }
}

template <int count, class Reals>
VIEWKIT_INLINE Lanes<double, count> widened(Reals reals) {
  return __builtin_convertvector(reals, Lanes<double, count>);
}

/// x[i] * y[i] or x[i].
template <class Real, bool are_products>
struct Terms {
  const Real* x;
  const Real* y;

  /// `count` terms from i on, computed as Ts.
  template <class T, int count>
  VIEWKIT_INLINE Lanes<T, count> at(Index i) const {
    if constexpr (are_products) return load<T, count>(x + i) * load<T, count>(y + i);
    return load<T, count>(x + i);
  }

  /// `totals` plus a vector of terms from i on.
  template <class Simd>
  VIEWKIT_INLINE typename Simd::Pack added_to(typename Simd::Pack totals, Index i) const {
    if constexpr (are_products)
      return Simd::multiply_add(Simd::load(x + i), Simd::load(y + i), totals);
    return totals + Simd::load(x + i);
  }

  template <class T>
  VIEWKIT_INLINE T one(Index i) const {
    if constexpr (are_products) return static_cast<T>(x[i]) * static_cast<T>(y[i]);
    return x[i];
  }

  VIEWKIT_INLINE void prefetch(Index i) const {
    cpu::prefetch(x + i, 2 * prefetch_bytes);
    if constexpr (are_products) cpu::prefetch(y + i, 2 * prefetch_bytes);
  }
};

/// Combines the lanes pairwise, as Totals, until the even ones and the odd ones remain.
template <class Total, int count, class Values, class Combine>
VIEWKIT_INLINE Lanes<Total, 2> fold_to_pair(Values vector, const Combine& combine) {
  std::decay_t<decltype(vector[0])> lanes[count];
  std::memcpy(lanes, &vector, sizeof(lanes));
  if constexpr (count == 2) {
    return load<Total, 2>(lanes);
  } else {
    constexpr int half = count / 2;
    return fold_to_pair<Total, half>(
        combine(load<Total, half>(lanes), load<Total, half>(lanes + half)), combine);
  }
}

template <class Total, int count, class Values, class Combine>
VIEWKIT_INLINE Total fold(Values vector, const Combine& combine) {
  const auto pair = fold_to_pair<Total, count>(vector, combine);
  return combine(pair[0], pair[1]);
}

template <class Sum>
VIEWKIT_INLINE void add_total(Sum& sum, double total) {
  Sum part;
  part.total = total;
  sum.join(part);
}

constexpr auto plus = [](auto a, auto b) { return a + b; };

}  // namespace
}  // namespace viewkit::detail::cpu
