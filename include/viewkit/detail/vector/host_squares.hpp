// How one CPU thread adds the squares of each row of a matrix, without overflow or underflow.
//
// A block is first tried as plain dots of its rows with themselves. Where a row's total shows that
// it was out of range, the block is scaled by a power of two and added again.
#pragma once

#include <memory>

#include <viewkit/detail/reduce/host_matrices.hpp>
#include <viewkit/detail/vector/cpu_vectors.hpp>
#include <viewkit/detail/vector/norm_sums.hpp>

namespace viewkit::detail::vector {

template <class Part, class Real>
class HostSquares {
  using Sum = SquareSum<Part>;
  using Trial = std::conditional_t<Sum::is_binned, Part, reduce::FastSumOf<Real>>;
  static constexpr bool is_in_float = std::is_same_v<Trial, reduce::FloatSum>;
  static constexpr Index most_rows = Sum::is_binned ? 64 : 512;

 public:
  static void add_all(Sum& sum, const Matrix<const Real>& x) { add_in_blocks<1>(&sum, x, 1); }

  /// Row i of x goes to sums[i / rows_in_a_sum].
  static void add_rows(Sum* sums, const Matrix<const Real>& x, Index rows_in_a_sum = 1) {
    if (x.rows == 1) return add_all(*sums, x);
    for (Index i = 0; i < x.rows; i += most_rows) {
      add_in_blocks<most_rows>(sums + i / rows_in_a_sum,
                               x.block(i, 0, lesser(most_rows, x.rows - i), x.columns),
                               rows_in_a_sum);
    }
  }

 private:
  /// With a `capacity` of 1, all rows share one trial.
  template <Index capacity>
  static void add_in_blocks(Sum* sums, const Matrix<const Real>& x, Index rows_in_a_sum) {
    constexpr bool is_one = capacity == 1;
    const Index width = (Index{1} << 18) / (x.column_stride == 1 ? 1 : x.rows);
    const Index count = is_one ? 1 : x.rows;
    for (Index j = 0; j < x.columns; j += width) {
      const Matrix<const Real> block = x.block(0, j, x.rows, lesser(width, x.columns - j));
      alignas(64) char memory[capacity * sizeof(Trial)];
      auto* const trials = reinterpret_cast<Trial*>(memory);
      int ranges[capacity] = {};
      unsigned waiting = 1;  // Bit 0 stands for the range 0, and bits 1 and 2 for 1 and -1.
      for (const int range : {0, 1, -1}) {
        if ((waiting & bit_of(range)) == 0) continue;
        std::uninitialized_fill_n(trials, count, Trial());
        range == 0 ? add_squares<is_one>(trials, block)
                   : add_scaled_squares<is_one>(trials, block, scale(range));
        for (Index i = 0; i < count; ++i) {
          if (range == 0) waiting |= bit_of(ranges[i] = range_of(trials[i]));
          if (ranges[i] == range)
            sums[rows_in_a_sum == 1 ? i : i / 2].join(sum_of(trials[i], range));
        }
      }
    }
  }

  static unsigned bit_of(int range) { return range < 0 ? 4 : 1U << range; }

  template <bool is_one>
  static void add_squares(Trial* trials, const Matrix<const Real>& x) {
    const reduce::Products<Trial, Real> rule{};
    is_one ? rule.add_all(*trials, x, x) : reduce::add_rows(rule, trials, x, x);
  }

  /// Through a buffer whose lines follow the memory of x.
  template <bool is_one>
  static void add_scaled_squares(Trial* trials, const Matrix<const Real>& x, Real factor) {
    constexpr Index size = 4096;
    alignas(64) Real buffer[size];
    const bool is_across = reduce::is_column_major(x);
    const Index width = lesser(x.columns, is_across ? size / x.rows : size);
    const Index height = lesser(x.rows, size / width);
    for (Index i = 0; i < x.rows; i += height) {
      for (Index j = 0; j < x.columns; j += width) {
        const auto from = x.block(i, j, lesser(height, x.rows - i), lesser(width, x.columns - j));
        const auto lines = is_across ? from.transposed() : from;
        const Matrix<Real> scaled{buffer, lines.rows, lines.columns, lines.columns, 1};
        cpu::axpby<Real>(factor, lines, 0, scaled);
        add_squares<is_one>(trials + (is_one ? 0 : i),
                            (is_across ? scaled.transposed() : scaled).template as<const Real>());
      }
    }
  }

  /// By the bits, so that NaN counts as large.
  static int range_of(const Trial& trial) {
    if constexpr (Sum::is_binned && std::is_same_v<Real, float>) return 0;
    const auto total = magnitude_bits(trial.template value<double>());
    return total < magnitude_bits(is_in_float ? 0x1p-60 : 0x1p-780)  ? -1
           : total > magnitude_bits(is_in_float ? 0x1p120 : 0x1p780) ? 1
                                                                     : 0;
  }

  static Real scale(int range) {
    if constexpr (std::is_same_v<Real, float>)
      return range == 0 ? 1 : range > 0 ? 0x1p-80F : 0x1p90F;
    return static_cast<Real>(SquareRange::scale(range));
  }

  /// A double holds the squares of any floats without scaling.
  static Sum sum_of(const Trial& trial, int range) {
    if constexpr (is_in_float) {
      return {{{}, trial.total * (range == 0 ? 1 : range > 0 ? 0x1p160 : 0x1p-180)}, 0};
    } else {
      return {trial, range};
    }
  }
};

}  // namespace viewkit::detail::vector
