// The stiffness operator of spectral elements, as products along the three axes of each element:
//
//     K u = sum over the axes of D^T (W (D u)),
//
// where D differentiates at the p points of one side and W holds the weights of the quadrature.
// One kernel does all of it in scratch memory, so u and W are read once and K u is written once.
#pragma once

#include <algorithm>

#include <viewkit/viewkit.hpp>

template <int p>
struct Stiffness {
  /// The element, and a point's place along x, y and z.
  template <class... Space>
  using Field = Kokkos::View<double* [p][p][p], Kokkos::LayoutRight, Space...>;
  using Scratch = Field<Kokkos::DefaultExecutionSpace::scratch_memory_space>;
  using Policy = Kokkos::TeamPolicy<>;

  /// A GPU's thread takes a line of p points, so a team needs several small elements.
  static constexpr int per_team = std::max(1, 128 / (p * p));

  double d[p][p];
  Field<> w, u, ku;

  void apply() const {
    const int teams = (u.extent_int(0) + per_team - 1) / per_team;
    const int threads = viewkit::is_host_accessible<Field<>> ? 1 : per_team * p * p;
    const auto bytes = Kokkos::PerTeam(4 * Scratch::shmem_size(per_team));
    Kokkos::parallel_for("stiffness", Policy(teams, threads).set_scratch_size(0, bytes), *this);
  }

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& member) const {
    using viewkit::along, viewkit::transposed;
    namespace team = viewkit::team;
    const int first = member.league_rank() * per_team, left = u.extent_int(0) - first;
    const int count = left < per_team ? left : per_team;
    const auto& scratch = member.team_scratch(0);
    const Scratch values(scratch, count), weights(scratch, count), flux(scratch, count),
        sum(scratch, count);

    const auto add_axis = [&](int axis, double beta) {
      team::apply_matrix(member, 1, d, values, along(axis), 0, flux);
      Kokkos::parallel_for(Kokkos::TeamThreadRange(member, count * p * p * p),
                           [&](int i) { flux.data()[i] *= weights.data()[i]; });
      member.team_barrier();
      team::apply_matrix(member, 1, transposed(d), flux, along(axis), beta, sum);
    };
    team::copy(member, values, Field<>(&u(first, 0, 0, 0), count));
    team::copy(member, weights, Field<>(&w(first, 0, 0, 0), count));
    add_axis(1, 0);
    add_axis(2, 1);
    add_axis(3, 1);
    team::copy(member, Field<>(&ku(first, 0, 0, 0), count), sum);
  }
};
