// A View of any rank as equally long runs, in the order that suits its memory.
#pragma once

#include <viewkit/detail/core/axes.hpp>
#include <viewkit/detail/core/raw_view.hpp>

namespace viewkit::detail::reduce {

template <class T>
class Runs {
 public:
  /// Without `keep_positions`, more dimensions merge and position() means nothing.
  Runs(const Strided<const T>& view, bool keep_positions)
      : data_(view.data),
        starts_(Axes::of(view.shape, keep_positions ? packed(view.shape) : view.shape, {})) {}

  VIEWKIT_INLINE Index count() const { return count_; }
  VIEWKIT_INLINE Index length() const { return run_.extent; }
  /// Whether neighbours in memory belong to neighbouring runs.
  bool are_interleaved() const { return count_ > 1 && starts_.at[0].step.x < run_.step.x; }

  VIEWKIT_INLINE Vector<const T> operator[](Index run) const {
    return {data_ + starts_.offset(run).x, run_.extent, run_.step.x};
  }

  /// The row-major position of a run's first element, and the step from one to the next.
  VIEWKIT_INLINE Index position(Index run) const { return starts_.offset(run).y; }
  VIEWKIT_INLINE Index position_step() const { return run_.step.y; }

 private:
  const T* data_;
  Axes starts_;
  // Runs follow the smallest stride, unless that makes them too short to pay for finding them.
  Axis run_ = starts_.take(starts_.first_long_axis(16));
  Index count_ = starts_.size();
};

}  // namespace viewkit::detail::reduce
