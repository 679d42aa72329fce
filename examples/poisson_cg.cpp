// Solves Poisson's equation on a square grid by conjugate gradients. The residuals and the solution
// have the same bits on every backend, thread count and number of MPI ranks.
//
//   [mpiexec -n RANKS] poisson_cg [POINTS_PER_SIDE [SOLUTION.npy]]
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <viewkit/dot.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/mirror.hpp>
#include <viewkit/npy.hpp>

#ifdef VIEWKIT_EXAMPLE_USES_MPI
#include <viewkit/mpi.hpp>
#endif

using Vector = Kokkos::View<double*>;
using Grid = Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace>;

/// One rank's rows of the n x n grid. Ranks beyond the n-th have none.
struct Slab {
  int n;
  int rank;
  int ranks;

  int first_row(int of_rank) const { return of_rank * (n / ranks) + std::min(of_rank, n % ranks); }
  int begin() const { return first_row(rank) * n; }
  int size() const { return first_row(rank + 1) * n - begin(); }
};

#ifdef VIEWKIT_EXAMPLE_USES_MPI

struct World {
  int rank = 0;
  int ranks = 1;

  World(int& argc, char**& argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  }
  ~World() { MPI_Finalize(); }
};

double dot(const Vector& x, const Vector& y) {
  return viewkit::mpi::dot(MPI_COMM_WORLD, x, y, viewkit::Summation::reproducible);
}

/// Fetches the neighbours' rows into the first and last row of `padded`, by way of the host.
void exchange_halos(const Slab& slab, const Vector& padded) {
  if (slab.size() == 0 || slab.size() == slab.n * slab.n) return;
  const int above = slab.rank > 0 ? slab.rank - 1 : MPI_PROC_NULL;
  const int below = slab.first_row(slab.rank + 1) < slab.n ? slab.rank + 1 : MPI_PROC_NULL;
  const Kokkos::View<double*, Kokkos::HostSpace> row("row", slab.n);
  const auto shift = [&](int from_offset, int to_rank, int from_rank, int to_offset) {
    Kokkos::deep_copy(row, Vector(padded.data() + from_offset, slab.n));
    MPI_Sendrecv_replace(row.data(), slab.n, MPI_DOUBLE, to_rank, 0, from_rank, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    if (from_rank != MPI_PROC_NULL)
      Kokkos::deep_copy(Vector(padded.data() + to_offset, slab.n), row);
  };
  shift(slab.size(), below, above, 0);
  shift(slab.n, above, below, slab.size() + slab.n);
}

/// The whole grid on rank 0.
Grid collect(const Slab& slab, const Vector& u) {
  std::vector<int> begins;
  std::vector<int> sizes;
  for (Slab other{slab.n, 0, slab.ranks}; other.rank < slab.ranks; ++other.rank) {
    begins.push_back(other.begin());
    sizes.push_back(other.size());
  }
  Grid grid("solution", slab.rank == 0 ? slab.n : 0, slab.n);
  MPI_Gatherv(viewkit::to_host(u).data(), slab.size(), MPI_DOUBLE, grid.data(), sizes.data(),
              begins.data(), MPI_DOUBLE, 0, MPI_COMM_WORLD);
  return grid;
}

#else

struct World {
  int rank = 0;
  int ranks = 1;

  World(int&, char**&) {}
};

double dot(const Vector& x, const Vector& y) {
  return viewkit::dot(x, y, viewkit::Summation::reproducible);
}

void exchange_halos(const Slab&, const Vector&) {}

Grid collect(const Slab& slab, const Vector& u) {
  Grid grid("solution", slab.n, slab.n);
  std::copy_n(viewkit::to_host(u).data(), slab.size(), grid.data());
  return grid;
}

#endif

// Reproducible sums are half of the job. The other half is to leave the compiler no choice about
// fusing: the update asks for a fused multiply-add, and the stencil's only product is exact.

/// out = a x + y.
struct Update {
  Vector out;
  double a;
  Vector x;
  Vector y;

  KOKKOS_FUNCTION void operator()(int i) const { out(i) = fma(a, x(i), y(i)); }
};

/// The five-point Laplacian, with zeros beyond the boundary.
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
    Kokkos::parallel_for("solution", size, Update{u, step, p, u});
    Kokkos::parallel_for("residual", size, Update{r, -step, q, r});
    const double previous = square;
    square = dot(r, r);
    Kokkos::parallel_for("direction", size, Update{p, square / previous, p, r});
    if (slab.rank == 0) std::printf("iteration %d residual %.16e\n", iteration, std::sqrt(square));
  }
  return u;
}

int main(int argc, char** argv) {
  const World world(argc, argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  char* rest = nullptr;
  const long n = argc > 1 ? std::strtol(argv[1], &rest, 10) : 32;
  if (argc > 3 || n < 1 || n > 40000 || (rest && *rest)) {
    if (world.rank == 0)
      std::fputs("usage: poisson_cg [POINTS_PER_SIDE (1 to 40000) [SOLUTION.npy]]\n", stderr);
    return 2;
  }

  const Slab slab{static_cast<int>(n), world.rank, world.ranks};
  const Grid solution = collect(slab, solve(slab));
  try {
    if (world.rank == 0) viewkit::save_npy(argc > 2 ? argv[2] : "poisson.npy", solution);
  } catch (const viewkit::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
