// The kernel for a C of so few rows that turning B over would cost more than the product.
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

template <class Simd, class Real = typename Simd::Real>
void multiply_by_dots(const GemmProblem<Real>& given) {
  using Pack = typename Simd::Pack;
  constexpr int lanes = Simd::lanes, group = lesser(lanes, 4);
  const GemmProblem<Real> problem = given;  // A store could alias the caller's.
  const Index last = (problem.k() - 1) / lanes * lanes;
  for (Index j = 0; j < problem.n(); j += group) {
    const Real* columns[group];
    VIEWKIT_IN_REGISTERS
    for (int e = 0; e < group; ++e) columns[e] = &problem.b(0, lesser(j + e, problem.n() - 1));
    for (Index i = 0; i < problem.m(); ++i) {
      Pack sums[group] = {};
      const auto add = [&](Index p, auto... count) {
        const Pack row = Simd::load(&problem.a(i, 0) + p, count...);
        VIEWKIT_IN_REGISTERS
        for (int e = 0; e < group; ++e)
          sums[e] = Simd::multiply_add(row, Simd::load(columns[e] + p, count...), sums[e]);
      };
      for (Index p = 0; p < last; p += lanes) add(p);
      add(last, static_cast<int>(problem.k() - last));

      // Lanes e (lanes / group) of the total then hold the sums.
      Pack total = folded<Simd>(sums[0], sums[group / 2]);
      if constexpr (group == 4) total = folded<Simd>(total, folded<Simd>(sums[1], sums[3]));
      for (int copies = lanes / group; copies > 1; copies /= 2) total = folded<Simd>(total, total);
      VIEWKIT_IN_REGISTERS
      for (int e = 0; e < group; ++e) {
        if (j + e < problem.n()) problem.store(i, j + e, total[e * (lanes / group)]);
      }
    }
  }
}

}  // namespace viewkit::detail::cpu
