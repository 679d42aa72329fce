// Copies a 16-bit operand whose lines have gaps, or do not begin at multiples of 16 bytes, to where
// they do. A line stays a line, so nothing is transposed.
#pragma once

#include <viewkit/detail/core/any_number.hpp>
#include <viewkit/detail/core/packet.hpp>

#include "cuda/divisor.hpp"
#include "cuda/early_launch.cuh"
#include "cuda/tensor/product.hpp"

namespace viewkit::detail::cuda {

/// Eight neighbouring 16-bit numbers.
using Octet = Packet<std::uint32_t>;

inline constexpr int realign_threads = 256;

/// The lines of A, or of B^T, in every problem.
struct OperandLines {
  bool is_turned;
  Matrix<const std::uint16_t> lines;
  Axes axes;  ///< With this operand's steps in x; one position if all problems share it.

  OperandLines(const AnyMatrix& x, const Axes& batch, StepOf step)
      : is_turned(x.rows > 1 && (x.columns == 1 || x.row_stride < x.column_stride)),
        lines(typed<std::uint16_t>(is_turned ? x.transposed() : x)),
        axes(batch) {
    bool is_shared = true;
    for (int d = 0; d < axes.rank; ++d) {
      axes.at[d].step.x = batch.at[d].step.*step;
      is_shared &= axes.at[d].step.x == 0 || axes.at[d].extent == 1;
    }
    if (is_shared) axes = {};
  }

  bool is_ready() const {
    return is_aligned(lines.data, 16) && (lines.columns == 1 || lines.column_stride == 1) &&
           (lines.rows == 1 || (lines.row_stride % 8 == 0 && lines.row_stride > 0)) &&
           axes.rank == 1 && axes.at[0].step.x % 8 == 0;
  }

  /// Of the copy. Long lines begin where cache lines do.
  Index pitch() const { return round_up(lines.columns, lines.columns > 256 ? 64 : 8); }
  Index copy_bytes() const {
    return is_ready() ? 0 : round_up(2 * axes.size() * lines.rows * pitch(), 256);
  }

  TensorOperand operand(const char* copy) const {
    if (is_ready()) return {lines.data, lines.row_stride, axes.at[0].step.x, is_turned};
    return {reinterpret_cast<const std::uint16_t*>(copy), pitch(),
            axes.size() > 1 ? lines.rows * pitch() : 0, is_turned};
  }
};

/// One thread writes one octet.
struct Realignment {
  OperandLines from;
  Octet* to;
  Divisor line_octets;
  Divisor problem_lines;
  int octets;

  Realignment(const OperandLines& source, char* copy)
      : from(source),
        to(reinterpret_cast<Octet*>(copy)),
        line_octets(source.pitch() / 8),
        problem_lines(source.lines.rows),
        octets(source.is_ready() ? 0
                                 : source.axes.size() * source.lines.rows * source.pitch() / 8) {}

  VIEWKIT_INLINE int blocks() const { return divide_up(octets, realign_threads); }

  __device__ __forceinline__ void copy(int number) const {
    if (number >= octets) return;
    int problem = number;
    const int first = 8 * line_octets.divide(problem), line = problem_lines.divide(problem);
    const std::uint16_t* source = &from.lines(line, first);
    if (problem > 0) source += from.axes.offset(problem).x;
    const int skip = reinterpret_cast<std::uintptr_t>(source) % 16 / 2;
    const int left = static_cast<int>(from.lines.columns) - first;

    await_earlier_kernels();
    Octet octet = {};
    if (from.lines.column_stride == 1 && first >= skip && left >= 16 - skip) {
      // The two aligned octets around it lie within the line.
      const auto* const around = reinterpret_cast<const Octet*>(source - skip);
      const Octet low = around[0], high = around[1];
      std::uint32_t words[] = {low.at[0],  low.at[1],  low.at[2],  low.at[3],
                               high.at[0], high.at[1], high.at[2], high.at[3]};
#pragma unroll
      for (int w = 0; w < 6; ++w) words[w] = skip & 4 ? words[w + 2] : words[w];
#pragma unroll
      for (int w = 0; w < 5; ++w) words[w] = skip & 2 ? words[w + 1] : words[w];
#pragma unroll
      for (int w = 0; w < 4; ++w) octet.at[w] = __funnelshift_r(words[w], words[w + 1], skip * 16);
    } else {
#pragma unroll
      for (int e = 0; e < 8; ++e) {
        const std::uint32_t bits = e < left ? source[e * from.lines.column_stride] : 0;
        octet.at[e / 2] |= bits << e % 2 * 16;
      }
    }
    to[number] = octet;
  }
};

__global__ void __launch_bounds__(realign_threads, 8)
    realign(const __grid_constant__ Realignment a, const __grid_constant__ Realignment b) {
  admit_next_kernel();
  if (blockIdx.x < a.blocks()) {
    a.copy(blockIdx.x * realign_threads + threadIdx.x);
  } else {
    b.copy((blockIdx.x - a.blocks()) * realign_threads + threadIdx.x);
  }
}

}  // namespace viewkit::detail::cuda
