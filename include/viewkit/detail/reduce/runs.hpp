// A View of any rank as equally long runs, in the order that suits its memory.
#pragma once

#include <initializer_list>

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail::reduce {

template <class T>
class Runs {
 public:
  /// Without `keep_positions`, more dimensions merge and position() means nothing.
  Runs(const Strided<const T>& view, bool keep_positions) : data_(view.data) {
    Shape memory = view.shape;
    Shape logical = memory;
    Index step = 1;
    for (int d = logical.rank - 1; keep_positions && d >= 0; --d) {
      logical.strides[d] = step;
      step *= logical.extents[d];
    }
    logical = logical.in_memory_order_of(memory);
    memory = memory.in_memory_order_of(memory);
    for (int d = 0; d < memory.rank; ++d) {
      if (memory.extents[d] != 1) append(memory.extents[d], memory.strides[d], logical.strides[d]);
    }
    if (starts_.rank == 0 || starts_.size() == 0) {
      starts_ = positions_ = Shape{1, {memory.size()}, {1}};
    }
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
  void append(Index extent, Index stride, Index position_step) {
    int last = starts_.rank - 1;
    if (last < 0 || starts_.strides[last] != extent * stride ||
        positions_.strides[last] != extent * position_step) {
      starts_.extents[++last] = 1;
    }
    starts_.rank = positions_.rank = last + 1;
    positions_.extents[last] = starts_.extents[last] *= extent;
    starts_.strides[last] = stride;
    positions_.strides[last] = position_step;
  }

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
