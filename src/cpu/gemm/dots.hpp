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

/// Computes a group of entries in each of `height` rows.
template <class Simd, int height, class Real>
VIEWKIT_INLINE void dot_tile(const GemmProblem<Real>& problem, Index i, Index j) {
  using Pack = typename Simd::Pack;
  constexpr int lanes = Simd::lanes, group = dot_group<Simd>;
  const Real* columns[group];
  VIEWKIT_IN_REGISTERS
  for (int e = 0; e < group; ++e) columns[e] = &problem.b(0, lesser(j + e, problem.n() - 1));

  Pack sums[height][group] = {};
  const auto add = [&](Index p, auto... count) VIEWKIT_INLINED {
    Pack b[group];
    VIEWKIT_IN_REGISTERS
    for (int e = 0; e < group; ++e) b[e] = Simd::load(columns[e] + p, count...);
    VIEWKIT_IN_REGISTERS
    for (int r = 0; r < height; ++r) {
      const Pack a = Simd::load(&problem.a(i + r, 0) + p, count...);
      VIEWKIT_IN_REGISTERS
      for (int e = 0; e < group; ++e) sums[r][e] = Simd::multiply_add(a, b[e], sums[r][e]);
    }
  };
  const Index last = (problem.k() - 1) / lanes * lanes;
  for (Index p = 0; p < last; p += lanes) add(p);
  add(last, static_cast<int>(problem.k() - last));

  VIEWKIT_IN_REGISTERS
  for (int r = 0; r < height; ++r) {
    Pack total = folded<Simd>(sums[r][0], sums[r][group / 2]);
    if constexpr (group == 4) total = folded<Simd>(total, folded<Simd>(sums[r][1], sums[r][3]));
    for (int copies = lanes / group; copies > 1; copies /= 2) total = folded<Simd>(total, total);
    VIEWKIT_IN_REGISTERS
    for (int e = 0; e < group; ++e) {
      if (j + e < problem.n()) problem.store(i + r, j + e, total[e * (lanes / group)]);
    }
  }
}

template <class Simd, class Real = typename Simd::Real>
void multiply_by_dots(const GemmProblem<Real>& problem) {
  constexpr int tall = sizeof(typename Simd::Pack) == 64 ? 4 : 2;  // As the registers allow.
  constexpr Index band = 16;
  for (Index top = 0; top < problem.m(); top += band) {
    const Index bottom = lesser(top + band, problem.m());
    for (Index j = 0; j < problem.n(); j += dot_group<Simd>) {
      Index i = top;
      for (; i + tall <= bottom; i += tall) dot_tile<Simd, tall>(problem, i, j);
      for (; i + 2 <= bottom; i += 2) dot_tile<Simd, 2>(problem, i, j);
      if (i < bottom) dot_tile<Simd, 1>(problem, i, j);
    }
  }
}

}  // namespace viewkit::detail::cpu
