// Fills, prints and compares Views of a user's struct.
#include <iostream>

#include <viewkit/compare.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/print.hpp>

struct Particle {
  float position[3];
  int charge;
};

template <>
struct viewkit::Members<Particle> : viewkit::MemberList<&Particle::position, &Particle::charge> {};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto generator = viewkit::uniform(-4, 4, /*seed=*/1);
  const Kokkos::View<Particle*> all("all", 1000);
  viewkit::fill(all, generator);

  // What the MPI rank that owns particles 500 and 501 would do.
  const Kokkos::View<Particle*> part("part", 2);
  viewkit::fill(part, generator, /*offset=*/500);
  viewkit::print(std::cout, part);
  viewkit::require_close(part, Kokkos::subview(all, std::pair(500, 502)));
}
