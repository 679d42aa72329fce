// The kernel for problems that lie between each other's entries, as in LayoutLeft. Each has a lane.
#pragma once

#include "cpu/arch/prefetch.hpp"
#include "cpu/gemm/kernels.hpp"
#include "cpu/gemm/simd.hpp"

namespace viewkit::detail::cpu {

/// A tile of `side` x `side` sums, for a vector of problems.
template <class Simd, int side>
struct LaneTile {
  using Real = typename Simd::Real;
  using Pack = typename Simd::Pack;

  Pack sums[side * side] = {};

  /// The e-th row has the factor a_of(e), and the e-th column b_of(e).
  template <class AOf, class BOf>
  VIEWKIT_INLINE void add_term(const AOf& a_of, const BOf& b_of) {
    Pack a[side], b[side];
    VIEWKIT_IN_REGISTERS
    for (int e = 0; e < side; ++e) a[e] = a_of(e), b[e] = b_of(e);
    VIEWKIT_IN_REGISTERS
    for (int e = 0; e < side * side; ++e)
      sums[e] = Simd::multiply_add(a[e / side], b[e % side], sums[e]);
  }

  /// Adds the terms from `begin` to `end` of the tile at (i, j). `load` gets the first problem's
  /// elements. Past an edge, the last row or column stands in.
  template <class Load>
  VIEWKIT_INLINE void add_terms(const GemmProblem<Real>& first, Index i, Index j, Index begin,
                                Index end, const Load& load) {
    for (Index p = begin; p < end; ++p) {
      add_term(
          [&](int e) VIEWKIT_INLINED { return load(&first.a(lesser(i + e, first.m() - 1), p)); },
          [&](int e) VIEWKIT_INLINED { return load(&first.b(p, lesser(j + e, first.n() - 1))); });
    }
  }

  VIEWKIT_INLINE void add(const LaneTile& other) {
    VIEWKIT_IN_REGISTERS
    for (int e = 0; e < side * side; ++e) sums[e] += other.sums[e];
  }

  /// Updates C from (i, j) on in `lanes` problems, and asks for what lies `ahead` bytes further.
  VIEWKIT_INLINE void finish(const GemmProblem<Real>& first, Index i, Index j, Index problem,
                             int lanes, Index ahead) const {
    VIEWKIT_IN_REGISTERS
    for (int e = 0; e < side * side; ++e) {
      if (i + e / side >= first.m() || j + e % side >= first.n()) continue;
      Real* const c = &first.c(i + e / side, j + e % side) + problem;
      prefetch_to_level_2(c, ahead);
      Pack sum = Simd::broadcast(first.alpha) * sums[e];
      if (first.reads_c())
        sum = Simd::multiply_add(Simd::broadcast(first.beta), Simd::load(c, lanes), sum);
      Simd::store(c, with_one_nan<Simd>(sum), lanes);
    }
  }
};

/// Calls visit(side) with that of the best tile that the registers allow.
template <class Simd, class Real, class Visit>
VIEWKIT_INLINE void with_lane_tile(const GemmProblem<Real>& problem, const Visit& visit) {
  if constexpr (sizeof(typename Simd::Pack) == 64) {
    if (lesser(problem.m(), problem.n()) > 3) return visit(std::integral_constant<int, 4>());
  }
  visit(std::integral_constant<int, 3>());
}

/// Up to one group of terms, it keeps the reproducible order.
template <class Simd, int side, class Real>
void multiply_interleaved_tiles(const GemmProblem<Real>& given, Index count) {
  constexpr Index chain = chain_terms<Real>;
  const GemmProblem<Real> first = given;  // A vector store could alias the caller's.
  // Each entry is a stream of its own, and there are more than the hardware can follow.
  constexpr Index ahead = 4 * cache_line;
  const auto multiply = [&](Index i, Index j, Index problem, int lanes) VIEWKIT_INLINED {
    const auto load = [&](const Real* entry) VIEWKIT_INLINED {
      prefetch_to_level_2(entry + problem, ahead);
      return Simd::load(entry + problem, lanes);
    };
    LaneTile<Simd, side> totals;
    for (Index begin = 0; begin < first.k(); begin += chain) {
      LaneTile<Simd, side> chains;
      chains.add_terms(first, i, j, begin, lesser(begin + chain, first.k()), load);
      totals.add(chains);
    }
    totals.finish(first, i, j, problem, lanes, ahead);
  };
  // One vector of problems is finished at a time, so that its tiles share lines in the cache.
  for (Index problem = 0; problem < count; problem += Simd::lanes) {
    for (Index i = 0; i < first.m(); i += side) {
      for (Index j = 0; j < first.n(); j += side)
        multiply(i, j, problem, static_cast<int>(lesser<Index>(Simd::lanes, count - problem)));
    }
  }
}

/// Fast for problems with few entries.
template <class Simd, class Real = typename Simd::Real>
void multiply_interleaved(const GemmProblem<Real>& first, Index count) {
  with_lane_tile<Simd>(first, [&](auto side) {
    multiply_interleaved_tiles<Simd, decltype(side)::value>(first, count);
  });
}

}  // namespace viewkit::detail::cpu
