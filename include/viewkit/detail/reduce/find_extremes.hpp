// minmax, from the descriptors on: two jobs for flat.hpp.
#pragma once

#include <limits>

#include <viewkit/detail/reduce/extremes.hpp>
#include <viewkit/detail/reduce/flat.hpp>

namespace viewkit::detail::reduce {

template <class T>
struct NumberJob : MemberJoin, RunsJob<T> {
  using Number = Computed<T>;
  using Value = NumberExtremes<Number>;
  using Limits = std::numeric_limits<Number>;
  static constexpr Number highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr Number lowest = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();

  /// Positions rise along a lane's share, so a strict comparison keeps the first of equals, and
  /// NaN fails every comparison.
  KOKKOS_FORCEINLINE_FUNCTION void add_share(Value& found, Index run, Index lane,
                                             Index lanes) const {
    const Vector<const T> v = this->elements[run];
    const Index start = lane * packet_size<T>;
    const Index step = lanes * packet_size<T>;
    if (start >= v.size) return;
    const T padding = v[start];  // Seen before, so it changes nothing.
    Value share{{{highest}, {lowest}}, {}};
    auto& min = share.numbers.min;
    auto& max = share.numbers.max;
    for (Index first = start; first < v.size; first += step * packets_per_batch) {
      T batch[batch_size<T>];
      load_batch(batch, v, first, step, padding);
      int min_slot = -1;
      int max_slot = -1;
      bool has_nan = false;
      VIEWKIT_UNROLL
      for (int k = 0; k < batch_size<T>; ++k) {
        const auto value = static_cast<Number>(batch[k]);
        if (value < min.held) min.held = value, min_slot = k;
        if (value > max.held) max.held = value, max_slot = k;
        has_nan |= is_nan(value);
      }
      if (min_slot >= 0) min.position = batch_position<T>(first, step, min_slot);
      if (max_slot >= 0) max.position = batch_position<T>(first, step, max_slot);
      if (has_nan && !share.nan.exists()) {
        VIEWKIT_UNROLL
        for (int k = batch_size<T> - 1; k >= 0; --k) {
          const auto value = static_cast<Number>(batch[k]);
          if (is_nan(value)) share.nan = {value, batch_position<T>(first, step, k)};
        }
      }
    }
    // Nothing beats `highest` only if every number is `highest`, and then the maximum has it.
    if (!min.exists()) min = max;
    if (!max.exists()) max = min;
    found.join({{located(min, run), located(max, run)}, located(share.nan, run)});
  }

  /// Most blocks hold nothing new, which a loop without branches can tell in SIMD.
  void add_range(Value& found, Index run, Index first, Index count) const {
    constexpr Index block = 128;
    const Vector<const T> v = this->elements[run];
    const Index origin = this->elements.position(run);
    Value range;
    for (Index begin = first; begin < first + count; begin += block) {
      const Vector<const T> part = v.slice(begin, lesser(block, first + count - begin));
      if (range.numbers.min.exists() && lies_within(part, range.numbers)) continue;
      for (Index i = 0; i < part.size; ++i) {
        range.add(static_cast<Number>(part[i]),
                  origin + (begin + i) * this->elements.position_step());
      }
    }
    found.join(range);
  }

 private:
  /// From an index within a run to a position in the View.
  KOKKOS_FORCEINLINE_FUNCTION Candidate<Number> located(const Candidate<Number>& candidate,
                                                        Index run) const {
    if (!candidate.exists()) return {};
    return {candidate.held,
            this->elements.position(run) + candidate.position * this->elements.position_step()};
  }

  static bool lies_within(const Vector<const T>& v, const Extremes<Number>& bounds) {
    int outside = 0;
    for (Index i = 0; i < v.size; ++i) {
      const auto value = static_cast<Number>(v[i]);
      outside |= static_cast<int>(!(value >= bounds.min.held)) | (value > bounds.max.held);
    }
    return outside == 0;
  }
};

template <class T, class Order>
struct OrderJob : OrderedBy<T, Order>, RunsJob<T> {
  using Value = Extremes<const T*>;

  KOKKOS_FORCEINLINE_FUNCTION void add_share(Value& found, Index run, Index lane,
                                             Index lanes) const {
    add_every(found, run, lane, this->length(), lanes);
  }
  void add_range(Value& found, Index run, Index first, Index count) const {
    add_every(found, run, first, first + count, 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_every(Value& found, Index run, Index begin, Index end,
                                             Index step) const {
    const Vector<const T> v = this->elements[run];
    const Index origin = this->elements.position(run);
    for (Index i = begin; i < end; i += step) {
      this->add(found, v[i], origin + i * this->elements.position_step());
    }
  }
};

// Both wait for `exec`, and find nothing in an empty View.

template <class Exec, class T>
NumberExtremes<Computed<T>> number_extremes(const Exec& exec, const Strided<const T>& v) {
  return reduce_job(exec, "viewkit::minmax", NumberJob<T>{{}, {Runs<T>(v, true)}});
}

template <class Exec, class T, class Order>
Extremes<const T*> ordered_extremes(const Exec& exec, const Strided<const T>& v,
                                    const Order& less) {
  return reduce_job(exec, "viewkit::minmax", OrderJob<T, Order>{{less}, {Runs<T>(v, true)}});
}

#define VIEWKIT_NUMBER_EXTREMES(Exec, T, PREFIX) \
  PREFIX template NumberExtremes<T> number_extremes(const Exec&, const Strided<const T>&);

VIEWKIT_FOR_EACH_SPACE(VIEWKIT_NUMBER_EXTREMES, float, extern)
VIEWKIT_FOR_EACH_SPACE(VIEWKIT_NUMBER_EXTREMES, double, extern)

}  // namespace viewkit::detail::reduce
