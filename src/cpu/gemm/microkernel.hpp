// The microkernel of kernels.hpp, and the table of all kernels for a `Simd` type.
#pragma once

#include <utility>

#include "cpu/gemm/chains.hpp"
#include "cpu/gemm/copy.hpp"
#include "cpu/gemm/dots.hpp"
#include "cpu/gemm/interleaved_blocks.hpp"
#include "cpu/gemm/narrow.hpp"
#include "cpu/gemm/transposing.hpp"

namespace viewkit::detail::cpu {

/// R x V vectors of A B, held in registers.
template <class Simd, int R, int V, bool is_full, TermKind kind = TermKind::real>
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
        last_(static_cast<int>(tile.columns) - (V - 1) * lanes),
        ahead_{tile.ahead.first[0] + at.x * sizeof(Real), tile.ahead.first[1] + at.y * sizeof(Real),
               tile.ahead.first[2] + at.out * sizeof(Real)} {
    VIEWKIT_IN_REGISTERS
    for (int i = 0; i < R; ++i) {
      VIEWKIT_IN_REGISTERS
      for (int j = 0; j < V; ++j) sums_[i][j] = Simd::broadcast(0);
    }
  }

  /// Adds the outer products of the next `count` columns of A and rows of B.
  template <bool looks_ahead = false>
  VIEWKIT_INLINE void advance(Index count) {
    [[maybe_unused]] const Real sign_a = tile_.form.conjugates_a ? -1 : 1,
                                sign_b = tile_.form.conjugates_b ? -1 : 1;
    do {
      if constexpr (kind == TermKind::real) {
        add_products<0, 0>([](Pack b) VIEWKIT_INLINED { return b; });
      } else if constexpr (kind == TermKind::complex) {
        add_parts<0, 0, 0, 1>(1, sign_b);
        add_parts<1, 1, 1, 0>(-sign_a * sign_b, sign_a);
      } else {
        add_parts<0, 1, 0, 0>(1, sign_a);
        add_parts<1, 0, 1, 1>(-sign_a * sign_b, sign_b);
      }
      a_ += tile_.a_column_stride;
      b_ += tile_.b_row_stride;
      VIEWKIT_IN_REGISTERS
      for (int s = 0; looks_ahead && s < 3; ++s) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch(reinterpret_cast<const void*>(ahead_[s]));
        ahead_[s] += tile_.ahead.pace[s];
      }
    } while (--count > 0);
  }

  VIEWKIT_INLINE void start_from(const CarriedRows<Real>& chains) {
    for_each_sum(chains.data, chains.row_stride,
                 [&](Pack& sum, const Real* row, int j) { sum = load(row, j); });
  }

  VIEWKIT_INLINE void add(const CarriedRows<Real>& totals) {
    for_each_sum(totals.data, totals.row_stride,
                 [&](Pack& sum, const Real* row, int j) { sum += load(row, j); });
  }

  /// Adds the sums to C, and keeps the rounding errors of that.
  VIEWKIT_INLINE void move_to_c() {
    for_each_sum(c_, tile_.c_row_stride, [&](Pack& sum, Real* row, int j) {
      const Pack before = Simd::load(row + j * lanes), after = before + sum;
      Simd::store(row + j * lanes, after);
      sum -= after - before;
    });
  }

  VIEWKIT_INLINE void store_to(Real* rows, Index row_stride) {
    for_each_sum(rows, row_stride,
                 [&](Pack& sum, Real* row, int j) { Simd::store(row + j * lanes, sum); });
  }

  VIEWKIT_INLINE const Real* row_of_c(int i) const { return c_ + i * tile_.c_row_stride; }

  VIEWKIT_INLINE void prefetch(const Real* row) const {
    VIEWKIT_IN_REGISTERS
    for (int j = 0; j < V * lanes; j += line) __builtin_prefetch(row + j, 1);
    __builtin_prefetch(row + tile_.columns - 1, 1);
  }

  /// All of C is read before any is written: a load waits for an earlier store to the same vector's
  /// worth of memory, even to lanes that it leaves out.
  VIEWKIT_INLINE void store(bool in_order) {
    const Index row_stride = tile_.c_row_stride;
    if (in_order)
      for_each_sum(c_, row_stride, [&](Pack& sum, Real*, int) { sum += Simd::broadcast(0); });
    if (tile_.alpha != 1) {
      const Pack alpha = Simd::broadcast(tile_.alpha);
      for_each_sum(c_, row_stride, [&](Pack& sum, Real*, int) { sum = alpha * sum; });
    }
    if (tile_.beta != 0) {
      const Pack beta = Simd::broadcast(tile_.beta);
      for_each_sum(c_, row_stride, [&](Pack& sum, Real* row, int j) {
        sum = Simd::multiply_add(beta, load(row, j), sum);
      });
    }
    if (in_order)
      for_each_sum(c_, row_stride, [&](Pack& sum, Real*, int) { sum = with_one_nan<Simd>(sum); });
    for_each_sum(c_, row_stride, [&](Pack& sum, Real* row, int j) {
      is_full&& j == V - 1 ? Simd::store(row + j * lanes, sum, last_)
                           : Simd::store(row + j * lanes, sum);
    });
  }

 private:
  /// Even lanes multiply the part `even` of A's entry, and odd lanes the part `odd`.
  template <int even, int odd, class Prepare>
  VIEWKIT_INLINE void add_products(const Prepare& prepare) {
    Pack b[V];
    VIEWKIT_IN_REGISTERS
    for (int j = 0; j < V; ++j) b[j] = prepare(load(b_, j));
    VIEWKIT_IN_REGISTERS
    for (int i = 0; i < R; ++i) {
      const Real* const entry = a_ + i * tile_.a_row_stride;
      const Pack a = even == odd ? Simd::broadcast(entry[even])
                                 : broadcast_pair<Simd>(entry[even], entry[odd]);
      VIEWKIT_IN_REGISTERS
      for (int j = 0; j < V; ++j) sums_[i][j] = Simd::multiply_add(a, b[j], sums_[i][j]);
    }
  }

  /// Half of a complex term: one signed product of two parts for the real part of each sum, and one
  /// for the imaginary part.
  template <int real_from_a, int imaginary_from_a, int real_from_b, int imaginary_from_b>
  VIEWKIT_INLINE void add_parts(Real real_sign, Real imaginary_sign) {
    add_products<real_from_a, imaginary_from_a>([&](Pack b) VIEWKIT_INLINED {
      return with_parts<real_from_b, imaginary_from_b>(b) *
             broadcast_pair<Simd>(real_sign, imaginary_sign);
    });
  }

  VIEWKIT_INLINE Pack load(const Real* row, int j) const {
    return is_full && j == V - 1 ? Simd::load(row + j * lanes, last_) : Simd::load(row + j * lanes);
  }

  template <class Entry, class Visit>
  VIEWKIT_INLINE void for_each_sum(Entry* row, Index row_stride, const Visit& visit) {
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
  std::uintptr_t ahead_[3];
  Pack sums_[R][V];
};

/// Asking for all of C at once would fill the queue of cache misses and hold up the loads of B.
inline constexpr int steps_per_row = 12;

/// Apart, so that real products without a carry do without its tests.
template <class Simd, int R, int V, bool is_full, TermKind kind = TermKind::real>
[[gnu::noinline]] void multiply_carried_tiles(const TileProduct<typename Simd::Real>& tile) {
  const Carry<typename Simd::Real> carry = tile.carry ? *tile.carry : no_carry<typename Simd::Real>;
  Displacement at;
  for (Index left = tile.run.extent, row = 0; left > 0;
       --left, row += carry.run_rows, at = at + tile.run.step) {
    TileSums<Simd, R, V, is_full, kind> product(tile, at);
    if (carry.chains.data) product.start_from(carry.chains.from(row, 0));
    if (is_full && tile.ahead.pace[2] > 0) {
      product.template advance<true>(tile.depth);
    } else if constexpr (kind != TermKind::real) {
      product.advance(tile.depth);
    } else {
      const int early_rows = tile.depth > 2 * R * steps_per_row ? R : 0;
#pragma GCC unroll 1
      for (int i = 0; i < early_rows; ++i) {
        product.prefetch(product.row_of_c(i));
        if (carry.totals.data) product.prefetch(carry.totals.from(row + i, 0).data);
        product.advance(steps_per_row);
      }
      product.advance(tile.depth - early_rows * steps_per_row);
    }
    if (carry.totals.data) product.add(carry.totals.from(row, 0));
    product.store(/*in_order=*/kind == TermKind::real || tile.carry);
  }
}

template <class Simd, int R, int V, bool is_full>
void multiply_tiles(const TileProduct<typename Simd::Real>& tile) {
  if (tile.carry) return multiply_carried_tiles<Simd, R, V, is_full>(tile);
  const auto for_each_tile = [&](const auto& add_terms) VIEWKIT_INLINED {
    Displacement at;
    for (Index left = tile.run.extent; left > 0; --left, at = at + tile.run.step) {
      TileSums<Simd, R, V, is_full> product(tile, at);
      add_terms(product);
      product.store(/*in_order=*/false);
    }
  };
  if (is_full && tile.ahead.pace[2] > 0) {
    for_each_tile([&](auto& product)
                      VIEWKIT_INLINED { product.template advance<true>(tile.depth); });
  } else if (tile.depth <= 2 * R * steps_per_row) {
    for_each_tile([&](auto& product) VIEWKIT_INLINED { product.advance(tile.depth); });
  } else {
    for_each_tile([&](auto& product) VIEWKIT_INLINED {
#pragma GCC unroll 1
      for (int i = 0; i < R; ++i) {
        product.prefetch(product.row_of_c(i));
        product.advance(steps_per_row);
      }
      product.advance(tile.depth - R * steps_per_row);
    });
  }
}

/// With Kahan's two roundings and the last, that makes 15 of the 16 that Summation::fast allows.
inline constexpr Index compensated_chain_terms = 12;

template <class Simd, int R, int V>
void multiply_compensated(const TileProduct<typename Simd::Real>& given) {
  const auto tile = given;  // A vector store could alias the caller's.
  auto* const errors = tile.c + tile.error_offset;
  TileSums<Simd, R, V, true> product(tile, {});
  product.start_from({errors, tile.c_row_stride});
  for (Index left = tile.depth; left > 0; left -= compensated_chain_terms) {
    const Index terms = lesser(left, compensated_chain_terms);
    tile.ahead.pace[2] > 0 ? product.template advance<true>(terms) : product.advance(terms);
    product.move_to_c();
  }
  product.store_to(errors, tile.c_row_stride);
}

/// Adds the next wider tiles, of R + 1 rows for each R.
template <class Simd, bool only_in_order, int V, int... R>
constexpr void add_tiles(GemmKernels<typename Simd::Real>& kernels,
                         std::integer_sequence<int, R...> /*rows*/) {
  static_assert(V <= max_tile_vectors && sizeof...(R) <= max_tile_rows);
  kernels.vectors = V;
  kernels.rows[V - 1] = sizeof...(R);
  if constexpr (only_in_order) {
    ((kernels.multiply[0][V - 1][R] = multiply_carried_tiles<Simd, R + 1, V, false>), ...);
    ((kernels.multiply[1][V - 1][R] = multiply_carried_tiles<Simd, R + 1, V, true>), ...);
  } else {
    ((kernels.multiply[0][V - 1][R] = multiply_tiles<Simd, R + 1, V, false>), ...);
    ((kernels.multiply[1][V - 1][R] = multiply_tiles<Simd, R + 1, V, true>), ...);
    ((kernels.compensated[V - 1][R] = multiply_compensated<Simd, R + 1, V>), ...);
  }
  ((kernels.complex[0][V - 1][R] = multiply_carried_tiles<Simd, R + 1, V, true, TermKind::complex>),
   ...);
  ((kernels.complex[1][V - 1][R] = multiply_carried_tiles<Simd, R + 1, V, true, TermKind::swapped>),
   ...);
}

template <class Simd, int... R>
constexpr void add_narrow_tiles(Microkernel<typename Simd::Real>* tiles,
                                std::integer_sequence<int, R...> /*rows*/) {
  ((tiles[R] = multiply_tiles<Simd, R + 1, 1, true>), ...);
}

/// `Rows` are the heights of the tallest tiles of one vector, of two, and so on. A table that is
/// `only_in_order` lacks the kernels that no reproducible product calls.
template <class Simd, bool only_in_order, int... Rows, int... V>
constexpr auto make_gemm_kernels(std::integer_sequence<int, V...> /*vectors*/) {
  GemmKernels<typename Simd::Real> kernels{};
  kernels.lanes = Simd::lanes;
  (add_tiles<Simd, only_in_order, V + 1>(kernels, std::make_integer_sequence<int, Rows>()), ...);
  kernels.multiply_interleaved = multiply_interleaved<Simd>;
  kernels.multiply_interleaved_blocks = multiply_interleaved_blocks<Simd>;
  if constexpr (!only_in_order) {
    kernels.real_dots = multiply_by_dots<Simd>;
    kernels.complex_dots = multiply_by_dots<Simd>;
  }
  kernels.multiply_transposing = multiply_transposing<Simd>;
  kernels.real_chains = multiply_by_chains<Simd>;
  kernels.complex_chains = multiply_by_chains<Simd>;
  kernels.add_to_columns[0] = add_to_columns<Simd, 1>;
  kernels.add_to_columns[1] = add_to_columns<Simd, 2>;
  kernels.copy = copy_matrix<Simd>;
  kernels.widen = widen_matrix<Simd>;
  kernels.finish_halves[0] = finish_matrix<Simd, Float16>;
  kernels.finish_halves[1] = finish_matrix<Simd, BFloat16>;
  return kernels;
}

template <class Simd, int... Rows>
inline constexpr auto gemm_kernels_for =
    make_gemm_kernels<Simd, false, Rows...>(std::make_integer_sequence<int, sizeof...(Rows)>());

/// For GemmKernels::fusing.
template <class Simd, int... Rows>
inline constexpr auto in_order_kernels_for =
    make_gemm_kernels<Simd, true, Rows...>(std::make_integer_sequence<int, sizeof...(Rows)>());

}  // namespace viewkit::detail::cpu
