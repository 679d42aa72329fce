// A team of Kokkos as a crew.
#pragma once

#include <viewkit/detail/backend/intrinsics.hpp>
#include <viewkit/detail/backend/warp.hpp>
#include <viewkit/detail/core/crew.hpp>
#include <viewkit/detail/kokkos/team.hpp>

namespace viewkit::detail {

template <class Member>
struct WholeTeam {
  static constexpr bool is_solo = false;

  const Member& team;

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return team.team_size() * vector_length(); }
  KOKKOS_FORCEINLINE_FUNCTION int rank() const { return thread_in_block(); }
  KOKKOS_FORCEINLINE_FUNCTION int span() const { return lesser(size() & -size(), +warp_lanes); }
  KOKKOS_FORCEINLINE_FUNCTION void sync() const { team.team_barrier(); }

  template <class Integer, class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(Integer count, const Body& body) const {
    for_each_in(over_team(team, count), body);
  }
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void once(const Body& body) const {
    once_per_team(team, body);
  }
  template <class Value, class Integer, class Body, class Rule = MemberJoin>
  KOKKOS_FORCEINLINE_FUNCTION Value reduce(Integer count, const Body& body,
                                           const Rule& rule = {}) const {
    const auto value = reduce_over<Value>(over_team(team, count), body, rule);
    sync();  // Also because in Kokkos 3 the next reduction could overwrite one still being read.
    return value;
  }
  template <class Value, class Body>
  KOKKOS_FORCEINLINE_FUNCTION Value reduce_in_thread(int count, const Body& body) const {
    return reduce_over<Value>(over_lanes(team, count), body);
  }
};

template <class Member>
KOKKOS_FORCEINLINE_FUNCTION WholeTeam<Member> whole_team(const Member& team) {
  return {team};
}

}  // namespace viewkit::detail
