// The kernels of Summation::reproducible for many sums at once, with a vector lane for each row.
// They find the same digits as binned.hpp.
#pragma once

#include <viewkit/detail/reduce/cpu_sums.hpp>

#include "cpu/reduce/binned.hpp"

namespace viewkit::detail::cpu {
namespace {

/// A BinnedSum in each lane. From BinnedSum::last_window on, a lane's digits mean nothing.
template <int width>
class LaneBins {
  using Doubles = Lanes<double, width>;
  using Words = Lanes<Word, width>;
  using Integers = Lanes<std::int64_t, width>;
  using Halves = Lanes<std::int32_t, 2 * width>;  // Before AVX-512, only these have all operations.
  static constexpr int bins = BinnedSum::bins, bin_bits = BinnedSum::bin_bits;

 public:
  static constexpr Index most_terms = 1 << 14;  ///< Their digits fit 64 bits.

  VIEWKIT_INLINE void add(const Doubles* terms, int count) {
    Halves largest = {};
#pragma GCC unroll 1
    for (int t = 0; t < count; ++t)
      largest = larger(largest, Halves(Words(terms[t]) >> 52 & 0x7ff));
    raise(((largest + 52) * 21846 >> 20) - (bins - 1));  // BinnedSum::window_for

    const Doubles top = anchor(2), middle = anchor(1), bottom = anchor(0);
#pragma GCC unroll 1
    for (int t = 0; t < count; ++t) {
      const Doubles at_top = terms[t] + top;
      const Doubles rest = terms[t] - (at_top - top);
      const Doubles at_middle = rest + middle;
      digits_[2] += Words(at_top) - Words(top);
      digits_[1] += Words(at_middle) - Words(middle);
      digits_[0] += Words(rest - (at_middle - middle) + bottom) - Words(bottom);
    }
  }

  /// False, with nothing added, if the lane's digits mean nothing.
  VIEWKIT_INLINE bool add_lane_to(BinnedSum& sum, int lane) const {
    const auto window = static_cast<int>(window_[lane]);
    if (window >= BinnedSum::last_window) return false;
    sum.raise(window);
    for (int k = 0, steps = sum.window() - window; k + steps < bins; ++k)
      sum.add_digits(k, static_cast<std::int64_t>(digits_[k + steps][lane]));
    return true;
  }

  /// BinnedSum::value, or NaN in a lane that needs that function itself. For a float it is rounded
  /// to odd, so that it can be rounded again.
  template <class Real>
  VIEWKIT_INLINE Doubles values() const {
    constexpr Word mask = (Word{1} << bin_bits) - 1;
    const Words middle = digits_[1] + Words(Integers(digits_[0]) >> bin_bits);
    const Words top = digits_[2] + Words(Integers(middle) >> bin_bits);
    const auto value_of = [&](int k, Words digit) VIEWKIT_INLINED {
      return Doubles(Words(anchor(k)) + digit) - anchor(k);
    };
    const Doubles a = value_of(2, top), b = value_of(1, middle & mask);
    const Doubles upper = a + b, error = b - (upper - a);
    // Once the upper bins have been rounded, the lowest only breaks ties.
    const Words low = digits_[0] & mask;
    const auto breaks_tie = (error != 0) & (low != 0);
    const Doubles rest = error + value_of(0, breaks_tie ? Words{} + mask / 2 + 1 : low);
    Doubles sum = upper + rest;
    if constexpr (std::is_same_v<Real, float>) {
      const Doubles lost = rest - (sum - upper);
      const Words toward_zero = Words(sum) - ((Words(sum) ^ Words(lost)) >> 63);
      sum = lost != 0 ? Doubles(toward_zero | 1) : sum;
    }
    const auto fits =
        ((top + (Word{1} << 51)) >> 52 == 0) & (window_ < Word{BinnedSum::last_window});
    return fits ? sum : Doubles{} + reduce::FloatBits<double>::nan();
  }

 private:
  VIEWKIT_INLINE static Halves larger(Halves a, Halves b) { return a > b ? a : b; }

  VIEWKIT_INLINE Doubles anchor(int k) const {
    return Doubles((Words(Halves(window_) * bin_bits) << 52) + BinnedSum::anchor(k));
  }

  VIEWKIT_INLINE void raise(Halves wanted) {
    const auto window = Words(larger(Halves(window_), wanted));
    const Words steps = window - window_, none = {};
    digits_[0] = steps == 0 ? digits_[0] : steps == 1 ? digits_[1] : steps == 2 ? digits_[2] : none;
    digits_[1] = steps == 0 ? digits_[1] : steps == 1 ? digits_[2] : none;
    digits_[2] = steps == 0 ? digits_[2] : none;
    window_ = window;
  }

  Words window_;  // Value-initialise them for an empty sum.
  Words digits_[bins];
};

/// Calls visit(t, vector) for so many columns of x, from (i, j) on. Lanes past the last row are 0.
/// Not inlined, or the compiler would compute the addresses of every case for each call.
template <int width, class Real, class Visit, std::size_t... lane>
[[gnu::noinline]] void for_each_column(const Matrix<const Real>& x, Index i, Index j, int count,
                                       Visit visit, std::index_sequence<lane...>) {
  using Doubles = Lanes<double, width>;
  const Index apart = x.row_stride, next = x.column_stride, rows = x.rows - i;
  const auto each = [&](const auto& read) VIEWKIT_INLINED {
    const Real* at = &x(i, j);
#pragma GCC unroll 1
    for (int t = 0; t < count; ++t, at += next) visit(t, read(at));
  };
  if (apart == 0) return each([](const Real* at) { return static_cast<double>(*at) - Doubles{}; });
  if (rows < width)
    return each(
        [&](const Real* at) { return Doubles{(Index{lane} < rows ? at[lane * apart] : 0)...}; });
  if (apart == 1) return each([](const Real* at) { return load<double, width>(at); });
  each([&](const Real* at) { return widened<width>(Lanes<Real, width>{at[lane * apart]...}); });
}

/// Calls finish(i, bins) with the sums of the rows from i on, for each vector of rows. There are
/// from 1 to LaneBins::most_terms columns.
template <int width, class Real, class Finish>
VIEWKIT_INLINE void bin_rows(const RowTerms<Real>& terms, const Finish& finish) {
  using Doubles = Lanes<double, width>;
  constexpr int depth = 16;
  constexpr Index band = 512;
  const Matrix<const Real>&x = terms.x, &y = terms.y;
  const double sign = terms.negates ? -1 : 1;
  // Columns are read a few at a time, each as a long run of memory.
  const Index stretch = x.row_stride < x.column_stride ? depth : x.columns;
  LaneBins<width> kept[band / width];
  for (Index top = 0; top < x.rows; top += band) {
    for (Index left = 0; left < x.columns; left += stretch) {
      const Index right = lesser(left + stretch, x.columns);
      for (Index i = top; i < lesser(top + band, x.rows); i += width) {
        LaneBins<width> bins = left == 0 ? LaneBins<width>{} : kept[(i - top) / width];
        for (Index j = left; j < right; j += depth) {
          const auto count = static_cast<int>(lesser<Index>(depth, right - j));
          Doubles held[depth];
          constexpr auto lanes = std::make_index_sequence<width>();
          for_each_column<width>(x, i, j, count, [&](int t, Doubles v) { held[t] = v; }, lanes);
          if (y.data) {
            for_each_column<width>(
                y, i, j, count, [&held, sign](int t, Doubles v) { held[t] *= sign * v; }, lanes);
          }
          bins.add(held, count);
        }
        if (right == x.columns) {
          finish(i, bins);
        } else {
          kept[(i - top) / width] = bins;
        }
      }
    }
  }
}

/// Adds row i, which has gone into a lane of `bins`.
template <int width, class Real>
void add_binned_row(BinnedSum& sum, const RowTerms<Real>& terms, Index i,
                    const LaneBins<width>& bins) {
  if (bins.add_lane_to(sum, static_cast<int>(i % width))) return;
  for (Index j = 0; j < terms.x.columns; ++j) {
    const double factor = terms.y.data ? terms.y(i, j) : 1;
    sum.add((terms.negates ? -factor : factor) * terms.x(i, j));
  }
}

template <int width, class Real>
void add_binned_rows(const Vector<BinnedSum>& sums, const RowTerms<Real>& all) {
  for (Index j = 0; j < all.x.columns; j += LaneBins<width>::most_terms) {
    const auto part = [&](const Matrix<const Real>& x) {
      return x.data ? x.block(0, j, x.rows, lesser(LaneBins<width>::most_terms, x.columns - j)) : x;
    };
    const RowTerms<Real> terms{part(all.x), part(all.y), all.negates};
    bin_rows<width>(terms, [&](Index first, const LaneBins<width>& bins) VIEWKIT_INLINED {
      for (Index i = first; i < lesser(first + width, sums.size); ++i)
        add_binned_row(sums[i], terms, i, bins);
    });
  }
}

template <int width, class Real>
void round_binned_rows(const Vector<Real>& given, const RowTerms<Real>& terms) {
  static_assert(most_rounded_terms <= LaneBins<width>::most_terms);
  const Vector<Real> results = given;  // A local copy, so that stores cannot alias it.
  bin_rows<width>(terms, [&](Index first, const LaneBins<width>& bins) VIEWKIT_INLINED {
    const auto values = bins.template values<Real>();
    const auto rounded = __builtin_convertvector(values, Lanes<Real, width>);
    // NOLINTNEXTLINE(misc-redundant-expression)
    const bool are_found = fold<std::int64_t, width>(values != values, plus) == 0;
    if (are_found && results.stride == 1 && first + width <= results.size) {
      std::memcpy(&results[first], &rounded, sizeof rounded);
      return;
    }
    for (Index i = first; i < lesser(first + width, results.size); ++i) {
      results[i] = rounded[i - first];
      if (results[i] == results[i]) continue;
      BinnedSum sum;
      add_binned_row(sum, terms, i, LaneBins<width>(bins));
      results[i] = sum.value<Real>();
    }
  });
}

}  // namespace
}  // namespace viewkit::detail::cpu
