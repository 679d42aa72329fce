// A small block of a product that one thread keeps in registers: the arithmetic of every portable
// GEMM kernel.
#pragma once

#include <viewkit/detail/gemm/problem.hpp>
#include <viewkit/detail/kokkos/scalar.hpp>

namespace viewkit::detail {

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
/// A GPU moves up to 16 aligned bytes in one instruction, but only if told to.
inline constexpr int widest_access = 16;
#else
inline constexpr int widest_access = 0;
#endif

/// Neighbouring elements, out of a run of `length`, that one instruction can move.
template <class T, int length>
struct Packet {
  static constexpr int size = greater(1, lesser(length, widest_access / int{sizeof(T)}));
  alignas(size > 1 ? size * sizeof(T) : alignof(T)) T elements[size];

  /// Whether the rows of `x` can be moved in packets, from any column that is a multiple of size.
  KOKKOS_FORCEINLINE_FUNCTION static bool fits_rows_of(const Matrix<const T>& x) {
    return size > 1 && x.column_stride == 1 && x.row_stride % size == 0 &&
           is_aligned(x.data, sizeof(Packet));
  }
};

/// What the caller knows about every block that it will touch. Knowing more saves the tests, and
/// the registers of the code behind them.
enum class Blocks {
  any,
  whole,   ///< None crosses an edge.
  packed,  ///< Whole, and with rows that move in packets.
};

template <class T, int height, int width>
struct RegisterTile {
  T at[height][width] = {};

  /// The block of `x` at (i, j), which are multiples of its size; zeros past the edges.
  template <Blocks blocks>
  KOKKOS_FORCEINLINE_FUNCTION static RegisterTile load(const Matrix<const T>& x, Index i, Index j,
                                                       bool conjugated) {
    constexpr bool any = blocks == Blocks::any;
    RegisterTile tile;
    if (any && (i + height > x.rows || j + width > x.columns)) {
      tile.for_each([&](int r, int c, T& entry) {
        if (i + r < x.rows && j + c < x.columns) entry = x(i + r, j + c);
      });
    } else if (blocks == Blocks::packed || (any && Row::fits_rows_of(x))) {
      tile.for_each([&](int r, int c, T&) {
        if (c % Row::size != 0) return;
        const Row packet = *reinterpret_cast<const Row*>(x.data + (i + r) * x.row_stride + j + c);
        VIEWKIT_UNROLL
        for (int e = 0; e < Row::size; ++e) tile.at[r][c + e] = packet.elements[e];
      });
    } else if (any && Column::fits_rows_of(x.transposed())) {
      tile.for_each([&](int r, int c, T&) {
        if (r % Column::size != 0) return;
        const Column packet =
            *reinterpret_cast<const Column*>(x.data + (j + c) * x.column_stride + i + r);
        VIEWKIT_UNROLL
        for (int e = 0; e < Column::size; ++e) tile.at[r + e][c] = packet.elements[e];
      });
    } else {
      const Matrix<const T> block = x.block(i, j, height, width);
      tile.for_each([&](int r, int c, T& entry) { entry = block(r, c); });
    }
    if (is_complex<T> && conjugated)
      tile.for_each([](int, int, T& entry) { entry = conjugate(entry); });
    return tile;
  }

  /// Adds the terms p to p + depth - 1 of the block of A B at (i, j).
  template <int depth, Blocks blocks = Blocks::any>
  KOKKOS_FORCEINLINE_FUNCTION void add_terms(const GemmProblem<T>& problem, Index i, Index j,
                                             Index p) {
    const auto a =
        RegisterTile<T, height, depth>::template load<blocks>(problem.a, i, p, problem.conjugate_a);
    const auto b =
        RegisterTile<T, depth, width>::template load<blocks>(problem.b, p, j, problem.conjugate_b);
    VIEWKIT_UNROLL
    for (int q = 0; q < depth; ++q) {
      for_each([&](int r, int c, T& entry) { entry += a.at[r][q] * b.at[q][c]; });
    }
  }

  /// Finishes the block of C at (i, j), as far as it exists.
  template <Blocks blocks = Blocks::any>
  KOKKOS_FORCEINLINE_FUNCTION void store(const GemmProblem<T>& problem, Index i, Index j) {
    constexpr bool any = blocks == Blocks::any;
    const Matrix<T>& out = problem.c;
    if (blocks == Blocks::packed || (any && i + height <= out.rows && j + width <= out.columns &&
                                     Row::fits_rows_of(out.template as<const T>()))) {
      for_each([&](int r, int c, T&) {
        if (c % Row::size != 0) return;
        Row& target = *reinterpret_cast<Row*>(out.data + (i + r) * out.row_stride + j + c);
        Row packet = problem.beta == T(0) ? Row{} : target;
        VIEWKIT_UNROLL
        for (int e = 0; e < Row::size; ++e) problem.finish(packet.elements[e], at[r][c + e]);
        target = packet;
      });
    } else {
      for_each([&](int r, int c, T& entry) {
        if (!any || (i + r < out.rows && j + c < out.columns)) problem.store(i + r, j + c, entry);
      });
    }
  }

  /// How many tiles cover C.
  KOKKOS_FORCEINLINE_FUNCTION static Index count(const GemmProblem<T>& problem) {
    return divide_up(problem.m(), height) * divide_up(problem.n(), width);
  }

  /// Computes and stores one of them, `depth` terms at a time.
  template <int depth, Blocks blocks = Blocks::any, class Number>
  KOKKOS_FORCEINLINE_FUNCTION static void compute(const GemmProblem<T>& problem, Number number) {
    const auto across = static_cast<Number>(divide_up(problem.n(), width));
    const Index i = Index{number / across} * height;
    const Index j = Index{number % across} * width;
    RegisterTile tile;
    for (Index p = 0; p < problem.k(); p += depth) tile.add_terms<depth, blocks>(problem, i, j, p);
    tile.store<blocks>(problem, i, j);
  }

  KOKKOS_FORCEINLINE_FUNCTION RegisterTile& operator+=(const RegisterTile& other) {
    for_each([&](int r, int c, T& entry) { entry += other.at[r][c]; });
    return *this;
  }

  /// Calls visit(row, column, entry).
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(const Visit& visit) {
    VIEWKIT_UNROLL
    for (int r = 0; r < height; ++r) {
      VIEWKIT_UNROLL
      for (int c = 0; c < width; ++c) visit(r, c, at[r][c]);
    }
  }

 private:
  using Row = Packet<T, width>;
  using Column = Packet<T, height>;
};

}  // namespace viewkit::detail

namespace Kokkos {

template <class T, int height, int width>
struct reduction_identity<viewkit::detail::RegisterTile<T, height, width>> {
  KOKKOS_FORCEINLINE_FUNCTION static viewkit::detail::RegisterTile<T, height, width> sum() {
    return {};
  }
};

}  // namespace Kokkos
