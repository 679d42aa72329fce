// Kernels for reproducible products whose vectors cannot run the way that memory does.
#pragma once

#include <cmath>

#include "cpu/gemm/copy.hpp"

namespace viewkit::detail::cpu {

/// `width` vectors' worth of columns from j on. Squares of B are transposed in registers, so that
/// each lane follows the chains of one column.
template <class Simd, int height, int width, class Real>
VIEWKIT_INLINE void transposing_tile(const GemmProblem<Real>& problem, Index j) {
  using Pack = typename Simd::Pack;
  constexpr int lanes = Simd::lanes;
  const Real *rows[height], *columns[width * lanes];  // Past an edge, the last one stands in.
  for (int r = 0; r < height; ++r) rows[r] = &problem.a(lesser<Index>(r, problem.m() - 1), 0);
  for (int e = 0; e < width * lanes; ++e)
    columns[e] = &problem.b(0, lesser(j + e, problem.n() - 1));

  Pack totals[height][width] = {};
  for (Index p = 0; p < problem.k();) {
    Pack chains[height][width] = {};
    const auto add = [&](int terms, auto... count) VIEWKIT_INLINED {
      VIEWKIT_IN_REGISTERS
      for (int v = 0; v < width; ++v) {
        Pack square[lanes];
        VIEWKIT_IN_REGISTERS
        for (int e = 0; e < lanes; ++e)
          square[e] = Simd::load(columns[v * lanes + e] + p, count...);
        transpose<Simd>(square);
        VIEWKIT_IN_REGISTERS
        for (int e = 0; e < lanes; ++e) {
          if (e == terms) break;
          VIEWKIT_IN_REGISTERS
          for (int r = 0; r < height; ++r) {
            const Pack a = Simd::broadcast(rows[r][(p + e) * problem.a.column_stride]);
            chains[r][v] = Simd::multiply_add(a, square[e], chains[r][v]);
          }
        }
      }
      p += terms;
    };
    const Index end = lesser(p + chain_terms<Real>, problem.k());
    while (p + lanes <= end) add(lanes);
    if (const auto rest = static_cast<int>(end - p)) add(rest, rest);
    for (int r = 0; r < height; ++r) {
      for (int v = 0; v < width; ++v) totals[r][v] += chains[r][v];
    }
  }
  for (Index r = 0; r < problem.m(); ++r) {
    for (Index e = 0; e < lesser<Index>(width * lanes, problem.n() - j); ++e)
      problem.finish_in_order(problem.c(r, j + e), totals[r][e / lanes][e % lanes]);
  }
}

/// Each term of a chain waits for the one before, so one or two rows take two vectors at a time.
template <class Simd, class Real = typename Simd::Real>
void multiply_transposing(const GemmProblem<Real>& given) {
  const GemmProblem<Real> problem = given;  // A store could alias the caller's.
  Index j = 0;
  for (; problem.m() <= 2 && j + Simd::lanes < problem.n(); j += 2 * Simd::lanes) {
    problem.m() == 1 ? transposing_tile<Simd, 1, 2>(problem, j)
                     : transposing_tile<Simd, 2, 2>(problem, j);
  }
  for (; j < problem.n(); j += Simd::lanes) {
    problem.m() == 1 ? transposing_tile<Simd, 1, 1>(problem, j)
                     : transposing_tile<Simd, most_transposing_rows, 1>(problem, j);
  }
}

template <class Simd, int reals, class Real = typename Simd::Real>
void add_to_columns(const Real* products, Index row_stride, Real beta, const Matrix<Real>& given) {
  const Matrix<Real> c = given;
  constexpr int lanes = Simd::lanes;
  if (reals == 1 && c.row_stride == 1 && c.rows > 2) {
    for (Index i = 0; i < c.rows; i += lanes) {
      const auto count = static_cast<int>(lesser<Index>(lanes, c.rows - i));
      for (Index j = 0; j < c.columns; j += lanes) {
        const Matrix<const Real> square{products + i * row_stride + j,
                                        lesser<Index>(lanes, c.columns - j), count, 1, row_stride};
        typename Simd::Pack columns[lanes] = {};
        // All are read before any is written, as in TileSums::store.
        for_each_row_of_square<Simd>(square, [&](int e, auto column) VIEWKIT_INLINED {
          columns[e] = beta == 0
                           ? column
                           : with_one_nan<Simd>(Simd::multiply_add(
                                 Simd::broadcast(beta), Simd::load(&c(i, j + e), count), column));
        });
        VIEWKIT_IN_REGISTERS
        for (int e = 0; e < lanes; ++e) {
          if (e < square.rows) Simd::store(&c(i, j + e), columns[e], count);
        }
      }
    }
    return;
  }
  const auto for_each_entry = [&](const auto& updated) VIEWKIT_INLINED {
    for (Index j = 0; j < c.columns; ++j) {
      for (Index i = 0; i < c.rows; ++i) {
        Real parts[reals];
        for (int e = 0; e < reals; ++e)
          parts[e] = updated(products[i * row_stride + j * reals + e], (&c(i, j))[e]);
        for (int e = 0; e < reals; ++e) (&c(i, j))[e] = parts[e];
      }
    }
  };
  if (beta == 0) return for_each_entry([](Real product, const Real&) { return product; });
  for_each_entry([&](Real product, const Real& entry) {
    return vector::with_one_nan(strict_fma(beta, entry, product));
  });
}

}  // namespace viewkit::detail::cpu
