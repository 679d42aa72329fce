// Reductions inside a user's kernel, by one thread or by a team.
#pragma once

#include <viewkit/detail/kokkos/team.hpp>
#include <viewkit/detail/kokkos/views.hpp>
#include <viewkit/detail/reduce/sums.hpp>

namespace viewkit::detail::reduce {

struct OneThread {
  template <class Value, class Body, class Rule = MemberJoin>
  KOKKOS_FORCEINLINE_FUNCTION Value reduce(Index count, const Body& body, const Rule& = {}) const {
    Value value;
    for (Index i = 0; i < count; ++i) body(i, value);
    return value;
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(Index count, const Body& body) const {
    for (Index i = 0; i < count; ++i) body(i);
  }
};

template <class Member>
struct WholeTeam {
  const Member& team;

  template <class Value, class Body, class Rule = MemberJoin>
  KOKKOS_FORCEINLINE_FUNCTION Value reduce(Index count, const Body& body,
                                           const Rule& rule = {}) const {
    const auto value = reduce_over<Value>(Kokkos::TeamVectorRange(team, count), body, rule);
    team.team_barrier();  // In Kokkos 3 the next reduction could overwrite one still being read.
    return value;
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(Index count, const Body& body) const {
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, count), body);
    team.team_barrier();
  }
};

template <class Sum, class Threads, class X, class Y>
KOKKOS_INLINE_FUNCTION auto nested_dot_with(const Threads& threads, const X& x, const Y& y) {
  using T = CommonOf<X, Y>;
  const auto xs = strided_of<const KernelElementOf<X>>(x);
  const auto ys = strided_of<const KernelElementOf<Y>>(y);
  return value_of<ResultOf<T>>(threads.template reduce<Sum>(
      lesser(xs.shape.size(), ys.shape.size()),
      [&](Index i, Sum& sum) { add_one(sum, mixed_term<Sum, KernelType<T>>(xs[i], ys[i])); }));
}

template <class Threads, class X, class Y>
KOKKOS_FORCEINLINE_FUNCTION auto nested_dot(const Threads& threads, const X& x, const Y& y,
                                            Summation summation) {
  using T = CommonOf<X, Y>;
  return summation == Summation::fast ? nested_dot_with<FastSumOf<T>>(threads, x, y)
                                      : nested_dot_with<ReproducibleSumOf<T>>(threads, x, y);
}

}  // namespace viewkit::detail::reduce
