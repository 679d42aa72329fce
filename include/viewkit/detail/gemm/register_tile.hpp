// A small block of a product that one thread keeps in registers: the arithmetic of every portable
// GEMM kernel. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/packet.hpp>
#include <viewkit/detail/gemm/problem.hpp>

namespace viewkit::detail {

/// How many neighbours among `length` elements move together. A host compiler needs no such help.
template <class T, int length>
using PacketWithin =
    Packet<T, VIEWKIT_ON_DEVICE && packet_bytes % sizeof(T) == 0 && !is_atomic_entry<T>
                  ? lesser(length, packet_size<T>)
                  : 1>;

/// Whether the rows of `x` can be moved in such packets, from any column that begins one.
template <class Row, class T>
VIEWKIT_INLINE bool has_rows_of(const Matrix<T>& x) {
  return Row::size > 1 && x.column_stride == 1 && x.row_stride % Row::size == 0 &&
         is_aligned(x.data, sizeof(Row));
}

/// On a GPU, the plain way is also the reproducible one.
template <class T>
VIEWKIT_INLINE void add_product(T& sum, const T& a, const T& b) {
  if constexpr (VIEWKIT_ON_DEVICE && is_blas_type<T>) {
    sum = chained(sum, a, b);
  } else {
    sum += a * b;
  }
}

/// What the caller knows about every block that it will touch. Knowing more saves the tests, and
/// the registers of the code behind them.
enum class Blocks {
  any,
  packed,  ///< None crosses an edge, and they have rows that move in packets.
};

template <class T, int height, int width>
struct RegisterTile {
  T at[height][width] = {};

  /// The block of `x` at (i, j), which are multiples of its size; zeros past the edges.
  template <Blocks blocks, class Operand>
  VIEWKIT_INLINE static RegisterTile load(const Matrix<const Operand>& x, Index i, Index j,
                                          bool conjugated) {
    using Row = PacketWithin<Operand, width>;
    using Column = PacketWithin<Operand, height>;
    constexpr bool any = blocks == Blocks::any;
    RegisterTile tile;
    if (any && (i + height > x.rows || j + width > x.columns)) {
      tile.for_each([&](int r, int c, T& entry) {
        if (i + r < x.rows && j + c < x.columns) entry = convert<T>(x(i + r, j + c));
      });
    } else if (blocks == Blocks::packed || (any && has_rows_of<Row>(x))) {
      tile.for_each([&](int r, int c, T&) {
        if (c % Row::size != 0) return;
        const Row packet = Row::of(x.data[(i + r) * x.row_stride + j + c]);
        VIEWKIT_UNROLL
        for (int e = 0; e < Row::size; ++e) tile.at[r][c + e] = convert<T>(packet.at[e]);
      });
    } else if (any && has_rows_of<Column>(x.transposed())) {
      tile.for_each([&](int r, int c, T&) {
        if (r % Column::size != 0) return;
        const Column packet = Column::of(x.data[(j + c) * x.column_stride + i + r]);
        VIEWKIT_UNROLL
        for (int e = 0; e < Column::size; ++e) tile.at[r + e][c] = convert<T>(packet.at[e]);
      });
    } else {
      const Matrix<const Operand> block = x.block(i, j, height, width);
      tile.for_each([&](int r, int c, T& entry) { entry = convert<T>(block(r, c)); });
    }
    if (is_complex<T> && conjugated)
      tile.for_each([](int, int, T& entry) { entry = conjugate_if(true, entry); });
    return tile;
  }

  /// Adds the terms p to p + depth - 1 of the block of A B at (i, j).
  template <int depth, class Problem>
  VIEWKIT_INLINE void add_terms(const Problem& problem, Index i, Index j, Index p) {
    const auto a = RegisterTile<T, height, depth>::template load<Blocks::any>(problem.a, i, p,
                                                                              problem.conjugate_a);
    const auto b = RegisterTile<T, depth, width>::template load<Blocks::any>(problem.b, p, j,
                                                                             problem.conjugate_b);
    VIEWKIT_UNROLL
    for (int q = 0; q < depth; ++q) {
      for_each([&](int r, int c, T& entry) { add_product(entry, a.at[r][q], b.at[q][c]); });
    }
  }

  /// Finishes the block of C at (i, j), as far as it exists.
  template <class Problem>
  VIEWKIT_INLINE void store(const Problem& problem, Index i, Index j) {
    using Row = PacketWithin<typename Problem::Result, width>;
    const auto& out = problem.c;
    if (i + height <= out.rows && j + width <= out.columns && has_rows_of<Row>(out)) {
      for_each([&](int r, int c, T&) {
        if (c % Row::size != 0) return;
        Row& target = Row::of(out.data[(i + r) * out.row_stride + j + c]);
        Row packet = problem.reads_c() ? target : Row{};
        VIEWKIT_UNROLL
        for (int e = 0; e < Row::size; ++e) problem.finish(packet.at[e], at[r][c + e]);
        target = packet;
      });
    } else {
      for_each([&](int r, int c, T& entry) {
        if (i + r < out.rows && j + c < out.columns) problem.store(i + r, j + c, entry);
      });
    }
  }

  /// How many tiles cover C.
  template <class Problem>
  VIEWKIT_INLINE static Index count(const Problem& problem) {
    return divide_up(problem.m(), height) * divide_up(problem.n(), width);
  }

  /// Computes and stores one of them, `depth` terms at a time.
  template <int depth, class Problem, class Number>
  VIEWKIT_INLINE static void compute(const Problem& problem, Number number) {
    const auto across = static_cast<Number>(divide_up(problem.n(), width));
    const Index i = Index{number / across} * height;
    const Index j = Index{number % across} * width;
    RegisterTile tile;
    for (Index p = 0; p < problem.k(); p += depth) tile.add_terms<depth>(problem, i, j, p);
    tile.store(problem, i, j);
  }

  VIEWKIT_INLINE void join(const RegisterTile& other) {
    for_each([&](int r, int c, T& entry) { entry += other.at[r][c]; });
  }

  /// Calls visit(row, column, entry).
  template <class Visit>
  VIEWKIT_INLINE void for_each(const Visit& visit) {
    VIEWKIT_UNROLL
    for (int r = 0; r < height; ++r) {
      VIEWKIT_UNROLL
      for (int c = 0; c < width; ++c) visit(r, c, at[r][c]);
    }
  }
};

}  // namespace viewkit::detail
