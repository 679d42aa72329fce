// Writes a generator's values to strided memory.
#pragma once

#include <algorithm>

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/core/packet.hpp>
#include <viewkit/detail/random/host_fill.hpp>

namespace viewkit::detail {

/// A task is one group of consecutive positions within a row, the last dimension, so that no random
/// bits are wasted. Tasks are numbered in memory order: in a column-major matrix neighbouring
/// threads take neighbouring rows, and each of their stores is coalesced. There a task is
/// a span of several groups, since finding its place costs more than a group does.
template <class T, class Generator>
class FillKernel {
 public:
  FillKernel(const Strided<T>& view, const Generator& generator, Position offset, bool on_gpu)
      : data_(view.data), generator_(generator), offset_(offset) {
    Shape memory = view.shape.merged();
    const int last = memory.rank - 1;
    row_length_ = memory.extents[last];
    stride_ = memory.strides[last];

    if (last == 0 && stride_ == 1 && offset % n == 0 && is_aligned(data_, alignment)) {
      dense_tasks_ = row_length_ / n;
    }

    // A row that starts inside a group reaches into one more.
    const Index worst_start = last == 0 || row_length_ % n == 0 ? offset % n : n - 1;
    Shape rows = packed(memory);
    rows.strides[last] = 0;
    has_spans_ = *std::min_element(memory.strides, memory.strides + last + 1) < stride_;
    const Index groups = on_gpu ? std::clamp<Index>(memory.size() / (n * busy_threads), 1, 32) : 8;
    span_ = static_cast<int>(groups * n);
    is_shifted_ = worst_start > 0;
    memory.extents[last] = rows.extents[last] =
        has_spans_ ? divide_up(row_length_, span_) : divide_up(worst_start + row_length_, n);
    tasks_ = memory.in_memory_order_of(memory);
    rows = rows.in_memory_order_of(memory);
    for (int d = 0; d <= last; ++d) position_strides_[d] = rows.strides[d];
  }

  template <class Exec>
  void launch(const Exec& exec) {
    task_count_ = tasks_.size();
    // A grid-stride loop, since a GPU starts threads more slowly than they finish one task.
    workers_ = runs_on_host<Exec> || (has_spans_ && row_length_ >= span_)
                   ? task_count_
                   : lesser(task_count_, round_up(task_count_ / 8 + 1, busy_threads));
    launch_range(exec, "viewkit::fill", workers_, *this);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index worker) const {
    Index task = worker;
    for (; task < dense_tasks_; task += workers_) {
      Group group{};
      generator_.generate(offset_ + task * n, group.at);
      reinterpret_cast<Group*>(data_)[task] = group;
    }
    for (; task < task_count_; task += workers_) {
      const Task place = locate(task);
      !has_spans_ ? write(place) : is_shifted_ ? write_span<true>(place) : write_span<false>(place);
    }
  }

 private:
  static constexpr int n = sizeof(T) <= 32 ? group_size : 1;
  static constexpr Index busy_threads = 1 << 18;  // Enough for a GPU.

  struct Task {
    T* row;
    Position row_position;
    Index group;
  };

  using Group = Packet<T, n>;
  static constexpr std::size_t alignment = alignof(Group);

  KOKKOS_FORCEINLINE_FUNCTION Task locate(Index number) const {
    if (tasks_.rank == 1) return {data_, offset_, number};
    Task task{data_, offset_, 0};
    for (int d = tasks_.rank - 1; d >= 0; --d) {
      const Index outer = d == 0 ? 0 : number / tasks_.extents[d];
      const Index index = number - outer * tasks_.extents[d];
      number = outer;
      if (position_strides_[d] == 0) {
        task.group = index;
      } else {
        task.row += index * tasks_.strides[d];
        task.row_position += index * position_strides_[d];
      }
    }
    return task;
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(const Task& task) const {
    const Index column = task.group * n - static_cast<Index>(task.row_position % n);
    Group group{};
    generator_.generate(task.row_position + column, group.at);
    if (stride_ == 1 && column >= 0 && column + n <= row_length_ &&
        is_aligned(task.row + column, alignment)) {
      *reinterpret_cast<Group*>(task.row + column) = group;
      return;
    }
    VIEWKIT_UNROLL
    for (int i = 0; i < n; ++i) {
      const Index j = column + i;
      if (j >= 0 && j < row_length_) task.row[j * stride_] = group.at[i];
    }
  }

  /// Even where rows start at different places in a group, their threads write the same columns at
  /// the same time, so stores stay coalesced. Each picks from the last two groups that it made.
  template <bool is_shifted>
  KOKKOS_FORCEINLINE_FUNCTION void write_span(const Task& task) const {
    const Index first = task.group * span_;
    const int shift = is_shifted ? static_cast<int>(task.row_position % n) : 0;
    Position position = task.row_position + first - shift;
    T* target = task.row + first * stride_;
    Group made{};
    if constexpr (is_shifted) {
      generator_.generate(position, made.at);
      position += n;
    }
    for (auto left = static_cast<int>(lesser<Index>(span_, row_length_ - first)); left > 0;
         left -= n, position += n) {
      T two[2 * n] = {};
      copy_group(made.at, two);
      generator_.generate(position, made.at);
      copy_group(made.at, two + (is_shifted ? n : 0));
      VIEWKIT_UNROLL
      for (int bit = n / 2; is_shifted && bit > 0; bit /= 2) {
        VIEWKIT_UNROLL
        for (int i = 0; i < n + bit - 1; ++i) two[i] = (shift & bit) != 0 ? two[i + bit] : two[i];
      }
      VIEWKIT_UNROLL
      for (int i = 0; i < n; ++i, target += stride_) {
        if (i < left) *target = two[i];
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void copy_group(const T* from, T* to) {
    VIEWKIT_UNROLL
    for (int i = 0; i < n; ++i) to[i] = from[i];
  }

  T* data_;
  Generator generator_;
  Position offset_;
  Index row_length_;
  Index stride_;
  Shape tasks_;
  Index position_strides_[max_rank] = {};  // For each dimension of tasks_; 0 along a row.
  Index task_count_ = 0;
  Index dense_tasks_ = 0;  // These first ones are an aligned array of whole groups.
  Index workers_ = 0;
  bool has_spans_;
  int span_;
  bool is_shifted_;  // Whether a row can start inside a group.
};

/// A constant is converted once, so that one kernel serves constants of every type.
template <class T, class Value>
Constant<T> prepared_for(const Constant<Value>& generator) {
  return {generate_one<T>(generator, 0)};
}
template <class T, class Generator>
Generator prepared_for(const Generator& generator) {
  return generator;
}

template <class Exec, class T, class Generator = Constant<T>>
void write_values(const Exec& exec, Strided<T> view, const Generator& generator, Position offset) {
  // A constant does not depend on positions, so it can follow memory in any layout.
  if constexpr (std::is_same_v<Generator, Constant<T>>)
    view.shape = view.shape.in_memory_order_of(view.shape);
  if (view.shape.size() == 0) return;
  if constexpr (runs_on_host<Exec> && has_simd_sampler<T, Generator>) {
    fill_by_blocks(exec, view, generator, offset);
  } else {
    FillKernel<T, Generator>(view, generator, offset, !runs_on_host<Exec>).launch(exec);
  }
}

VIEWKIT_FOR_SCALARS(extern template, write_values)
VIEWKIT_FOR_SCALARS_WITH(extern template, write_values, Iota<std::int64_t>)
VIEWKIT_FOR_SCALARS_WITH(extern template, write_values, RandomGenerator<Uniform>)
VIEWKIT_FOR_SCALARS_WITH(extern template, write_values, RandomGenerator<Normal>)
VIEWKIT_FOR_SCALARS_WITH(extern template, write_values, RandomGenerator<RandomSign>)

}  // namespace viewkit::detail
