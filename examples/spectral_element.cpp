// Checks and times the operator of stiffness.hpp on a field whose energy is known.
#include <cmath>
#include <iostream>

#include <viewkit/viewkit.hpp>

#include "stiffness.hpp"

constexpr int p = 5;  // Gauss-Lobatto points on [-1, 1], and their weights.
const double points[p] = {-1, -std::sqrt(3.0 / 7), 0, std::sqrt(3.0 / 7), 1};
const double weights[p] = {9.0 / 90, 49.0 / 90, 64.0 / 90, 49.0 / 90, 9.0 / 90};

/// The slope at point a of the polynomial that is 1 at point i and 0 at the others.
double slope(int a, int i) {
  double sum = 0, product = 1;
  for (int j = 0; j < p; ++j) {
    if (j != a) sum += 1 / (points[a] - points[j]);
    if (j != a && j != i) product *= (points[a] - points[j]) / (points[i] - points[j]);
  }
  return a == i ? sum : product / (points[i] - points[a]);
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int elements = 2000;
  using Field = Stiffness<p>::Field<>;
  const Field w("W", elements), u("u", elements), ku("K u", elements);
  Stiffness<p> stiffness{{}, w, u, ku};

  const auto host_w = Kokkos::create_mirror_view(w), host_u = Kokkos::create_mirror_view(u);
  for (int i = 0; i < p * p; ++i) stiffness.d[i / p][i % p] = slope(i / p, i % p);
  for (int i = 0; i < elements * p * p * p; ++i) {
    const int e = i / (p * p * p), x = i / (p * p) % p, y = i / p % p, z = i % p;
    host_w(e, x, y, z) = weights[x] * weights[y] * weights[z];
    host_u(e, x, y, z) = points[x] * points[x] * points[y] + points[z];
  }
  Kokkos::deep_copy(w, host_w);
  Kokkos::deep_copy(u, host_u);

  const auto speed = viewkit::measure([&] { stiffness.apply(); });

  // For u = x^2 y + z, u K u is the integral of |grad u|^2 = 4 x^2 y^2 + x^4 + 1 over each cube.
  const double energy = viewkit::dot(u, ku) / elements, exact = 32.0 / 9 + 8.0 / 5 + 8;
  std::cout << "energy " << energy << ", exactly " << exact << "\n" << speed << '\n';
  return std::abs(energy - exact) < 1e-12 * exact ? 0 : 1;
}
