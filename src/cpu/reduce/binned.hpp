// The kernel that adds all terms of a matrix to one reproducible sum.
#pragma once

#include "cpu/reduce/lane_bins.hpp"

namespace viewkit::detail::cpu {
namespace {

template <class Terms, class Real>
[[gnu::noinline]] void add_all_binned(BinnedSum* sum, const Terms terms,
                                      const RowTerms<Real>& given) {
  constexpr int width = Terms::width, parts = Terms::parts;
  constexpr Index block = 2048;  // Reals, which are still in the level 1 cache for a second pass.
  static_assert(parts * block <= LaneBins<width>::most_terms);
  const Matrix<const Real> x = given.x, y = Terms::are_products ? given.y : given.x;
  const Index reals = parts * x.columns;
  if (reals == 0) return;

  const Index height = x.rows == 1 ? 1 : greater<Index>(block / round_up(reals, width), 1);
  for (Index top = 0; top < x.rows; top += height) {
    for (Index left = 0; left < reals; left += block) {
      const auto terms_within = [&](Index rows, Index length) VIEWKIT_INLINED {
        return [&, rows, length](const auto& visit) VIEWKIT_INLINED {
          const auto rest = static_cast<int>(length % width);
          for (Index i = top; i < top + rows; ++i) {
            const Real *xs = &x(i, 0) + left, *ys = &y(i, 0) + left;
            for (const Real* end = xs + length - rest; xs < end; xs += width, ys += width) {
              prefetch(xs, 2 * prefetch_bytes);
              if (Terms::are_products) prefetch(ys, 2 * prefetch_bytes);
              terms.make(Terms::read(xs), Terms::read(ys), visit);
            }
            if (rest > 0) terms.make(Terms::read(xs, rest), Terms::read(ys, rest), visit);
          }
        };
      };
      const auto all = terms_within(lesser(height, x.rows - top), lesser(block, reals - left));

      LaneBins<width> bins{};
      bins.raise(sum[0].window(), sum[parts - 1].window());
      // Any term gives a window that is not too high, and most give the right one.
      bins.expect(terms_within(1, lesser<Index>(width, reals - left)));
      bins.add(all);
      if (bins.template add_lanes_to<parts>(sum)) continue;
      all([&](Lanes<double, width> vector) {
        for (int lane = 0; lane < width; ++lane) add_term(sum[lane % parts], vector[lane]);
      });
    }
  }
}

template <class Simd, class Real>
void add_binned(BinnedSum* sum, const RowTerms<Real>& given) {
  with_binned_terms<Simd>(given, [&](auto terms) { add_all_binned(sum, terms, given); });
}

}  // namespace
}  // namespace viewkit::detail::cpu
