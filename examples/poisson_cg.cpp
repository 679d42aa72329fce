// Solves Poisson's equation on a square grid by conjugate gradients. The residuals and the solution
// have the same bits on every backend, thread count and number of MPI ranks.
//
//   [mpiexec -n RANKS] poisson_cg [POINTS_PER_SIDE [SOLUTION.npy]]
#include <cmath>

#include "slab.hpp"

double dot(const Vector& x, const Vector& y) {
  return VIEWKIT_OVER_RANKS(dot, x, y, viewkit::Summation::reproducible);
}

/// The five-point Laplacian, with zeros beyond the boundary. Its only product is exact, so it makes
/// no difference whether a compiler fuses it.
struct Stencil {
  Vector out;
  Vector padded;
  int n;

  KOKKOS_FUNCTION void operator()(int i) const {
    const double left = i % n > 0 ? padded(n + i - 1) : 0;
    const double right = i % n < n - 1 ? padded(n + i + 1) : 0;
    out(i) = 4 * padded(n + i) - ((left + right) + (padded(i) + padded(i + 2 * n)));
  }
};

/// Solves for a random right-hand side, until the residual has fallen by a factor of 10^10.
Vector solve(const Slab& slab) {
  const int size = slab.size();
  Vector u("u", size);
  const Vector r("r", size);
  const Vector q("q", size);
  const Vector padded("p", size + 2 * slab.n);
  const Vector p(padded.data() + slab.n, size);
  viewkit::fill(r, viewkit::uniform(-1, 1, /*seed=*/1), slab.begin());
  viewkit::copy(p, r);

  double square = dot(r, r);
  const double goal = 1e-20 * square;
  for (int iteration = 1; square > goal; ++iteration) {
    exchange_halos(slab, padded);
    Kokkos::parallel_for("stencil", size, Stencil{q, padded, slab.n});
    const double step = square / dot(p, q);
    viewkit::axpby(step, p, 1, u);
    viewkit::axpby(-step, q, 1, r);
    const double previous = square;
    square = dot(r, r);
    viewkit::axpby(1, r, square / previous, p);
    if (slab.rank == 0) std::printf("iteration %d residual %.16e\n", iteration, std::sqrt(square));
  }
  return u;
}

int main(int argc, char** argv) { return run_solver(argc, argv, "poisson.npy", solve); }
