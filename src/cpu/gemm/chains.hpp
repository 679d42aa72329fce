// The kernel for reproducible products with very few entries. Each term of a chain waits for the
// one before, so it works on several chains of an entry at once.
#pragma once

#include "cpu/gemm/kernels.hpp"
#include "cpu/gemm/simd.hpp"

namespace viewkit::detail::cpu {

/// `Simd` only keeps each instruction set's copy private.
template <class Simd, class T>
void multiply_by_chains(const GemmProblem<T>& given) {
  constexpr int together = 4;  // More would share too few sets of the level 1 cache.
  constexpr Index length = chain_terms<T>;
  const GemmProblem<T> problem = given;  // A store could alias the caller's.
  const Index k = problem.k();
  for (Index entry = 0; entry < problem.m() * problem.n(); ++entry) {
    const Index i = entry / problem.n(), j = entry % problem.n();
    T total(0);
    for (Index first = 0; first < k;) {
      // A last chain that is short goes alone. The last of the others stands in for missing ones.
      const Index terms = lesser(length, k - first);
      const Index count = lesser<Index>(together, (k - first) / terms);
      T chains[together] = {};
      for (Index p = first; p < first + terms; ++p) {
        VIEWKIT_IN_REGISTERS
        for (int c = 0; c < together; ++c) {
          const Index term = p + lesser<Index>(c, count - 1) * length;
          chains[c] = chained(chains[c], conjugate_if(problem.conjugate_a, problem.a(i, term)),
                              conjugate_if(problem.conjugate_b, problem.b(term, j)));
        }
      }
      VIEWKIT_IN_REGISTERS
      for (int c = 0; c < together; ++c) {
        if (c < count) total = ordered_sum(total, chains[c]);
      }
      first += count * terms;
    }
    problem.finish_in_order(problem.c(i, j), total);
  }
}

}  // namespace viewkit::detail::cpu
