// The kernel for operands whose terms are contiguous: its vectors run along k.
#pragma once

#include "cpu/arch/prefetch.hpp"
#include "cpu/gemm/lookahead.hpp"
#include "cpu/gemm/transpose.hpp"

namespace viewkit::detail::cpu {

/// Computes `height` x `width` entries, or those of them that C has columns for. A complex row of A
/// counts as two real ones, whose dots with the reals of B are the real and the imaginary part.
template <class Simd, int height, int width, bool looks_ahead, class T>
VIEWKIT_INLINE void dot_tile(const GemmProblem<T>& problem, Index i, Index j,
                             const Displacement& ahead) {
  using Real = typename Simd::Real;
  using Pack = typename Simd::Pack;
  constexpr int lanes = Simd::lanes, reals = reals_in<T>;
  const Real* columns[width];
  VIEWKIT_IN_REGISTERS
  for (int e = 0; e < width; ++e)
    columns[e] = parts_of(problem.b(0, lesser(j + e, problem.n() - 1)));
  [[maybe_unused]] const Real sign_a = problem.conjugate_a ? -1 : 1,
                              sign_b = problem.conjugate_b ? -1 : 1;

  Pack sums[height * reals * width] = {};
  const auto add = [&](Index p, auto... count) VIEWKIT_INLINED {
    Pack b[width];
    VIEWKIT_IN_REGISTERS
    for (int e = 0; e < width; ++e) {
      b[e] = Simd::load(columns[e] + p, count...);
      if (looks_ahead) prefetch(columns[e] + p, ahead.y);
    }
    VIEWKIT_IN_REGISTERS
    for (int r = 0; r < height * reals; ++r) {
      const Real* const row = parts_of(problem.a(i + r / reals, 0));
      Pack a = Simd::load(row + p, count...);
      if (looks_ahead && r % reals == 0) prefetch(row + p, ahead.x);
      if constexpr (reals == 2) {
        a = r % 2 == 0 ? a * broadcast_pair<Simd>(1, -sign_a * sign_b)
                       : with_parts<1, 0>(a) * broadcast_pair<Simd>(sign_a, sign_b);
      }
      VIEWKIT_IN_REGISTERS
      for (int e = 0; e < width; ++e)
        sums[r * width + e] = Simd::multiply_add(a, b[e], sums[r * width + e]);
    }
  };
  const Index last = (reals * problem.k() - 1) / lanes * lanes;
  for (Index p = 0; p < last; p += lanes) add(p);
  add(last, static_cast<int>(reals * problem.k() - last));

  add_up_lanes<Simd>(sums);
  const auto total = [&](int e) VIEWKIT_INLINED { return sums[e - e % lanes][e % lanes]; };
  // A local copy, so that stores cannot alias it.
  const GemmProblem<T> epilogue{problem.alpha, {}, {}, problem.beta, problem.c.copied()};
  VIEWKIT_IN_REGISTERS
  for (int e = 0; e < width; ++e) {
    if (j + e == epilogue.c.columns) break;
    VIEWKIT_IN_REGISTERS
    for (int r = 0; r < height; ++r) {
      T sum = total(r * reals * width + e);
      if constexpr (reals == 2) sum.im = total((2 * r + 1) * width + e);
      epilogue.store(i + r, j + e, sum);
    }
  }
}

/// The columns of a tile, unless C has only one row.
inline constexpr int dot_columns = 4;

template <class Simd, bool looks_ahead, class T>
[[gnu::noinline]] void multiply_dot_tiles(const GemmProblem<T>& problem,
                                          const Displacement& ahead) {
  // As the registers allow.
  constexpr int tall = (sizeof(typename Simd::Pack) == 64 ? 4 : 2) / reals_in<T>;
  constexpr int wide = dot_columns;
  constexpr Index band = 16;
  Index done = 0;
  for (; !is_complex<T> && problem.m() == 1 && done + wide < problem.n(); done += 2 * wide)
    dot_tile<Simd, 1, 2 * wide, looks_ahead>(problem, 0, done, ahead);
  for (Index top = 0; top < problem.m(); top += band) {
    const Index bottom = lesser(top + band, problem.m());
    for (Index j = done; j < problem.n(); j += wide) {
      Index i = top;
      for (; i + tall <= bottom; i += tall)
        dot_tile<Simd, tall, wide, looks_ahead>(problem, i, j, ahead);
      for (; tall > 2 && i + 2 <= bottom; i += 2)
        dot_tile<Simd, 2, wide, looks_ahead>(problem, i, j, ahead);
      if (tall > 1 && i < bottom) dot_tile<Simd, 1, wide, looks_ahead>(problem, i, j, ahead);
    }
  }
}

template <class Simd, class T>
void multiply_by_dots(const GemmProblem<T>& first, const Axis& line) {
  // Columns go in groups, and rows as they come.
  const auto padded = [](Index m, Index n) { return m * round_up(n, dot_columns); };
  if (8 * padded(first.n(), first.m()) < 7 * padded(first.m(), first.n()))
    return multiply_by_dots<Simd>(first.transposed(), transposed(line));
  if (line.extent == 1) return multiply_dot_tiles<Simd, false>(first, {});

  const auto bytes_ahead = [](Index step) {
    return step == 0 ? 0 : greater<Index>(step * sizeof(T), 2 * prefetch_bytes);
  };
  const Displacement ahead{bytes_ahead(line.step.x), bytes_ahead(line.step.y), 0};
  const auto multiply =
      streams<T>(line) ? multiply_dot_tiles<Simd, true, T> : multiply_dot_tiles<Simd, false, T>;
  for (Index number = 0; number < line.extent; ++number)
    multiply(first.displaced(line.step * number), ahead);
}

}  // namespace viewkit::detail::cpu
