// The stiffness operator of spectral elements, as products along the three axes of each element:
//
//     K u = sum over the axes of D^T (W (D u)),
//
// where D differentiates at the points of one side and W holds the weights of the quadrature.
#include <cmath>
#include <iostream>

#include <viewkit/viewkit.hpp>

constexpr int p = 5;  // Gauss-Lobatto points on [-1, 1], and their weights.
const double points[p] = {-1, -std::sqrt(3.0 / 7), 0, std::sqrt(3.0 / 7), 1};
const double weights[p] = {9.0 / 90, 49.0 / 90, 64.0 / 90, 49.0 / 90, 9.0 / 90};

using Field = Kokkos::View<double****>;  // The element, and a point's place along x, y and z.
using Matrix = Kokkos::View<double**>;

/// The slope at point a of the polynomial that is 1 at point i and 0 at the others.
double slope(int a, int i) {
  double sum = 0, product = 1;
  for (int j = 0; j < p; ++j) {
    if (j != a) sum += 1 / (points[a] - points[j]);
    if (j != a && j != i) product *= (points[a] - points[j]) / (points[i] - points[j]);
  }
  return a == i ? sum : product / (points[i] - points[a]);
}

void apply_stiffness(const Matrix& d, const Field& w, const Field& u, const Field& flux,
                     const Field& ku) {
  const auto size = static_cast<std::int64_t>(u.size());
  for (int axis = 1; axis <= 3; ++axis) {
    viewkit::apply_matrix(1, d, u, viewkit::along(axis), 0, flux);
    Kokkos::parallel_for(
        "weigh", size, KOKKOS_LAMBDA(std::int64_t i) { flux.data()[i] *= w.data()[i]; });
    viewkit::apply_matrix(1, viewkit::transposed(d), flux, viewkit::along(axis), axis == 1 ? 0 : 1,
                          ku);
  }
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int elements = 2000;
  const Matrix d("D", p, p);
  const Field w("W", elements, p, p, p), u("u", elements, p, p, p);
  const Field flux("flux", elements, p, p, p), ku("K u", elements, p, p, p);

  const auto host_d = Kokkos::create_mirror_view(d);
  const auto host_w = Kokkos::create_mirror_view(w), host_u = Kokkos::create_mirror_view(u);
  for (int i = 0; i < p * p; ++i) host_d(i / p, i % p) = slope(i / p, i % p);
  for (int i = 0; i < elements * p * p * p; ++i) {
    const int e = i / (p * p * p), x = i / (p * p) % p, y = i / p % p, z = i % p;
    host_w(e, x, y, z) = weights[x] * weights[y] * weights[z];
    host_u(e, x, y, z) = points[x] * points[x] * points[y] + points[z];
  }
  Kokkos::deep_copy(d, host_d);
  Kokkos::deep_copy(w, host_w);
  Kokkos::deep_copy(u, host_u);

  const auto speed = viewkit::measure([&] { apply_stiffness(d, w, u, flux, ku); });

  // For u = x^2 y + z, u K u is the integral of |grad u|^2 = 4 x^2 y^2 + x^4 + 1 over each cube.
  const double energy = viewkit::dot(u, ku) / elements, exact = 32.0 / 9 + 8.0 / 5 + 8;
  std::cout << "energy " << energy << ", exactly " << exact << "\n" << speed << '\n';
  return std::abs(energy - exact) < 1e-12 * exact ? 0 : 1;
}
