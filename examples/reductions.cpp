// dot, batched_dot, segmented_dot, sum and minmax, from the host and inside a kernel.
#include <iostream>

#include <viewkit/dot.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/minmax.hpp>
#include <viewkit/print.hpp>

/// Each team finds the squared length of a row, divided by its largest element.
struct RowRatios {
  Kokkos::View<double**> a;
  Kokkos::View<double*> out;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& team) const {
    const auto row = Kokkos::subview(a, team.league_rank(), Kokkos::ALL);
    const double ratio = viewkit::team::dot(team, row, row) / viewkit::team::minmax(team, row).max;
    Kokkos::single(Kokkos::PerTeam(team), [&] { out(team.league_rank()) = ratio; });
  }
};

struct NearerToFive {
  KOKKOS_FUNCTION bool operator()(double a, double b) const { return fabs(a - 5) < fabs(b - 5); }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::View<double*> x("x", 12);
  const Kokkos::View<double**> a("a", 3, 4);
  const Kokkos::View<double*> out("out", 3);
  viewkit::fill(x, viewkit::iota(1));
  viewkit::fill(a, viewkit::iota(1));

  std::cout << "dot " << viewkit::dot(x, x) << ", sum " << viewkit::sum(a) << '\n';  // 650, 78

  viewkit::batched_dot(a, a, out);
  viewkit::print(std::cout, out);  // 30, 174, 446

  const Kokkos::View<int*> offsets("offsets", 4);
  viewkit::fill(offsets, viewkit::iota(2));
  viewkit::check_offsets(offsets, x.size());
  viewkit::segmented_dot(x, x, offsets, out);
  viewkit::print(std::cout, out);  // 9, 16, 25

  const auto extremes = viewkit::minmax(a, viewkit::NanPolicy::skip);
  std::cout << "max " << extremes.max << " at " << extremes.max_index << '\n';      // 12 at 11
  std::cout << "5 is at " << viewkit::minmax(a, NearerToFive()).min_index << '\n';  // 4

  Kokkos::parallel_for("row ratios", Kokkos::TeamPolicy<>(3, Kokkos::AUTO), RowRatios{a, out});
  viewkit::print(std::cout, out);  // 7.5, 21.75, 37.1666...
}
