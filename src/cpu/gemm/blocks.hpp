// The loops around the microkernel: from a product to cache blocks to register tiles.
#pragma once

#include <viewkit/detail/gemm/cpu_plan.hpp>

#include "cpu/arch/architecture.hpp"
#include "cpu/gemm/lookahead.hpp"
#include "cpu/gemm/pack.hpp"

namespace viewkit::detail::cpu {

/// C = alpha terms + beta C, for a C of any strides. `terms` has contiguous rows.
template <class T, class Real>
void update(const Matrix<T>& c, T alpha, const Real* terms, Index row_stride, T beta,
            bool is_reproducible = false) {
  using Number = KernelType<T>;
  const GemmProblem<Number> problem{convert<Number>(alpha),  {},    {},    convert<Number>(beta),
                                    c.template as<Number>(), false, false, is_reproducible};
  const auto* const numbers = reinterpret_cast<const Number*>(terms);
  for (Index i = 0; i < c.rows; ++i) {
    for (Index j = 0; j < c.columns; ++j)
      problem.store(i, j, numbers[i * (row_stride / reals_in<T>)+j]);
  }
}

/// The tile for a C of so many columns. Parts of k begin at a cache line.
template <class T, class Real>
VIEWKIT_INLINE Extents tile_for(const GemmKernels<Real>& kernels, Index columns) {
  const Index all = kernels.vectors_in(columns * reals_in<T>);
  const Index vectors = all <= kernels.vectors ? all : equal_part(all, kernels.vectors);
  return {kernels.rows[vectors - 1], vectors * kernels.lanes / reals_in<T>, cache_line / sizeof(T)};
}

/// The same for a problem. Each row of tiles reads all of a B that stays in place, so narrower
/// tiles are better if they make fewer rows.
template <class E, class T>
VIEWKIT_INLINE Extents tile_for(const Architecture& cpu, const GemmProblem<E, T, T>& problem) {
  const auto& kernels = cpu.gemm<RealOf<T>>();
  const Extents wide = tile_for<T>(kernels, problem.n());
  const Index m = problem.m();
  if (problem.n() <= wide.n || m <= wide.m || m > cpu.gemm_tuning.unpacked_rows ||
      !has_contiguous_rows(problem.b))
    return wide;
  const Extents tall = tile_for<T>(kernels, wide.n - kernels.lanes / reals_in<T>);
  return divide_up(m, tall.m) < divide_up(m, wide.m) ? tall : wide;
}

/// The last two tiles share their rows evenly: a tile of one or two would wait for its sums.
VIEWKIT_INLINE Index next_tile_rows(Index left, Index most) {
  return left >= 2 * most ? most : left > most ? (left + 1) / 2 : left;
}

/// Whether dot products beat the microkernel: because its vectors would be far from full, or
/// because B would have to be transposed for a few rows.
template <class E, class T>
bool suits_dots(const GemmProblem<E, T, T>& problem, Index lanes) {
  const Index m = problem.m(), n = problem.n(), k = problem.k();
  if (problem.is_reproducible) return false;
  if (problem.b.row_stride == 1 && !has_contiguous_rows(problem.b) &&
      (m == 1 || (m <= 16 && k >= m * lanes)))
    return true;
  const Index padded = round_up(n, lanes);
  return n < 2 * lanes && has_contiguous_rows(problem.a) &&
         k * (padded - n) >= dot_overhead * lanes * greater<Index>(n, 4) && 4 * n <= 3 * padded &&
         (problem.b.row_stride == 1 || m >= 8);
}

/// Whether the transposed product is faster.
template <class E, class T>
bool suits_transposing(const GemmProblem<E, T, T>& problem, Index lanes) {
  const Index m = problem.m(), n = problem.n(), k = problem.k();
  const bool swaps_terms = is_complex<T> && problem.is_reproducible;
  // One column of C needs no packing, and beats dot products that are short or not allowed.
  if (m == 1)
    return !has_contiguous_rows(problem.b) &&
           (swaps_terms || k <= (problem.is_reproducible ? 16 : 8));
  const bool has_contiguous_columns = problem.a.row_stride == 1;
  if (swaps_terms && !problem.has_row_major_c() &&
      (has_contiguous_columns ? n <= most_swapped_columns || k <= most_swapped_terms
                              : k <= lesser(n, most_swapped_terms)))
    return true;
  // A narrow C and a column-major A fill its vectors.
  return has_contiguous_columns && !has_contiguous_rows(problem.a) && 2 * n <= lanes &&
         (k >= 4 * n ? m >= 3 * n : !is_complex<T> && 2 * k >= lanes && m >= 8 * n);
}

template <class E, class T>
bool is_computed_transposed(const GemmProblem<E, T, T>& problem) {
  return suits_transposing(problem, architecture().gemm<RealOf<T>>().lanes / reals_in<T>);
}

template <class E, class T>
GemmProblem<E, T, T> as_computed(const GemmProblem<E, T, T>& problem) {
  return is_computed_transposed(problem) ? problem.transposed() : problem;
}

/// The microkernel takes real factors and contiguous rows. Otherwise tiles go by way of a buffer.
template <class T>
bool needs_staging(T alpha, T beta, const Matrix<T>& c) {
  return !has_contiguous_rows(c) || imaginary_part(alpha) != 0 || imaginary_part(beta) != 0;
}

template <class T>
Index tile_count(const Extents& shape, const Matrix<T>& c) {
  return divide_up(c.rows, shape.m) * divide_up(c.columns, shape.n);
}

/// One cache block of each problem of a run. A few rows of A at a time meet every panel of B.
template <class T, class Real>
VIEWKIT_INLINE void multiply_block(const GemmKernels<Real>& kernels, const Extents& shape, T alpha,
                                   const Matrix<const T>& a, const Panels<Real>& b, T beta,
                                   const Matrix<T>& c, const Run& run, const Carry<Real>* carry) {
  constexpr Index staging_stride = max_tile_vectors * cache_line / sizeof(Real);
  alignas(cache_line) Real staging[max_tile_rows * staging_stride];
  const bool staged = needs_staging(alpha, beta, c.block(0, 0, 1, lesser(c.columns, shape.n)));

  const bool has_real_factors = imaginary_part(alpha) == 0 && imaginary_part(beta) == 0;
  const bool adds_to_columns =
      staged && has_real_factors && (carry || (!is_complex<T> && c.row_stride == 1 && c.rows > 2));

  // For an expanded B, the rows of A are contiguous, and each of their reals is a term.
  constexpr Index reals = reals_in<T>;
  const TermKind kind = is_complex<T> ? b.form.kind : TermKind::real;
  const bool is_expanded = is_complex<T> && kind == TermKind::real;

  TileProduct<Real> tile;
  tile.depth = is_expanded ? 2 * a.columns : a.columns;
  tile.alpha = staged && !adds_to_columns ? 1 : real_part(alpha);
  tile.beta = staged ? 0 : real_part(beta);
  tile.a_row_stride = reals * a.row_stride;
  tile.a_column_stride = is_expanded ? 1 : reals * a.column_stride;
  tile.b_row_stride = b.row_stride;
  tile.c_row_stride = staged ? staging_stride : c.row_stride * reals_in<T>;
  tile.run.step = run.axis.step * reals;
  tile.form = b.form;
  Carry<Real> own_carry;
  tile.carry = carry ? &own_carry : nullptr;

  // A microkernel takes its tile of as many problems as stay in the cache for the other tiles.
  const bool looks_ahead = run.ahead.pace[2] > 0;
  Index length = run.axis.extent;
  const Displacement& step = run.axis.step;
  const bool bursts = run.c_burst > 0;
  if (length > 1 && (bursts || c.rows > shape.m || c.columns > shape.n)) {
    const Index bytes = bursts ? 1 << 10 : looks_ahead ? 4 << 10 : 16 << 10;
    length = divide_up(bytes, (step.x + step.y + step.out) * sizeof(T));
  }

  // In a lone problem it takes all the whole tiles of a row, which saves calls where k is short.
  Index across = 1;
  if (run.axis.extent == 1 && c.columns >= 2 * shape.n && !staged && !carry && !looks_ahead &&
      !bursts) {
    across = c.columns / shape.n;
    tile.run.step = {0, b.panel_stride, shape.n * c.column_stride * reals};
  }

  for (Index first = 0; first < run.axis.extent; first += length) {
    const Displacement at = step * first;
    tile.run.extent = lesser(length, run.axis.extent - first);
    tile.ahead = run.ahead;
    tile.ahead.first[0] += at.x * sizeof(T);
    tile.ahead.first[1] += at.y * sizeof(T);
    tile.ahead.first[2] += at.out * sizeof(T);
    for (Index i = 0, rows = 0; i < c.rows; i += rows) {
      rows = next_tile_rows(c.rows - i, shape.m);
      tile.a = parts_of(a(i, 0)) + reals * at.x;
      tile.b = b.data + reals * at.y;
      for (Index j = 0, panels = 1; j < c.columns;
           j += panels * shape.n, tile.b += panels * b.panel_stride) {
        const Index columns = lesser(shape.n, c.columns - j);
        tile.columns = columns * reals_in<T>;
        tile.c = staged ? staging : parts_of(c(i, j)) + reals * at.out;
        panels = j == 0 ? across : 1;
        if (across > 1) tile.run.extent = panels;
        if (carry) own_carry = carry->from(first * carry->run_rows + i, j * reals_in<T>);
        if (bursts) tile.ahead.ask_for_c(run.c_burst * tile.depth * tile.run.extent);
        kernels.for_tile(rows, tile.columns, looks_ahead, kind)(tile);
        if (adds_to_columns) {
          kernels.add_to_columns[is_complex<T>](
              staging, staging_stride, real_part(beta),
              {parts_of(c(i, j)), rows, columns, c.row_stride * reals_in<T>,
               c.column_stride * reals_in<T>});
        } else if (staged) {
          update(c.block(i, j, rows, columns), alpha, staging, staging_stride, beta, carry);
        }
        if (run.is_shared_out) tile.ahead.skip(tile.depth);
      }
    }
  }
}

/// The same for one problem. A tall and narrow one is a run of tiles that share B.
template <class T, class Real>
void multiply_lone_block(const GemmKernels<Real>& kernels, const Extents& shape, T alpha,
                         const Matrix<const T>& a, const Panels<Real>& b, T beta,
                         const Matrix<T>& c, Carry<Real>* carry) {
  Index done = 0;
  if (c.columns <= shape.n && c.rows > 4 * shape.m && !needs_staging(alpha, beta, c)) {
    const Axis down{c.rows / shape.m, {shape.m * a.row_stride, 0, shape.m * c.row_stride}};
    Run run{down};
    if (a.column_stride == 1 && a.row_stride <= 2 * a.columns && streams<T>(down)) {
      run = looking_along(down, a.data, b.data, c.data, a.columns * reals_in<T>);
    } else if (a.row_stride == 1 && a.column_stride * Index{sizeof(T)} > 16 * cache_line) {
      run = looking_down(down, a, c.data);
    }
    if (carry) carry->run_rows = shape.m;
    multiply_block(kernels, shape, alpha, a, b, beta, c.block(0, 0, shape.m, c.columns), run,
                   carry);
    done = down.extent * shape.m;
    if (carry) *carry = carry->from(done, 0);
  }
  multiply_block(kernels, shape, alpha, a.block(done, 0, c.rows - done, a.columns), b, beta,
                 c.block(done, 0, c.rows - done, c.columns), {}, carry);
}

/// `next` is the way to the problem to look ahead to, if any. A reproducible problem has a `carry`,
/// and one block of k.
template <class T, class Real>
VIEWKIT_INLINE void multiply_blocks(const GemmProblem<T>& problem, const Displacement& next,
                                    const Blocking& plan, Real* a_buffer, Real* b_buffer,
                                    const Carry<Real>* carry = nullptr) {
  const GemmKernels<Real>& kernels = architecture().gemm<Real>().in_order_if(carry);
  const Index width = plan.tile.n * reals_in<T>;

  for (Index i = 0; i < problem.m(); i += plan.block.m) {
    const Index m = lesser(plan.block.m, problem.m() - i);
    for (Index p = 0; p < problem.k(); p += plan.block.k) {
      const Index k = lesser(plan.block.k, problem.k() - p);
      const auto a_block = problem.a.block(i, p, m, k);
      const auto a = plan.pack_a ? pack_a(kernels, a_block, a_buffer) : a_block;
      for (Index j = 0; j < problem.n(); j += plan.block.n) {
        const Index n = lesser(plan.block.n, problem.n() - j);
        const auto b_block = problem.b.block(p, j, k, n);
        const T beta = p == 0 ? problem.beta : T(1);
        const Matrix<T> c = problem.c.block(i, j, m, n);
        if (plan.by_dots) {
          const auto b =
              plan.pack_b ? pack_a(kernels, b_block.transposed(), b_buffer).transposed() : b_block;
          kernels.multiply_by_dots(GemmProblem<T>{problem.alpha, a, b, beta, c, problem.conjugate_a,
                                                  problem.conjugate_b});
          continue;
        }
        const auto b = !plan.pack_b ? unpacked_b(problem, b_block, plan.tile.n, plan.is_swapped)
                       : plan.is_swapped
                           ? pack_swapped_b(kernels, problem, b_block, width, b_buffer)
                           : pack_b(kernels, problem, b_block, width, b_buffer);
        const bool walks_b = !plan.pack_b && n == plan.tile.n && j + n < problem.n();
        Carry<Real> own = carry ? carry->from(i, j * reals_in<T>) : Carry<Real>();
        if (next.out == 0 && !walks_b) {
          multiply_lone_block(kernels, plan.tile, problem.alpha, a, b, beta, c,
                              carry ? &own : nullptr);
        } else {
          multiply_block(kernels, plan.tile, problem.alpha, a, b, beta, c,
                         walks_b ? looking_across(b.data + width, b.row_stride)
                                 : looking_along({1, next}, a_block.data, b_block.data, c.data,
                                                 tile_count(plan.tile, c) * k *
                                                     (plan.pack_b ? reals_in<T> : 1)),
                         carry ? &own : nullptr);
        }
      }
    }
  }
}

/// The same for operands of other types, which are widened as they are packed.
template <class Real>
void multiply_blocks(const GemmProblem<AnyNumber, Real, Real>& problem, const Displacement&,
                     const Blocking& plan, Real* a_buffer, Real* b_buffer) {
  const GemmKernels<Real>& kernels = architecture().gemm<Real>();
  const auto [rows, columns, depth] = plan.block;
  for (Index i = 0; i < problem.m(); i += rows) {
    for (Index p = 0; p < problem.k(); p += depth) {
      const auto band = problem.part(i, 0, p, rows, problem.n(), depth);
      const auto a = plan.a_by_columns ? pack_a(kernels, band.a.transposed(), a_buffer).transposed()
                                       : pack_a(kernels, band.a, a_buffer);
      for (Index j = 0; j < problem.n(); j += columns) {
        const auto block = band.part(0, j, 0, rows, columns, depth);
        if (plan.by_dots) {
          const auto b = pack_a(kernels, block.b.transposed(), b_buffer).transposed();
          kernels.multiply_by_dots(GemmProblem<Real>{block.alpha, a, b, block.beta, block.c});
        } else {
          multiply_lone_block<Real, Real>(kernels, plan.tile, block.alpha, a,
                                          pack_b(kernels, block, block.b, plan.tile.n, b_buffer),
                                          block.beta, block.c, nullptr);
        }
      }
    }
  }
}

}  // namespace viewkit::detail::cpu
