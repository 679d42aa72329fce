// The operator of examples/stiffness.hpp against a copy of as many bytes, and against the same
// operator made of calls from the host.
#include "../examples/stiffness.hpp"

#include "products.hpp"

namespace viewkit::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

void weigh(double* flux, const double* weights, Index count) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec, Index>(0, count),
      KOKKOS_LAMBDA(Index i) { flux[i] *= weights[i]; });
}

template <int p>
void run_case(Bench& bench) {
  const Index elements = (detail::runs_on_host<Exec> ? 1 << 21 : 1 << 25) / (p * p * p) + 1;
  const double bytes = 3.0 * sizeof(double) * static_cast<double>(elements) * p * p * p;
  const Case subject{group_name<Exec, double>("spectral element"), std::to_string(p), Unit::bytes,
                     bytes};
  if (!bench.wants(subject)) return;

  using Field = typename Stiffness<p>::template Field<>;
  const Field w("W", elements), u("u", elements), ku("K u", elements), other("other", elements);
  const Kokkos::View<double[p][p], Kokkos::LayoutRight> d("D");
  fill(w, 1);
  fill(u, uniform(-1.0, 1.0, 1));
  fill(d, uniform(-1.0, 1.0, 2));
  Stiffness<p> stiffness{{}, w, u, ku};
  std::copy_n(to_host(d).data(), p * p, &stiffness.d[0][0]);

  const auto error = [&] {  // With weights of 1, u K u is the squared norm of the gradient.
    double energy = 0;
    for (int axis = 1; axis <= 3; ++axis) {
      apply_matrix(1, d, u, along(axis), 0, other);
      energy += dot(other, other);
    }
    return std::abs(dot(u, ku) / energy - 1);
  };
  const auto from_the_host = [&] {
    for (int axis = 1; axis <= 3; ++axis) {
      apply_matrix(1, d, u, along(axis), 0, other);
      weigh(other.data(), w.data(), elements * p * p * p);
      apply_matrix(1, transposed(d), other, along(axis), axis == 1 ? 0 : 1, ku);
    }
  };
  bench.race(Exec(), subject,
             {{"viewkit", [&] { stiffness.apply(); }, error},
              {"copy", [&] { Kokkos::deep_copy(Exec(), other, u); }, {}, bytes * 2 / 3},
              {"calls from the host", from_the_host, error}});
}

template <int... p>
void run_cases(Bench& bench) {
  (run_case<p>(bench), ...);
}

const Suite suite("spectral_element", run_cases<4, 5, 6, 7, 8, 9, 10>);

}  // namespace
}  // namespace viewkit::bench
