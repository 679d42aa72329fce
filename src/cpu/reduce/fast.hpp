// The kernel that adds all terms of a matrix to one fast sum. A term passes through at most 11
// additions in its own precision before it reaches the sum.
#pragma once

#include "cpu/arch/architecture.hpp"
#include "cpu/reduce/chains.hpp"

namespace viewkit::detail::cpu {
namespace {

/// Four chains at a time hide the latency of an addition.
template <class Simd, bool are_products, int parts, class Sum>
class FastTotal {
  using Real = typename Simd::Real;
  using Own = Chains<Simd, are_products, parts>;
  static constexpr int width = Simd::lanes;
  static constexpr int chains = 4;

 public:
  [[gnu::noinline]] static void add(Sum* sum, const RowTerms<Real>& terms) {
    FastTotal total(terms);
    for (int part = 0; part < parts; ++part) total.sum_[part] = sum[part];
    total.add_all();
    for (int part = 0; part < parts; ++part) sum[part] = total.sum_[part];
  }

 private:
  VIEWKIT_INLINE explicit FastTotal(const RowTerms<Real>& terms)
      : x_(terms.x), y_(are_products ? terms.y : terms.x), empty_(terms) {}

  VIEWKIT_INLINE void add_all() {
    const Index reals = parts * x_.columns;
    const Index bulk = reals / (chains * chain_length * width) * (chains * chain_length * width);
    for (Index i = 0; bulk > 0 && i < x_.rows; ++i) add_long_row(i, bulk);
    if (bulk < reals) {
      const Index grouped = x_.rows / chains * chains;
      if (grouped > 0) add_short_rows<chains>(0, grouped, bulk, reals);
      if (grouped < x_.rows) add_short_rows<1>(grouped, x_.rows, bulk, reals);
    }
  }

  /// Each chain can read its own part of a long row, which keeps more loads in flight.
  VIEWKIT_INLINE void add_long_row(Index i, Index reals) {
    const bool is_split = reals * sizeof(Real) > (1 << 18) && prefers_several_streams();
    const Index apart = is_split ? reals / chains : width;
    const Index step = is_split ? width : chains * width;
    const Real *x = &x_(i, 0), *y = &y_(i, 0);
    for (Index done = 0; done < reals; done += chains * chain_length * width) {
      Own own[chains] = {empty_, empty_, empty_, empty_};
#pragma GCC unroll 1
      for (int k = 0; k < chain_length; ++k, x += step, y += step) {
        VIEWKIT_IN_REGISTERS
        for (int c = 0; c < chains; ++c) own[c].add_from(x + c * apart, y + c * apart);
      }
      ((own[0] + own[1]) + (own[2] + own[3])).add_lanes_to(sum_);
    }
  }

  /// The reals from `begin` to `end` of some rows, `count` rows at a time. A chain that is not full
  /// at the end of a row goes on in the next.
  template <int count>
  VIEWKIT_INLINE void add_short_rows(Index i, Index bottom, Index begin, Index end) {
    const auto ahead = [&](const Matrix<const Real>& from) {
      return count == 1 ? prefetch_bytes
                        : prefetch_distance<Real>(2 * count, end - begin, from.row_stride);
    };
    const Index x_ahead = ahead(x_), y_ahead = ahead(y_);
    for (Index j = begin; i < bottom;) {
      Own own[chains] = {empty_, empty_, empty_, empty_};
#pragma GCC unroll 1
      for (int k = 0; k < chain_length; ++k) {
        const auto add = [&](auto... lanes) VIEWKIT_INLINED {
          VIEWKIT_IN_REGISTERS
          for (int c = 0; c < count; ++c) {
            const Real *const x = &x_(i + c, 0) + j, *const y = &y_(i + c, 0) + j;
            prefetch(x, x_ahead);
            if (are_products) prefetch(y, y_ahead);
            own[c].add_from(x, y, lanes...);
          }
        };
        if (j + width < end) {
          add();
          j += width;
        } else {
          add(static_cast<int>(end - j));
          j = begin, i += count;
          if (i == bottom) break;
        }
      }
      (count == 1 ? own[0] : (own[0] + own[1]) + (own[2] + own[3])).add_lanes_to(sum_);
    }
  }

  // Local copies, which nothing can alias and which stay in registers.
  const Matrix<const Real> x_;
  const Matrix<const Real> y_;
  const Own empty_;
  Sum sum_[parts];
};

template <class Simd, class Sum, class Real>
void add_fast(Sum* sum, const RowTerms<Real>& terms) {
  with_kind_of(terms, [&](auto are_products, auto parts) {
    FastTotal<Simd, are_products, parts, Sum>::add(sum, terms);
  });
}

}  // namespace
}  // namespace viewkit::detail::cpu
