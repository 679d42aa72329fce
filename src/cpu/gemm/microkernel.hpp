// The kernels of kernels.hpp, written once over a `Simd` type that has
//
//   Real, Pack, lanes        the element, a register of them with operator*, and its length
//   broadcast(x)             x in every lane
//   multiply_add(a, b, c)    a b + c
//   load(p), store(p, v)     a whole vector, at any alignment
//   load(p, n), store(p, v, n)    the first n lanes, 0 < n <= lanes; the others load as zeros
//   zip(a, b)                turns a, b into a0 b0 a1 b1 ..., the first half of that in a
//
// `Simd` must be in an unnamed namespace, which keeps all of this private to its file.
#pragma once

#include <utility>

#include "cpu/gemm/kernels.hpp"

// An array of vectors stays in registers only if every loop over it is unrolled.
#define VIEWKIT_IN_REGISTERS _Pragma("GCC unroll 16")

namespace viewkit::detail::cpu {

/// R x V vectors of A B, held in registers.
template <class Simd, int R, int V, bool is_ragged>
class TileSums {
  using Real = typename Simd::Real;
  using Pack = typename Simd::Pack;
  static constexpr int lanes = Simd::lanes;
  static constexpr int line = cache_line / sizeof(Real);

 public:
  VIEWKIT_INLINE TileSums(const TileProduct<Real>& tile, const Displacement& at)
      : tile_(tile),
        a_(tile.a + at.x),
        b_(tile.b + at.y),
        c_(tile.c + at.out),
        last_(static_cast<int>(tile.columns) - (V - 1) * lanes) {
    VIEWKIT_IN_REGISTERS
    for (int i = 0; i < R; ++i) {
      VIEWKIT_IN_REGISTERS
      for (int j = 0; j < V; ++j) sums_[i][j] = Simd::broadcast(0);
    }
  }

  /// Adds the outer products of the next `count` columns of A and rows of B.
  VIEWKIT_INLINE void advance(Index count) {
    for (; count > 0; --count) {
      Pack b[V];
      VIEWKIT_IN_REGISTERS
      for (int j = 0; j < V; ++j) b[j] = load(b_, j);
      VIEWKIT_IN_REGISTERS
      for (int i = 0; i < R; ++i) {
        const Pack a = Simd::broadcast(a_[i * tile_.a_row_stride]);
        VIEWKIT_IN_REGISTERS
        for (int j = 0; j < V; ++j) {
          sums_[i][j] = Simd::multiply_add(a, b[j], sums_[i][j]);
        }
      }
      a_ += tile_.a_column_stride;
      b_ += tile_.b_row_stride;
    }
  }

  VIEWKIT_INLINE void prefetch_row_of_c(int i) const {
    const Real* const row = c_ + i * tile_.c_row_stride;
    VIEWKIT_IN_REGISTERS
    for (int j = 0; j < V * lanes; j += line) __builtin_prefetch(row + j, 1);
    __builtin_prefetch(row + tile_.columns - 1, 1);
  }

  /// All of C is read before any is written: a load waits for an earlier store to the same vector's
  /// worth of memory, even to lanes that it leaves out.
  VIEWKIT_INLINE void store() {
    const Index row_stride = tile_.c_row_stride;
    if (tile_.alpha != 1) {
      const Pack alpha = Simd::broadcast(tile_.alpha);
      for_each_sum(row_stride, [&](Pack& sum, Real*, int) { sum = alpha * sum; });
    }
    if (tile_.beta != 0) {
      const Pack beta = Simd::broadcast(tile_.beta);
      for_each_sum(row_stride, [&](Pack& sum, Real* row, int j) {
        sum = Simd::multiply_add(beta, load(row, j), sum);
      });
    }
    for_each_sum(row_stride, [&](Pack& sum, Real* row, int j) {
      is_ragged&& j == V - 1 ? Simd::store(row + j * lanes, sum, last_)
                             : Simd::store(row + j * lanes, sum);
    });
  }

 private:
  VIEWKIT_INLINE Pack load(const Real* row, int j) const {
    return is_ragged && j == V - 1 ? Simd::load(row + j * lanes, last_)
                                   : Simd::load(row + j * lanes);
  }

  template <class Visit>
  VIEWKIT_INLINE void for_each_sum(Index row_stride, const Visit& visit) {
    Real* row = c_;
    VIEWKIT_IN_REGISTERS
    for (int i = 0; i < R; ++i, row += row_stride) {
      VIEWKIT_IN_REGISTERS
      for (int j = 0; j < V; ++j) visit(sums_[i][j], row, j);
    }
  }

  const TileProduct<Real>& tile_;
  const Real* a_;
  const Real* b_;
  Real* c_;
  int last_;  // Lanes of the last vector.
  Pack sums_[R][V];
};

template <class Simd, int R, int V, bool is_ragged>
void multiply_tiles(const TileProduct<typename Simd::Real>& tile) {
  Displacement at;
  for (Index left = tile.run.extent; left > 0; --left, at = at + tile.run.step) {
    TileSums<Simd, R, V, is_ragged> product(tile, at);
    Index depth = tile.depth;
    // Asking for all of C at once would fill the queue of cache misses and hold up the loads of B.
    constexpr int steps_per_row = 12;
    if (depth > 2 * R * steps_per_row) {
#pragma GCC unroll 1
      for (int i = 0; i < R; ++i) {
        product.prefetch_row_of_c(i);
        product.advance(steps_per_row);
      }
      depth -= R * steps_per_row;
    }
    product.advance(depth);
    product.store();
  }
}

/// A lane for each problem, and a tile of `side` x `side` entries of each at a time.
template <class Simd, class Real = typename Simd::Real>
void multiply_interleaved(const GemmProblem<Real>& given, Index count) {
  using Pack = typename Simd::Pack;
  constexpr int side = 3;
  const GemmProblem<Real> first = given;  // A vector store could alias the caller's.
  const auto multiply = [&](Index i, Index j, Index problem, int lanes) {
    Pack sums[side * side] = {};
    for (Index p = 0; p < first.k(); ++p) {
      Pack a[side], b[side];
      VIEWKIT_IN_REGISTERS
      for (int e = 0; e < side; ++e) {  // Past an edge, the last row or column stands in.
        a[e] = Simd::load(&first.a(lesser(i + e, first.m() - 1), p) + problem, lanes);
        b[e] = Simd::load(&first.b(p, lesser(j + e, first.n() - 1)) + problem, lanes);
      }
      VIEWKIT_IN_REGISTERS
      for (int e = 0; e < side * side; ++e)
        sums[e] = Simd::multiply_add(a[e / side], b[e % side], sums[e]);
    }
    VIEWKIT_IN_REGISTERS
    for (int e = 0; e < side * side; ++e) {
      if (i + e / side >= first.m() || j + e % side >= first.n()) continue;
      Real* const c = &first.c(i + e / side, j + e % side) + problem;
      Pack sum = Simd::broadcast(first.alpha) * sums[e];
      if (first.reads_c())
        sum = Simd::multiply_add(Simd::broadcast(first.beta), Simd::load(c, lanes), sum);
      Simd::store(c, sum, lanes);
    }
  };
  for (Index i = 0; i < first.m(); i += side) {
    for (Index j = 0; j < first.n(); j += side) {
      for (Index problem = 0; problem < count; problem += Simd::lanes)
        multiply(i, j, problem, static_cast<int>(lesser<Index>(Simd::lanes, count - problem)));
    }
  }
}

/// Copies at most lanes x lanes elements whose columns are contiguous, turning them in registers.
template <class Simd, class Real>
VIEWKIT_INLINE void copy_square(const Matrix<const Real>& from, Real* to, Index to_row_stride) {
  constexpr int lanes = Simd::lanes;
  typename Simd::Pack square[lanes];
  VIEWKIT_IN_REGISTERS
  for (int j = 0; j < lanes; ++j) {
    square[j] = j < from.columns ? Simd::load(&from(0, j), static_cast<int>(from.rows))
                                 : Simd::broadcast(0);
  }
  // Each round trades one bit of the lane's number for one of the register's.
  VIEWKIT_IN_REGISTERS
  for (int round = 1; round <= __builtin_ctz(lanes); ++round) {
    const int distance = lanes >> round;
    VIEWKIT_IN_REGISTERS
    for (int j = 0; j < lanes; ++j) {
      if ((j & distance) == 0) Simd::zip(square[j], square[j | distance]);
    }
  }
  VIEWKIT_IN_REGISTERS
  for (int i = 0; i < lanes; ++i) {
    if (i < from.rows) Simd::store(to + i * to_row_stride, square[i]);
  }
}

template <class Simd, class Real = typename Simd::Real>
void copy_matrix(const Matrix<const Real>& source, Real* to, Index to_row_stride) {
  constexpr Index lanes = Simd::lanes;
  const Matrix<const Real> from = source;  // A vector store could alias the caller's.
  if (from.column_stride == 1 || from.columns == 1) {
    const Index last = (from.columns - 1) / lanes * lanes;
    for (Index i = 0; i < from.rows; ++i, to += to_row_stride) {
      const Real* const row = &from(i, 0);
      for (Index j = 0; j < last; j += lanes) Simd::store(to + j, Simd::load(row + j));
      Simd::store(to + last, Simd::load(row + last, static_cast<int>(from.columns - last)));
    }
  } else if (from.row_stride == 1) {
    for (Index j = 0; j < from.columns; j += lanes) {
      for (Index i = 0; i < from.rows; i += lanes) {
        const auto square =
            from.block(i, j, lesser(lanes, from.rows - i), lesser(lanes, from.columns - j));
        copy_square<Simd>(square, to + i * to_row_stride + j, to_row_stride);
      }
    }
  } else {
    for (Index i = 0; i < from.rows; ++i, to += to_row_stride) {
      Simd::store(to + (from.columns - 1) / lanes * lanes, Simd::broadcast(0));
      for (Index j = 0; j < from.columns; ++j) to[j] = from(i, j);
    }
  }
}

/// Adds the next wider tiles, of R + 1 rows for each R.
template <class Simd, int V, int... R>
constexpr void add_tiles(GemmKernels<typename Simd::Real>& kernels,
                         std::integer_sequence<int, R...> /*rows*/) {
  static_assert(V <= max_tile_vectors && sizeof...(R) <= max_tile_rows);
  kernels.vectors = V;
  kernels.rows[V - 1] = sizeof...(R);
  ((kernels.multiply[0][V - 1][R] = multiply_tiles<Simd, R + 1, V, false>), ...);
  ((kernels.multiply[1][V - 1][R] = multiply_tiles<Simd, R + 1, V, true>), ...);
}

/// `Rows` are the heights of the tallest tiles of one vector, of two, and so on.
template <class Simd, int... Rows, int... V>
constexpr auto make_gemm_kernels(std::integer_sequence<int, V...> /*vectors*/) {
  GemmKernels<typename Simd::Real> kernels{Simd::lanes,      0, {}, {}, multiply_interleaved<Simd>,
                                           copy_matrix<Simd>};
  (add_tiles<Simd, V + 1>(kernels, std::make_integer_sequence<int, Rows>()), ...);
  return kernels;
}

template <class Simd, int... Rows>
inline constexpr auto gemm_kernels_for =
    make_gemm_kernels<Simd, Rows...>(std::make_integer_sequence<int, sizeof...(Rows)>());

}  // namespace viewkit::detail::cpu
