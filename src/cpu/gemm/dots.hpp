// The kernel for operands whose terms are contiguous: its vectors run along k.
#pragma once

#include "cpu/gemm/kernels.hpp"
#include "cpu/gemm/simd.hpp"

namespace viewkit::detail::cpu {

/// Lane 2e of the result is a[e] + a[e + lanes / 2], and lane 2e + 1 the same of b.
template <class Simd, class Pack>
VIEWKIT_INLINE Pack folded(Pack a, Pack b) {
  Simd::zip(a, b);
  return a + b;
}

/// Entries of C that share the work of adding up their lanes.
template <class Simd>
inline constexpr int dot_group = lesser(Simd::lanes, 4);

/// Computes a group of entries in each of `height` rows. A complex row of A counts as two real
/// ones, whose dots with the reals of B are the real and the imaginary part.
template <class Simd, int height, class T>
VIEWKIT_INLINE void dot_tile(const GemmProblem<T>& problem, Index i, Index j) {
  using Real = typename Simd::Real;
  using Pack = typename Simd::Pack;
  constexpr int lanes = Simd::lanes, group = dot_group<Simd>, reals = reals_in<T>;
  const Real* columns[group];
  VIEWKIT_IN_REGISTERS
  for (int e = 0; e < group; ++e)
    columns[e] = parts_of(problem.b(0, lesser(j + e, problem.n() - 1)));
  [[maybe_unused]] const Real sign_a = problem.conjugate_a ? -1 : 1,
                              sign_b = problem.conjugate_b ? -1 : 1;

  Pack sums[height * reals][group] = {};
  const auto add = [&](Index p, auto... count) VIEWKIT_INLINED {
    Pack b[group];
    VIEWKIT_IN_REGISTERS
    for (int e = 0; e < group; ++e) b[e] = Simd::load(columns[e] + p, count...);
    VIEWKIT_IN_REGISTERS
    for (int r = 0; r < height * reals; ++r) {
      Pack a = Simd::load(parts_of(problem.a(i + r / reals, 0)) + p, count...);
      if constexpr (reals == 2) {
        a = r % 2 == 0 ? a * broadcast_pair<Simd>(1, -sign_a * sign_b)
                       : with_parts<1, 0>(a) * broadcast_pair<Simd>(sign_a, sign_b);
      }
      VIEWKIT_IN_REGISTERS
      for (int e = 0; e < group; ++e) sums[r][e] = Simd::multiply_add(a, b[e], sums[r][e]);
    }
  };
  const Index last = (reals * problem.k() - 1) / lanes * lanes;
  for (Index p = 0; p < last; p += lanes) add(p);
  add(last, static_cast<int>(reals * problem.k() - last));

  const auto totals_of = [](const Pack(&row)[group]) VIEWKIT_INLINED {
    Pack total = folded<Simd>(row[0], row[group / 2]);
    if constexpr (group == 4) total = folded<Simd>(total, folded<Simd>(row[1], row[3]));
    for (int copies = lanes / group; copies > 1; copies /= 2) total = folded<Simd>(total, total);
    return total;
  };
  VIEWKIT_IN_REGISTERS
  for (int r = 0; r < height; ++r) {
    const Pack first = totals_of(sums[r * reals]), second = totals_of(sums[r * reals + reals - 1]);
    VIEWKIT_IN_REGISTERS
    for (int e = 0; e < group; ++e) {
      T sum = first[e * (lanes / group)];
      if constexpr (reals == 2) sum.im = second[e * (lanes / group)];
      if (j + e < problem.n()) problem.store(i + r, j + e, sum);
    }
  }
}

template <class Simd, class T>
[[gnu::noinline]] void multiply_by_dots(const GemmProblem<T>& problem) {
  // Columns go in groups, and rows as they come.
  const auto padded = [](Index m, Index n) { return m * round_up(n, dot_group<Simd>); };
  if (8 * padded(problem.n(), problem.m()) < 7 * padded(problem.m(), problem.n()))
    return multiply_by_dots<Simd>(problem.transposed());

  // As the registers allow.
  constexpr int tall = (sizeof(typename Simd::Pack) == 64 ? 4 : 2) / reals_in<T>;
  constexpr Index band = 16;
  for (Index top = 0; top < problem.m(); top += band) {
    const Index bottom = lesser(top + band, problem.m());
    for (Index j = 0; j < problem.n(); j += dot_group<Simd>) {
      Index i = top;
      for (; i + tall <= bottom; i += tall) dot_tile<Simd, tall>(problem, i, j);
      for (; tall > 2 && i + 2 <= bottom; i += 2) dot_tile<Simd, 2>(problem, i, j);
      if (tall > 1 && i < bottom) dot_tile<Simd, 1>(problem, i, j);
    }
  }
}

}  // namespace viewkit::detail::cpu
