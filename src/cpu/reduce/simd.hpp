// Vectors of any width for the sum kernels. Each instruction set's file compiles its own copy.
#pragma once

#include <cstring>
#include <type_traits>
#include <utility>

#include <viewkit/detail/reduce/cpu_sums.hpp>

#include "cpu/arch/prefetch.hpp"
#include "cpu/gemm/simd.hpp"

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

/// x with the sign bits of `signs` cleared.
template <class Pack>
VIEWKIT_INLINE Pack without_signs(Pack x, Pack signs) {
  using Bits = decltype(x < signs);
  return Pack(Bits(x) & ~Bits(signs));
}

/// Calls visit(are_products, parts) with both as integral constants.
template <class Real, class Visit>
VIEWKIT_INLINE void with_kind_of(const RowTerms<Real>& terms, const Visit& visit) {
  const auto with_parts = [&](auto are_products) VIEWKIT_INLINED {
    terms.is_complex ? visit(are_products, std::integral_constant<int, 2>())
                     : visit(are_products, std::integral_constant<int, 1>());
  };
  terms.y.data ? with_parts(std::true_type()) : with_parts(std::false_type());
}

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

constexpr auto plus = [](auto a, auto b) { return a + b; };
constexpr auto either = [](auto a, auto b) { return a | b; };
constexpr auto larger = [](auto a, auto b) { return a > b ? a : b; };

}  // namespace
}  // namespace viewkit::detail::cpu
