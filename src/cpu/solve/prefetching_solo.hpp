// A crew that asks for a little of the next matrices with each piece of its work, so that they
// arrive during the arithmetic.
#pragma once

#include <viewkit/detail/solve/batch.hpp>
#include <viewkit/detail/solve/crew.hpp>
#include <viewkit/detail/solve/tuning.hpp>

namespace viewkit::detail::cpu {

template <class Simd, int width>
class PrefetchingSolo : public solve::Solo<width> {
 public:
  using Real = typename Simd::Real;

  /// Without gaps, a group takes a vector for each entry, and they lie evenly spaced. Where there
  /// are gaps or no next group, this only fetches in vain.
  explicit PrefetchingSolo(const solve::Batch<Real>& group)
      : next_(reinterpret_cast<std::uintptr_t>(group.a.first.data) +
              Simd::lanes * group.a.step * sizeof(Real)),
        stride_((group.a.step == 1 ? lesser(group.a.first.row_stride, group.a.first.column_stride)
                                   : Simd::lanes) *
                sizeof(Real)),
        left_(group.n() <= solve::CpuTuning::most_prefetched_side ? group.n() * group.n() : 0),
        // LU has about n^2 / 2 pieces, and Cholesky n^2 / 8.
        pace_(group.method == solve::Method::lu ? 2 : 8) {
    if (group.a.step == 1) next_ += Simd::lanes * sizeof(Real) - 1;  // Its start is here already.
  }

  VIEWKIT_INLINE void sync() const { prefetch(); }

  template <class Body>
  VIEWKIT_INLINE void for_each(int count, const Body& body) const {
    for (int i = 0; i < count; ++i) {
      prefetch();
      body(i);
    }
  }

 private:
  VIEWKIT_INLINE void prefetch() const {
    if (left_ <= 0) return;
    left_ -= pace_;
    for (int line = 0; line < pace_; ++line, next_ += stride_)
      __builtin_prefetch(bit_cast<const char*>(next_), 0, 2);
  }

  mutable std::uintptr_t next_;
  std::uintptr_t stride_;
  mutable Index left_;
  int pace_;
};

}  // namespace viewkit::detail::cpu
