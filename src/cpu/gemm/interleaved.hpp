// The kernel for problems that lie between each other's entries, as in LayoutLeft.
#pragma once

#include "cpu/arch/prefetch.hpp"
#include "cpu/gemm/kernels.hpp"
#include "cpu/gemm/simd.hpp"

namespace viewkit::detail::cpu {

/// A lane for each problem, and a tile of `side` x `side` entries of each at a time. Up to one
/// group of terms, it keeps the reproducible order.
template <class Simd, int side, class Real>
void multiply_interleaved_tiles(const GemmProblem<Real>& given, Index count) {
  using Pack = typename Simd::Pack;
  constexpr Index chain = chain_terms<Real>;
  const GemmProblem<Real> first = given;  // A vector store could alias the caller's.
  // Each entry is a stream of its own, and there are more than the hardware can follow.
  const auto streamed = [](auto* entry) VIEWKIT_INLINED {
    prefetch_to_level_2(entry, 4 * cache_line);
    return entry;
  };
  const auto multiply = [&](Index i, Index j, Index problem, int lanes) VIEWKIT_INLINED {
    Pack sums[side * side] = {};
    for (Index begin = 0; begin < first.k(); begin += chain) {
      Pack chains[side * side] = {};
      for (Index p = begin; p < lesser(begin + chain, first.k()); ++p) {
        Pack a[side], b[side];
        VIEWKIT_IN_REGISTERS
        for (int e = 0; e < side; ++e) {  // Past an edge, the last row or column stands in.
          a[e] = Simd::load(streamed(&first.a(lesser(i + e, first.m() - 1), p) + problem), lanes);
          b[e] = Simd::load(streamed(&first.b(p, lesser(j + e, first.n() - 1)) + problem), lanes);
        }
        VIEWKIT_IN_REGISTERS
        for (int e = 0; e < side * side; ++e)
          chains[e] = Simd::multiply_add(a[e / side], b[e % side], chains[e]);
      }
      VIEWKIT_IN_REGISTERS
      for (int e = 0; e < side * side; ++e) sums[e] += chains[e];
    }
    VIEWKIT_IN_REGISTERS
    for (int e = 0; e < side * side; ++e) {
      if (i + e / side >= first.m() || j + e % side >= first.n()) continue;
      Real* const c = streamed(&first.c(i + e / side, j + e % side) + problem);
      Pack sum = Simd::broadcast(first.alpha) * sums[e];
      if (first.reads_c())
        sum = Simd::multiply_add(Simd::broadcast(first.beta), Simd::load(c, lanes), sum);
      Simd::store(c, with_one_nan<Simd>(sum), lanes);
    }
  };
  // One vector of problems is finished at a time, so that its tiles share lines in the cache. Thin
  // problems share few, and where they have many entries, each should get more out of its page.
  const Index entries = (first.m() + first.n()) * first.k();
  const bool are_thin = lesser(first.m(), first.n()) < 2 * side && entries > 1024;
  const Index together = (are_thin ? 8 : 1) * Simd::lanes;
  for (Index begin = 0; begin < count; begin += together) {
    const Index end = lesser(begin + together, count);
    for (Index i = 0; i < first.m(); i += side) {
      for (Index j = 0; j < first.n(); j += side) {
        for (Index problem = begin; problem < end; problem += Simd::lanes)
          multiply(i, j, problem, static_cast<int>(lesser<Index>(Simd::lanes, end - problem)));
      }
    }
  }
}

template <class Simd, class Real = typename Simd::Real>
void multiply_interleaved(const GemmProblem<Real>& first, Index count) {
  if constexpr (sizeof(typename Simd::Pack) == 64) {  // As the registers allow.
    if (lesser(first.m(), first.n()) > 3) return multiply_interleaved_tiles<Simd, 4>(first, count);
  }
  multiply_interleaved_tiles<Simd, 3>(first, count);
}

}  // namespace viewkit::detail::cpu
