// The loops around the microkernel: from a product to cache blocks to register tiles.
#pragma once

#include <viewkit/detail/gemm/cpu_plan.hpp>

#include "cpu/arch/architecture.hpp"
#include "cpu/gemm/pack.hpp"

namespace viewkit::detail::cpu {

/// C = alpha terms + beta C, for a C of any strides. `terms` has contiguous rows.
template <class T, class Real>
void update(const Matrix<T>& c, T alpha, const Real* terms, Index row_stride, T beta) {
  using Number = KernelType<T>;
  const GemmProblem<Number> problem{
      convert<Number>(alpha), {}, {}, convert<Number>(beta), c.template as<Number>()};
  for (Index i = 0; i < c.rows; ++i, terms += row_stride) {
    for (Index j = 0; j < c.columns; ++j)
      problem.store(i, j, reinterpret_cast<const Number*>(terms)[j]);
  }
}

/// The microkernel takes real factors and contiguous rows. Otherwise tiles go by way of a buffer.
template <class T>
bool needs_staging(T alpha, T beta, const Matrix<T>& c) {
  return !has_contiguous_rows(c) || imaginary_part(alpha) != 0 || imaginary_part(beta) != 0;
}

/// One cache block. A few rows of A at a time meet every panel of B, which stays in level 2.
template <class T, class Real>
VIEWKIT_INLINE void multiply_block(const GemmKernels<Real>& kernels, const Extents& shape, T alpha,
                                   const Matrix<const Real>& a, const Panels<Real>& b, T beta,
                                   const Matrix<T>& c, const Axis& run) {
  constexpr Index staging_stride = max_tile_vectors * cache_line / sizeof(Real);
  alignas(cache_line) Real staging[max_tile_rows * staging_stride];
  const bool staged = needs_staging(alpha, beta, c);

  TileProduct<Real> tile{a.columns,
                         0,
                         staged ? 1 : real_part(alpha),
                         staged ? 0 : real_part(beta),
                         nullptr,
                         a.row_stride,
                         a.column_stride,
                         nullptr,
                         b.row_stride,
                         staging,
                         staged ? staging_stride : c.row_stride * reals_in<T>,
                         run};
  const bool runs_down = run.extent == 1 && c.columns <= shape.n && !staged;
  for (Index i = 0, left = c.rows; left > 0; left = c.rows - i) {
    // The last two tiles share their rows evenly: a tile of one or two would wait for its sums.
    const Index rows = left >= 2 * shape.m ? shape.m : left > shape.m ? (left + 1) / 2 : left;
    if (runs_down) {
      tile.run = {left > 3 * rows ? left / rows - 1 : 1,
                  {rows * a.row_stride, 0, rows * tile.c_row_stride}};
    }
    tile.a = &a(i, 0);
    tile.b = b.data;
    for (Index j = 0; j < c.columns; j += shape.n, tile.b += b.panel_stride) {
      const Index columns = lesser(shape.n, c.columns - j);
      tile.columns = columns * reals_in<T>;
      if (!staged) tile.c = parts_of(c(i, j));
      kernels.for_tile(rows, tile.columns)(tile);
      if (staged) update(c.block(i, j, rows, columns), alpha, staging, staging_stride, beta);
    }
    i += runs_down ? rows * tile.run.extent : rows;
  }
}

/// A `run` of several problems is for real ones of which nothing is packed or staged.
template <class T, class Real>
VIEWKIT_INLINE void multiply_blocks(const GemmProblem<T>& problem, const Axis& run,
                                    const Blocking& plan, Real* a_buffer, Real* b_buffer) {
  const GemmKernels<Real>& kernels = architecture().gemm<Real>();
  const Index width = plan.tile.n * reals_in<T>;

  for (Index i = 0; i < problem.m(); i += plan.block.m) {
    const Index m = lesser(plan.block.m, problem.m() - i);
    for (Index p = 0; p < problem.k(); p += plan.block.k) {
      const Index k = lesser(plan.block.k, problem.k() - p);
      const auto a_block = problem.a.block(i, p, m, k);
      const auto a = plan.pack_a ? pack_a(kernels, a_block, a_buffer) : as_reals(a_block);
      for (Index j = 0; j < problem.n(); j += plan.block.n) {
        const Index n = lesser(plan.block.n, problem.n() - j);
        const auto b_block = problem.b.block(p, j, k, n);
        const auto b = plan.pack_b
                           ? pack_b(kernels, problem, b_block, width, b_buffer)
                           : Panels<Real>{parts_of(*b_block.data), b_block.row_stride, width};
        multiply_block(kernels, plan.tile, problem.alpha, a, b, p == 0 ? problem.beta : T(1),
                       problem.c.block(i, j, m, n), run);
      }
    }
  }
}

}  // namespace viewkit::detail::cpu
