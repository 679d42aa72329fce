// minmax, from the descriptors on: two jobs for flat.hpp.
#pragma once

#include <cmath>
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

  /// The loop only notes which packets hold the extremes. Positions rise along a lane's share, so
  /// a strict comparison keeps the first of equals, and NaN fails every comparison.
  KOKKOS_FORCEINLINE_FUNCTION void add_share(Value& found, Index run, Index lane,
                                             Index lanes) const {
    using Steps = LongBatchCursor<T>;
    const Vector<const T> v = this->elements[run];
    auto cursor = Steps::of(lane, lanes);
    if (cursor.first >= v.size) return;
    const T padding = v[cursor.first];  // A repeated element changes nothing.
    Candidate<Number> min{highest};
    Candidate<Number> max{lowest};
    Candidate<Number> nan;
    for (; cursor.first < v.size; cursor.next()) {
      T batch[Steps::packets * Steps::packet];
      cursor.load(batch, v, padding);
      int min_packet = -1;
      int max_packet = -1;
      bool has_nan = false;
      VIEWKIT_UNROLL
      for (int p = 0; p < Steps::packets; ++p) {
        Number low = min.held;
        Number high = max.held;
        VIEWKIT_UNROLL
        for (int k = 0; k < Steps::packet; ++k) {
          const auto value = static_cast<Number>(batch[p * Steps::packet + k]);
          widen_bounds(low, high, value);
          has_nan |= is_nan(value);
        }
        if (low < min.held) min_packet = p;
        if (high > max.held) max_packet = p;
        min.held = low;
        max.held = high;
      }
      if (min_packet >= 0) min.position = cursor.first + min_packet * cursor.step;
      if (max_packet >= 0) max.position = cursor.first + max_packet * cursor.step;
      for (int p = 0; has_nan && p < Steps::packets && !nan.exists(); ++p) {
        nan = find(run, v, cursor.first + p * cursor.step,
                   [](Number value) { return is_nan(value); });
      }
    }

    // Nothing beats `highest` only if every number is `highest`, and then the maximum has it.
    if (!min.exists()) min = max;
    if (!max.exists()) max = min;
    found.offer_nan(nan);
    if (!min.exists()) return;
    found.numbers.join(
        {find(run, v, min.position, [&](Number value) { return value == min.held; }),
         find(run, v, max.position, [&](Number value) { return value == max.held; })},
        Less());
  }

  /// Most blocks hold nothing new, which a loop without branches can tell in SIMD.
  void add_range(Value& found, Index run, Index first, Index count) const {
    constexpr Index block = 128;
    const Vector<const T> v = this->elements[run];
    const Index origin = this->elements.position(run), step = this->elements.position_step();
    for (Index begin = first; begin < first + count; begin += block) {
      const Vector<const T> part = v.slice(begin, lesser(block, first + count - begin));
      if (holds_nothing_new(part, origin + begin * step, found.numbers)) continue;
      Value own;
      for (Index i = 0; i < part.size; ++i)
        own.add(static_cast<Number>(part[i]), origin + (begin + i) * step);
      found.join(own);
    }
  }

 private:
  /// Ignores NaN.
  KOKKOS_FORCEINLINE_FUNCTION static void widen_bounds(Number& low, Number& high, Number value) {
    if constexpr (std::is_same_v<Number, float>) {
      low = fminf(low, value);
      high = fmaxf(high, value);
    } else {
      low = lesser(low, value);
      high = greater(high, value);
    }
  }

  /// The first element of the packet at `first` for which `is_it` holds, placed in the whole View.
  template <class Predicate>
  KOKKOS_FORCEINLINE_FUNCTION Candidate<Number> find(Index run, const Vector<const T>& v,
                                                     Index first, const Predicate& is_it) const {
    Candidate<Number> match;
    VIEWKIT_UNROLL
    for (int k = packet_size<T> - 1; k >= 0; --k) {
      const Index i = lesser(first + k, v.size - 1);
      const auto value = static_cast<Number>(v[i]);
      if (is_it(value)) match = {value, i};
    }
    if (!match.exists()) return {};
    return {match.held,
            this->elements.position(run) + match.position * this->elements.position_step()};
  }

  /// An element that equals an extreme is new only if its position may be lower.
  static bool holds_nothing_new(const Vector<const T>& v, Index position,
                                const Extremes<Number>& known) {
    const auto all = [&](const auto& is_inside) {
      int outside = 0;
      for (Index i = 0; i < v.size; ++i) outside |= !is_inside(static_cast<Number>(v[i]));
      return outside == 0;
    };
    const Number min = known.min.held, max = known.max.held;
    if (!known.min.exists()) return false;
    return position > greater(known.min.position, known.max.position)
               ? all([=](Number x) { return int{x >= min} & int{x <= max}; })
               : all([=](Number x) { return int{x > min} & int{x < max}; });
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

VIEWKIT_FOR_SPACES_WITH(extern template, number_extremes, float)
VIEWKIT_FOR_SPACES_WITH(extern template, number_extremes, double)

}  // namespace viewkit::detail::reduce
