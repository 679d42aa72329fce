// Turns an operand into planes of residues, in two passes.
//
// The first finds for each row of A and of B^T the power of two that brings its 2-norm as near to
// ResidueSystem::largest_norm as it may come. The second rounds the scaled elements to integers,
// and writes their residues. One more plane gets their magnitudes, rounded down to a byte, whose
// product is a lower bound on |A||B|.
#pragma once

#include <viewkit/detail/core/number.hpp>

#include "cuda/addresses.cuh"
#include "cuda/emulated/balance.cuh"
#include "cuda/emulated/moduli.hpp"
#include "cuda/emulated/verdicts.cuh"
#include "cuda/gemm/kernel.hpp"

namespace viewkit::detail::cuda {

/// A sum of squares, as sum 4^top.
struct Squares {
  int top = exponent_of_zero;
  float sum = 0;

  __device__ void raise_to(int exponent) {
    sum = times_power_of_two(sum, 2 * min(top - exponent, 0));
    top = max(top, exponent);
  }
  /// Of a number whose exponent is at most `top`, given by its leading_bits.
  __device__ void add(int bits) {
    const int biased = bits + (exponent_bias<float> - top) * (1 << fraction_bits);
    const float x = __int_as_float(max(biased, 0) << (23 - fraction_bits));
    sum = fmaf(x, x, sum);
  }
};

template <class T>
struct ResiduePlanes {
  using System = ResidueSystem<T>;
  static constexpr int reals = reals_in<T>;
  static constexpr int band_rows = survey_band_rows;  ///< A block's, in both passes.
  static constexpr int survey_threads = 32 * band_rows;
  static constexpr int thread_terms = 8;
  static constexpr int line_threads = line_bytes / thread_terms;
  static constexpr int write_threads = line_threads * band_rows;

  Factor<T> factor;
  RowSummary* summaries;
  int unit_bits;  ///< A magnitude counts so many bits less than its integer.
  std::uint8_t* bytes;

  VIEWKIT_INLINE int rows() const { return static_cast<int>(factor.x.rows); }
  VIEWKIT_INLINE int bands() const { return divide_up(rows(), band_rows); }
  VIEWKIT_INLINE int pitch() const { return round_up(factor.x.columns, line_bytes); }
  VIEWKIT_INLINE Index plane_bytes() const { return Index{rows()} * pitch(); }

  __device__ __forceinline__ void survey(int band, float largest_norm) const {
    __shared__ int tops[band_rows][33];
    __shared__ float sums[band_rows][33];
    const auto [own, first] = place_among<32>();
    const int row = band * band_rows + own, k = row < rows() ? factor.x.columns : 0;
    const bool is_balanced = factor.balance->gains();
    Squares squares;
    bool is_finite = true;
    for (int start = first; start < k; start += 32 * thread_terms) {
      int bits[thread_terms][reals], top = exponent_of_zero;
      read<32>(row, start, is_balanced, [&](int e, int part, RealOf<T> x, int shift) {
        is_finite &= exponent_of(x) <= exponent_bias<RealOf<T>>;
        bits[e][part] = leading_bits(x) + shift * (1 << fraction_bits);
        top = max(top, bits[e][part] >> fraction_bits);
      });
      squares.raise_to(top);
#pragma unroll
      for (int e = 0; e < thread_terms * reals; ++e) squares.add(bits[e / reals][e % reals]);
    }
    tops[own][first] = squares.top;
    sums[own][first] = is_finite ? squares.sum : NAN;
    __syncthreads();

    // Now a warp has a row.
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    squares = {tops[warp][lane], sums[warp][lane]};
    squares.raise_to(__reduce_max_sync(~0U, squares.top));
    for (int distance = 16; distance > 0; distance /= 2)
      squares.sum += __shfl_xor_sync(~0U, squares.sum, distance);
    if (lane == 0)
      summaries[band * band_rows + warp] = summary_of(squares, largest_norm, is_balanced);
  }

  /// One line of each plane, for the rows of a band. A line has its terms in another order than the
  /// operand, but in the same for A and B.
  __device__ __forceinline__ void write(int band, int line, const System& system) const {
    const auto [own, first] = place_among<line_threads>();
    const int row = band * band_rows + own;
    if (row >= rows()) return;
    const RowSummary summary = summaries[row];
    typename System::Limbs limbs[thread_terms][reals];
    std::uint32_t magnitudes[thread_terms] = {};
    bool is_inexact = false;
    read<line_threads>(row, line * line_bytes + first, summary.is_balanced,
                       [&](int e, int part, auto x, int shift) {
                         const auto scaled = times_power_of_two(x, summary.exponent + shift),
                                    rounded = rint(scaled);
                         is_inexact |= rounded != scaled || (rounded == 0 && x != 0);
                         const auto whole = static_cast<std::int64_t>(rounded);
                         limbs[e][part] = typename System::Limbs(whole);
                         magnitudes[e] = max(magnitudes[e],
                                             min(std::uint32_t(llabs(whole) >> unit_bits), 255U));
                       });
    if (is_inexact && !summary.is_inexact) summaries[row].is_inexact = true;

    std::uint8_t* target = bytes + Index{row} * pitch() + line * line_bytes + first * thread_terms;
    const auto store = [&](const auto& word_of) {
      *reinterpret_cast<uint2*>(target) = {
          packed_bytes<3>(word_of(0), word_of(1), word_of(2), word_of(3)),
          packed_bytes<3>(word_of(4), word_of(5), word_of(6), word_of(7))};
      target += plane_bytes();
    };
#pragma unroll
    for (int plane = 0; plane < System::planes; ++plane)
      store([&](int e) { return system.residue(limbs[e], plane); });
    store([&](int e) { return magnitudes[e] << 24; });
  }

 private:
  /// A thread's row in the band, and its number among the `sharers` of that row. Neighbouring
  /// threads read neighbouring elements.
  template <int sharers>
  __device__ __forceinline__ int2 place_among() const {
    constexpr int down = 8;  // Few enough that a warp still writes whole sectors.
    const int t = threadIdx.x;
    if (factor.lies_along_k()) return {t / sharers, t % sharers};
    return {t / (down * sharers) * down + t % down, t / down % sharers};
  }

  /// Calls visit(e, part, x, shift) for a thread's terms, `step` apart, with zeros past the end.
  template <int step, class Visit>
  __device__ __forceinline__ void read(int row, int first, bool is_balanced,
                                       const Visit& visit) const {
    const Matrix<const T>& x = factor.x;
    const T* element = &x(row, first);
    T values[thread_terms];
    int shifts[thread_terms];
#pragma unroll
    for (int e = 0; e < thread_terms; ++e, element += step * x.column_stride) {
      values[e] = first + e * step < static_cast<int>(x.columns) ? *element : T(0);
      shifts[e] = (is_balanced ? factor.sign : 0) * factor.balance->shifts[first + e * step];
    }
#pragma unroll
    for (int e = 0; e < thread_terms * reals; ++e) {
      const T value = conjugate_if(factor.conjugates, values[e / reals]);
      visit(e / reals, e % reals, part_of(value, e % reals), shifts[e / reals]);
    }
  }

  /// Rounding moves an element of the other factor by at most `error`, and so an entry by at most
  /// error sqrt(k) norm. The threshold is the |A||B| at which that is sqrt(k) eps / 2 of it.
  __device__ RowSummary summary_of(const Squares& squares, float largest_norm,
                                   bool is_balanced) const {
    if (isnan(squares.sum)) return {NAN};
    if (squares.top < exponent_of_zero / 2) return {};
    constexpr float error = is_complex<T> ? 0.7072f : 0.5f;
    const float root = 1.001f * sqrtf(squares.sum);  // With room for every rounding.
    const int exponent = exponent_of(largest_norm / root);
    return {times_power_of_two(error * root, exponent + float_digits<RealOf<T>> - 2 * unit_bits),
            short(exponent - squares.top), false, is_balanced};
  }
};

}  // namespace viewkit::detail::cuda
