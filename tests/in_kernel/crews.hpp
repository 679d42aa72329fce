// Runs the same test on one thread and on a team.
#pragma once

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>

#include <viewkit/viewkit.hpp>

namespace viewkit::test {

using Member = Kokkos::TeamPolicy<>::member_type;

/// Makes the serial:: or the team:: form of a call.
#define VIEWKIT_BY_CREW(function, ...) \
  (by_team ? team::function(member, __VA_ARGS__) : serial::function(__VA_ARGS__))

/// Calls kernel(member, by_team) with one thread, or with a team that has several if it can.
template <class Kernel>
void run_crew(bool by_team, const Kernel& kernel) {
  constexpr bool on_host = detail::runs_on_host<Kokkos::DefaultExecutionSpace>;
  const int threads = on_host ? std::min(2, int{Kokkos::DefaultExecutionSpace().concurrency()}) : 8;
  Kokkos::parallel_for(
      Kokkos::TeamPolicy<>(1, by_team ? threads : 1, by_team && !on_host ? 4 : 1),
      KOKKOS_LAMBDA(const Member& member) { kernel(member, by_team); });
  Kokkos::fence();
}

template <class Actual, class Expected>
bool are_equal(const Actual& actual, const Expected& expected) {
  const Comparison comparison = compare(actual, expected, Tolerance::exact());
  UNSCOPED_INFO(comparison);
  return comparison.ok();
}

}  // namespace viewkit::test
