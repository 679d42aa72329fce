// Heat conduction in a 3D channel, by alternating directions. Each step is implicit along one axis
// after the other, and solves along the lines of the field where it lies.
//
// Every call is reproducible, so the final field has one hash on every CPU and GPU.
#include <cstdint>
#include <cstring>
#include <iostream>

#include <viewkit/viewkit.hpp>

using Field = Kokkos::View<double***>;
using viewkit::along, viewkit::Ends;
constexpr auto reproducible = viewkit::Arithmetic::reproducible;

constexpr int nx = 48, ny = 32, nz = 40, steps = 20;
constexpr std::uint64_t expected_hash = 0x6a4a70ba65a9826f;

/// I + A / 2, where -A is the conduction between insulated walls along axis 1 or 2.
struct Walled {
  int axis;
  Field lower{"lower", nx, ny, nz}, diagonal{"diagonal", nx, ny, nz}, upper{"upper", nx, ny, nz};
  Kokkos::View<int**> status = Kokkos::View<int**>("status", nx, axis == 1 ? nz : ny);

  /// Sums, and products with powers of two, round alike whatever a compiler fuses.
  void assemble(const Field& conductivity) const {
    Kokkos::parallel_for(
        Kokkos::MDRangePolicy<Kokkos::Rank<3>>({0, 0, 0}, {nx, ny, nz}),
        KOKKOS_CLASS_LAMBDA(int i, int j, int k) {
          const auto face = [&](int side) {
            const int far_j = axis == 1 ? j + side : j, far_k = axis == 2 ? k + side : k;
            if (far_j < 0 || far_j == ny || far_k < 0 || far_k == nz) return 0.0;
            return (conductivity(i, j, k) + conductivity(i, far_j, far_k)) / 4;
          };
          lower(i, j, k) = -face(-1);
          upper(i, j, k) = -face(1);
          diagonal(i, j, k) = 1 + (face(-1) + face(1));
        });
  }

  void solve(const Field& u) const {
    viewkit::tridiagonal_solve(lower, diagonal, upper, u, along(axis), status, Ends::open,
                               reproducible);
  }
};

/// The same along the channel, which is periodic and uniform: five bands give fourth order.
viewkit::BandLu<double> factor_along_channel() {
  const double stencil[] = {1.0 / 32, -16.0 / 32, 1 + 30.0 / 32, -16.0 / 32, 1.0 / 32};
  const Kokkos::View<double* [5]> bands("bands", nx);
  for (int d = 0; d < 5; ++d) viewkit::fill(Kokkos::subview(bands, Kokkos::ALL, d), stencil[d]);
  return viewkit::band_lu(bands, 2, Ends::periodic);
}

/// FNV-1a of the bits, in row-major order.
std::uint64_t hash_of(const Field& field) {
  const auto u = viewkit::to_host(field);
  std::uint64_t hash = 0xcbf29ce484222325;
  for (int e = 0; e < nx * ny * nz; ++e) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &u(e / (ny * nz), e / nz % ny, e % nz), sizeof bits);
    for (int shift = 0; shift < 64; shift += 8)
      hash = (hash ^ (bits >> shift & 255)) * 0x100000001b3;
  }
  return hash;
}

bool run() {
  const Field u("temperature", nx, ny, nz), middle("middle of a step", nx, ny, nz);
  const Field conductivity("conductivity", nx, ny, nz);
  viewkit::fill(conductivity, viewkit::uniform(0.25, 1.25, 1));
  viewkit::fill(Kokkos::subview(u, std::pair(4, 12), std::pair(0, 8), std::pair(16, 24)), 100);
  const double heat = viewkit::sum(u);

  const auto channel = factor_along_channel();
  const Walled across{1}, upward{2};
  across.assemble(conductivity);
  upward.assemble(conductivity);

  for (int step = 0; step < 3 * steps; ++step) {
    // Crank-Nicolson along one axis: u becomes 2 (I + A / 2)^-1 u - u.
    viewkit::copy(middle, u);
    if (step % 3 == 0) viewkit::band_solve(channel, middle, along(0), reproducible);
    if (step % 3 == 1) across.solve(middle);
    if (step % 3 == 2) upward.solve(middle);
    viewkit::axpby(2, middle, -1, u);
  }

  const double lost = 1 - viewkit::sum(u) / heat;
  const std::uint64_t hash = hash_of(u);
  std::cout << "hottest " << viewkit::minmax(u).max << ", part of the heat lost " << lost
            << ", hash " << std::hex << hash << '\n';
  return std::abs(lost) < 1e-12 && hash == expected_hash;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return run() ? 0 : 1;
}
