// The order of Arithmetic::reproducible, which never changes. docs/reproducibility.md spells it
// out. Needs no Kokkos.
//
// Fused multiply-adds sum each chain of terms; chains are added into groups, and groups into the
// sum, all in rising k. A chain is long enough for a kernel to hide the addition that ends it, and
// short enough to let many threads share the k of a small C.
#pragma once

#include <viewkit/detail/core/strided.hpp>
#include <viewkit/detail/vector/formula.hpp>

namespace viewkit::detail {

inline constexpr Index group_chains = 64;

template <class T>
inline constexpr Index chain_terms = 512 / reals_in<T>;
template <class T>
inline constexpr Index group_terms = group_chains * chain_terms<T>;

/// One more term of a chain.
template <class T>
VIEWKIT_INLINE T chained(const T& sum, const T& a, const T& b) {
  if constexpr (is_complex<T>) {
    return {strict_fma(-a.im, b.im, strict_fma(a.re, b.re, sum.re)),
            strict_fma(a.im, b.re, strict_fma(a.re, b.im, sum.im))};
  } else {
    return strict_fma(a, b, sum);
  }
}

template <class T>
VIEWKIT_INLINE T ordered_sum(const T& x, const T& y) {
  if constexpr (is_complex<T>) {
    return {strict_sum(x.re, y.re), strict_sum(x.im, y.im)};
  } else {
    return strict_sum(x, y);
  }
}

/// alpha sum + beta entry. Adding 0 leaves one zero for the sum, so a kernel may pad its terms with
/// zeros, and may conjugate the sum in place of the terms.
template <class T>
VIEWKIT_INLINE T ordered_result(const T& alpha, const T& sum, const T& beta, const T& entry) {
  const T product = vector::product(alpha, ordered_sum(sum, T(0)));
  return vector::with_one_nan(vector::is_zero(beta) ? product
                                                    : vector::fused(beta, entry, product));
}

/// Sums of spans of k, each a chain or each a group, that are still to be added up.
template <class T>
struct PartialSums {
  const T* data;
  Index entries;  ///< Of each span.
  Index spans;
  Index group_spans;

  /// Adds up those of `count` neighbouring entries, from `first` on.
  template <int width>
  VIEWKIT_INLINE void add_up(Index first, int count, T (&sums)[width]) const {
    for (int e = 0; e < width; ++e) sums[e] = T(0);
    for (Index begin = 0; begin < spans; begin += group_spans) {
      T group[width] = {};
      for (Index span = begin; span < lesser(begin + group_spans, spans); ++span) {
        const T* const parts = data + span * entries + first;
        for (int e = 0; e < count; ++e) group[e] = ordered_sum(group[e], parts[e]);
      }
      for (int e = 0; e < count; ++e) sums[e] = ordered_sum(sums[e], group[e]);
    }
  }
};

}  // namespace viewkit::detail
