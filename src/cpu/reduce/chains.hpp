// The short sums from which every kernel of Summation::fast builds its long ones.
#pragma once

#include "cpu/reduce/simd.hpp"

namespace viewkit::detail::cpu {
namespace {

/// The terms that a lane adds in their own precision.
inline constexpr int chain_length = 8;

/// A short sum in each lane. With 2 `parts`, two neighbouring lanes hold a complex number.
template <class Simd, bool are_products, int parts>
class Chains {
  using Real = typename Simd::Real;
  using Pack = typename Simd::Pack;
  using EachLane = std::make_index_sequence<Simd::lanes>;

 public:
  VIEWKIT_INLINE Chains(const RowTerms<Real>& terms)
      : signs_(are_products
                   ? broadcast_pair<Simd>(terms.conjugates ? 1 : -1, terms.conjugates ? -1 : 1)
                   : Simd::broadcast(terms.drops_signs ? -Real(0) : Real(0))) {}

  VIEWKIT_INLINE void add(Pack x, [[maybe_unused]] Pack y) {
    if constexpr (are_products) {
      direct_ = Simd::multiply_add(x, y, direct_);
      if constexpr (parts == 2) crossed_ = Simd::multiply_add(x, with_parts<1, 0>(y), crossed_);
    } else {
      direct_ += parts == 1 ? without_signs(x, signs_) : x;
    }
  }

  /// Adds a vector of terms, or the first `count` lanes of one.
  template <class... Count>
  VIEWKIT_INLINE void add_from(const Real* x, const Real* y, Count... count) {
    add(Simd::load(x, count...), Simd::load(are_products ? y : x, count...));
  }

  VIEWKIT_INLINE friend Chains operator+(Chains a, const Chains& b) {
    a.direct_ += b.direct_;
    a.crossed_ += b.crossed_;
    return a;
  }

  /// The imaginary part of a number's conjugate times itself is exactly 0.
  VIEWKIT_INLINE Pack totals() const {
    if constexpr (are_products && parts == 2) {
      return blended(direct_, with_parts<1, 0>(crossed_), EachLane()) +
             signs_ * blended(with_parts<1, 0>(direct_), crossed_, EachLane());
    }
    return direct_;
  }

  /// Adds all lanes to one real sum, or to the two parts of a complex one.
  template <class Sum>
  VIEWKIT_INLINE void add_lanes_to(Sum* sum) const {
    const auto pair = fold_to_pair<double, Simd::lanes>(totals(), plus);
    for (int part = 0; part < parts; ++part) {
      Sum own;
      own.total = parts == 1 ? pair[0] + pair[1] : pair[part];
      sum[part].join(own);
    }
  }

  /// One number in all lanes.
  VIEWKIT_INLINE static Pack repeated(const Real* number) {
    return parts == 1 ? Simd::broadcast(*number)
                      : broadcast_pair<Simd>(number[0], number[parts - 1]);
  }

 private:
  Pack signs_;  // Those of a product's second terms, or those to drop from elements.
  Pack direct_ = {};
  Pack crossed_ = {};
};

}  // namespace
}  // namespace viewkit::detail::cpu
