// The one pass over two Views. Each worker leaves a Tally; compare_driver.hpp merges them.
#pragma once

#include <viewkit/detail/difference.hpp>
#include <viewkit/detail/spaces.hpp>
#include <viewkit/detail/tally.hpp>

namespace viewkit::detail {

/// A place, or a step, in both Views and in row-major order.
struct Offsets {
  Index actual = 0;
  Index expected = 0;
  Index position = 0;

  VIEWKIT_INLINE Offsets advanced(Index count, const Offsets& step) const {
    return {actual + count * step.actual, expected + count * step.expected,
            position + count * step.position};
  }
};

/// Both Views cut into tasks. A task is part of a line along the memory of `expected`, and tasks
/// are numbered along the memory of `actual`, so both are read in runs even if their layouts
/// differ.
struct ComparePlan {
  int rank = 0;
  int line_dimension = 0;
  Index extents[max_rank] = {};  ///< In tasks.
  Offsets steps[max_rank] = {};  ///< From one element to the next.
  Index line_length = 0;
  Index task_count = 1;
  Index first_position = 0;

  struct Task {
    Offsets line;
    Index number;  ///< Within the line.
  };

  VIEWKIT_INLINE Task locate(Index number) const {
    Task task{{0, 0, first_position}, number};
    if (rank == 1) return task;
    for (int d = rank - 1; d >= 0; --d) {
      const Index outer = d == 0 ? 0 : number / extents[d];
      const Index index = number - outer * extents[d];
      number = outer;
      if (d == line_dimension) {
        task.number = index;
      } else {
        task.line = task.line.advanced(index, steps[d]);
      }
    }
    return task;
  }
};

/// For shapes of the same extents that are not empty.
ComparePlan plan_compare(const Shape& actual, const Shape& expected, Index task_length,
                         Index first_position);

/// Adds pairs of elements to a Tally.
template <class A, class E>
struct Judge {
  const Allowance& allowance;
  Tally tally{};

  KOKKOS_FORCEINLINE_FUNCTION void add(const A& actual, const E& expected, Index position) {
    bool all_match = true;
    for_each_compared([&](const auto& a, const auto& e) { all_match &= matches(a, e, position); },
                      actual, expected);
    if (all_match) return;
    ++tally.mismatches;
    tally.list(position);
  }

 private:
  template <class T>
  static constexpr bool is_narrow = is_integer<T> || (has_arithmetic<T> && sizeof(RealOf<T>) <= 4);
  static constexpr bool needs_scaling = !is_narrow<A> || !is_narrow<E>;

  KOKKOS_FORCEINLINE_FUNCTION static void add_to(Norms& norms, double value) {
    if constexpr (needs_scaling) {
      norms.add(lesser(value, 0x1.fffffffffffffp1023));
    } else {
      norms.add_unscaled(value);
    }
  }

  template <class X, class Y>
  KOKKOS_FORCEINLINE_FUNCTION bool matches(const X& actual, const Y& expected, Index position) {
    if constexpr (has_arithmetic<X>) {
      if (kind_of(actual) == Kind::finite && kind_of(expected) == Kind::finite) {
        return finite_matches(actual, expected, position);
      }
      const int nans = (kind_of(actual) == Kind::nan) + (kind_of(expected) == Kind::nan);
      if (nans == 0 ? same_value(actual, expected) : nans == 2 && allowance.equal_nan) return true;
    } else {
      if (actual == expected) return true;
    }
    tally.absolute.merge({infinite_error(), position});
    tally.relative.merge({infinite_error(), position});
    return false;
  }

  template <class X, class Y>
  KOKKOS_FORCEINLINE_FUNCTION bool finite_matches(const X& actual, const Y& expected,
                                                  Index position) {
    const double reference = magnitude(expected);
    add_to(tally.references, reference);
    if (same_value(actual, expected)) return true;

    const double error = distance(actual, expected);
    add_to(tally.errors, error);
    // Only a candidate for a record pays for a division. The margin lets ties through.
    if (error >= tally.absolute.error ||
        error * (1 + 0x1p-50) >= tally.relative.error * reference) {
      tally.absolute.merge({error, position});
      if (reference != 0) tally.relative.merge({error / reference, position});
    }
    return is_within(allowance, actual, expected, error, reference);
  }
};

template <class A, class E, bool OnHost>
struct CompareKernel {
  /// A GPU loads a packet of the wider type with one instruction, and has two in flight per View.
  static constexpr int widest = greater(sizeof(A), sizeof(E));
  static constexpr bool has_packets = !OnHost && has_arithmetic<A> && widest <= 16;
  static constexpr int packet_length = has_packets ? lesser(16 / widest, 4) : 1;
  static constexpr int packets = has_packets ? 2 : 1;
  static constexpr Index task_length = OnHost ? 128 : packets * packet_length;

  const A* actual;
  const E* expected;
  ComparePlan plan;
  Allowance allowance;
  Tally* tallies;
  Index workers;

  KOKKOS_FUNCTION void operator()(Index worker) const {
    Judge<A, E> judge{allowance};
    const Index share = divide_up(plan.task_count, workers);
    const Index end = OnHost ? lesser((worker + 1) * share, plan.task_count) : plan.task_count;
    const Offsets step = plan.steps[plan.line_dimension];
    for (Index i = OnHost ? worker * share : worker; i < end; i += OnHost ? 1 : workers) {
      const ComparePlan::Task task = plan.locate(i);
      const Offsets start = task.line.advanced(task.number * task_length, step);
      const Index length = lesser(task_length, plan.line_length - task.number * task_length);
      if constexpr (has_packets) {
        if (length == task_length) {
          add_whole_task(judge, start, step);
          continue;
        }
      }
      for (Index j = 0; j < length; ++j) {
        const Offsets at = start.advanced(j, step);
        judge.add(actual[at.actual], expected[at.expected], at.position);
      }
    }
    tallies[worker] = judge.tally;
  }

 private:
  template <class T>
  struct alignas(packet_length * sizeof(T)) Packet {
    T elements[packet_length];
  };

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void load(Packet<T> (&to)[packets], const T* from,
                                               Index stride) {
    if (stride == 1 && is_aligned(from, sizeof(Packet<T>))) {
      VIEWKIT_UNROLL
      for (int p = 0; p < packets; ++p) to[p] = reinterpret_cast<const Packet<T>*>(from)[p];
    } else {
      VIEWKIT_UNROLL
      for (int j = 0; j < task_length; ++j) {
        to[j / packet_length].elements[j % packet_length] = from[j * stride];
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_whole_task(Judge<A, E>& judge, const Offsets& start,
                                                  const Offsets& step) const {
    Packet<A> a[packets];
    Packet<E> e[packets];
    load(a, actual + start.actual, step.actual);
    load(e, expected + start.expected, step.expected);
    VIEWKIT_UNROLL
    for (int j = 0; j < task_length; ++j) {
      judge.add(a[j / packet_length].elements[j % packet_length],
                e[j / packet_length].elements[j % packet_length],
                start.position + j * step.position);
    }
  }
};

/// What the driver needs of the element types: a task's length, and a way to queue the kernel.
template <class Exec>
struct CompareLauncher {
  Index task_length;
  void (*launch)(const Exec& exec, const void* actual, const void* expected,
                 const ComparePlan& plan, const Allowance& allowance, Tally* tallies,
                 Index workers);
};

template <class Exec, class A, class E>
void launch_compare(const Exec& exec, const void* actual, const void* expected,
                    const ComparePlan& plan, const Allowance& allowance, Tally* tallies,
                    Index workers) {
  const CompareKernel<A, E, runs_on_host<Exec>> kernel{static_cast<const A*>(actual),
                                                       static_cast<const E*>(expected),
                                                       plan,
                                                       allowance,
                                                       tallies,
                                                       workers};
  Kokkos::parallel_for("viewkit::compare", Range<Exec>(exec, 0, workers), kernel);
}

template <class Exec, class A, class E>
constexpr CompareLauncher<Exec> compare_launcher{
    CompareKernel<A, E, runs_on_host<Exec>>::task_length, launch_compare<Exec, A, E>};

#define VIEWKIT_INSTANTIATE_COMPARE_PAIR(EXEC, A, E, PREFIX)                    \
  PREFIX void launch_compare<EXEC, A, E>(const EXEC&, const void*, const void*, \
                                         const ComparePlan&, const Allowance&, Tally*, Index);
#define VIEWKIT_INSTANTIATE_COMPARE_SAME(EXEC, T, PREFIX) \
  VIEWKIT_INSTANTIATE_COMPARE_PAIR(EXEC, T, T, PREFIX)

// Single precision is often checked against a reference, or a literal, in double.
#define VIEWKIT_INSTANTIATE_COMPARE(PREFIX)                                        \
  VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_COMPARE_SAME, PREFIX)      \
  VIEWKIT_FOR_EACH_SPACE(VIEWKIT_INSTANTIATE_COMPARE_PAIR, float, double, PREFIX)  \
  VIEWKIT_FOR_EACH_SPACE(VIEWKIT_INSTANTIATE_COMPARE_PAIR, Kokkos::complex<float>, \
                         Kokkos::complex<double>, PREFIX)

VIEWKIT_INSTANTIATE_COMPARE(extern template)

}  // namespace viewkit::detail
