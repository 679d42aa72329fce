// Many small products: in one call, and from inside a kernel.
#include <viewkit/viewkit.hpp>

using Stack = Kokkos::View<double***>;

struct Multiply {
  Stack as, bs, cs;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& team) const {
    const auto mine = [&](const Stack& stack) {
      return Kokkos::subview(stack, team.league_rank(), Kokkos::ALL, Kokkos::ALL);
    };
    viewkit::team::gemm(team, 1, mine(as), mine(bs), 0, mine(cs));
  }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int count = 1000;
  const Stack as("as", count, 8, 5), bs("bs", count, 5, 8);
  const Stack in_one_call("in one call", count, 8, 8), by_teams("by teams", count, 8, 8);
  viewkit::fill(as, viewkit::random_sign(1));
  viewkit::fill(bs, viewkit::iota());

  viewkit::batched_gemm(1, as, bs, 0, in_one_call);
  Kokkos::parallel_for("multiply", Kokkos::TeamPolicy<>(count, Kokkos::AUTO),
                       Multiply{as, bs, by_teams});
  viewkit::require_close(by_teams, in_one_call);
}
