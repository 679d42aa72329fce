// How a GPU's threads share out a whole reduction, checked without one.
#include <random>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <viewkit/detail/reduce/flat.hpp>

namespace viewkit::detail::reduce {
namespace {

/// Counts how often each element is read.
struct VisitsJob {
  using Value = int*;

  Index run_count, run_length;

  KOKKOS_FUNCTION Index runs() const { return run_count; }
  KOKKOS_FUNCTION void add_share(int* visits, Index run, Index lane, Index lanes) const {
    for (Index i = lane; i < run_length; i += lanes) ++visits[run * run_length + i];
  }
};

struct Thread {
  int number;

  KOKKOS_FUNCTION int league_rank() const { return number / flat_team_threads; }
  KOKKOS_FUNCTION int team_rank() const { return number % flat_team_threads; }
};

TEST_CASE("the threads of a whole reduction read each element once, along runs or across them") {
  std::mt19937 random(1);
  const auto up_to = [&](Index most) { return 1 + static_cast<Index>(random()) % most; };
  for (int draw = 0; draw < 200; ++draw) {
    const VisitsJob job{up_to(draw % 4 == 0 ? 2 : 40), up_to(300)};
    const FlatTeams<VisitsJob> kernel{
        {job}, up_to(job.run_length), up_to(job.run_count), draw % 3 == 0};
    CAPTURE(job.run_count, job.run_length, kernel.lanes, kernel.groups, kernel.is_across);
    std::vector<int> visits(job.run_count * job.run_length);
    int* counts = visits.data();
    for (int number = 0; number < kernel.teams().count * flat_team_threads; ++number)
      kernel(Thread{number}, counts);
    CHECK(visits == std::vector<int>(visits.size(), 1));
  }
}

}  // namespace
}  // namespace viewkit::detail::reduce
