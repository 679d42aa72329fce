// A single-thread crew that prefetches a little of the next matrices with each piece of its work,
// so that they arrive during the arithmetic.
#pragma once

#include <viewkit/detail/solve/batch.hpp>
#include <viewkit/detail/solve/crew.hpp>
#include <viewkit/detail/solve/tuning.hpp>

namespace viewkit::detail::cpu {

/// Assumes that the next group of matrices follows without gaps, one vector for each entry. If it
/// has gaps or does not exist, the prefetches are wasted but harmless.
template <class Simd, int width, class T>
class PrefetchingThread : public solve::TiledThread<width> {
 public:
  PrefetchingThread(const solve::StridedBatch<T>& group, bool is_lu)
      : next_(reinterpret_cast<std::uintptr_t>(group.first.data) + group.step * vector_bytes),
        rate_(is_lu ? lu_rate : cholesky_rate) {
    if (group.first.rows > solve::CpuTuning::most_prefetched_side) return;
    left_ = group.first.rows * group.first.rows;
    if (group.step != 1) return;

    next_ += vector_bytes - 1;  // The start of each vector shares a line with this group's end.
    stride_ = lesser(group.first.row_stride, group.first.column_stride) * sizeof(T);
    if (!is_lu) left_ = side_ = group.first.rows;
  }

  VIEWKIT_INLINE void sync() const { prefetch(rate_.sync); }

  template <class Body>
  VIEWKIT_INLINE void for_each(int count, const Body& body) const {
    for (int i = 0; i < count; ++i) {
      prefetch(rate_.row);
      body(i);
    }
  }

 private:
  /// The vectors to prefetch for each row processed, and for each sync. LU has about n^2 / 2 rows
  /// and n syncs, and Cholesky n^2 / 8 and n / 2. Measured on an Ice Lake Xeon.
  struct PrefetchRate {
    Index row, sync;
  };
  static constexpr PrefetchRate lu_rate{2, 2}, cholesky_rate{4, 12};
  static constexpr Index vector_bytes = Simd::lanes * sizeof(T);

  VIEWKIT_INLINE void prefetch(Index most) const {
    const Index lines = lesser(most, left_);
    for (Index line = 0; line < lines; ++line) {
      for (Index back = 0; back < vector_bytes; back += 64)
        __builtin_prefetch(bit_cast<const char*>(next_ + line * stride_ - back), 0, 2);
    }
    next_ += lines * stride_;
    left_ -= lines;
    if (left_ == 0 && column_ < side_) {
      next_ += ++column_ * stride_;
      left_ = side_ - column_;
    }
  }

  mutable std::uintptr_t next_;
  PrefetchRate rate_;
  Index stride_ = vector_bytes;
  mutable Index left_ = 0;
  // Interleaved triangles are fetched a column at a time, and all else as one run.
  Index side_ = 0;
  mutable Index column_ = 0;
};

}  // namespace viewkit::detail::cpu
