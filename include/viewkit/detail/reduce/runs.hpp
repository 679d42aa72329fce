// A View of any rank as equally long runs, in the order that suits its memory.
#pragma once

#include <initializer_list>

#include <viewkit/detail/core/raw_view.hpp>

namespace viewkit::detail::reduce {

template <class T>
class Runs {
 public:
  /// Without `keep_positions`, more dimensions merge and position() means nothing.
  Runs(const Strided<const T>& view, bool keep_positions) : data_(view.data) {
    const auto shapes =
        merged_in_memory_order(view.shape, keep_positions ? packed(view.shape) : view.shape);
    starts_ = shapes[0];
    positions_ = shapes[1];
    take_run_dimension();
  }

  VIEWKIT_INLINE Index count() const { return count_; }
  VIEWKIT_INLINE Index length() const { return length_; }
  VIEWKIT_INLINE Vector<const T> operator[](Index run) const {
    return {data_ + starts_.offset(run), length_, stride_};
  }

  /// The row-major position of a run's first element, and the step from one to the next.
  VIEWKIT_INLINE Index position(Index run) const { return positions_.offset(run); }
  VIEWKIT_INLINE Index position_step() const { return position_step_; }

 private:
  /// Runs follow the smallest stride, unless that makes them too short to pay for finding them.
  void take_run_dimension() {
    constexpr Index long_enough = 16;
    int along = starts_.rank - 1;
    for (int d = along - 1; d >= 0 && starts_.extents[along] < long_enough; --d) {
      if (starts_.extents[d] > starts_.extents[along]) along = d;
    }
    length_ = starts_.extents[along];
    stride_ = starts_.strides[along];
    position_step_ = positions_.strides[along];
    for (Shape* shape : {&starts_, &positions_}) {
      --shape->rank;
      for (int d = along; d < shape->rank; ++d) {
        shape->extents[d] = shape->extents[d + 1];
        shape->strides[d] = shape->strides[d + 1];
      }
    }
    count_ = starts_.size();
  }

  const T* data_;
  Shape starts_;
  Shape positions_;
  Index count_ = 0;
  Index length_ = 0;
  Index stride_ = 0;
  Index position_step_ = 0;
};

}  // namespace viewkit::detail::reduce
