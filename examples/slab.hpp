// What the two solvers share: a square grid whose rows are dealt out to MPI ranks, or without MPI
// belong to the one process.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <viewkit/viewkit.hpp>

#ifdef VIEWKIT_EXAMPLE_USES_MPI
#include <viewkit/mpi.hpp>
#define VIEWKIT_OVER_RANKS(function, ...) viewkit::mpi::function(MPI_COMM_WORLD, __VA_ARGS__)
#else
#define VIEWKIT_OVER_RANKS(function, ...) viewkit::function(__VA_ARGS__)
#endif

using Vector = Kokkos::View<double*>;
using Grid = Kokkos::View<double**, Kokkos::LayoutRight>;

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

/// Fetches the neighbours' rows into the first and last row of `padded`, by way of the host.
inline void exchange_halos(const Slab& slab, const Vector& padded) {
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

#else

struct World {
  int rank = 0;
  int ranks = 1;

  World(int&, char**&) {}
};

inline void exchange_halos(const Slab&, const Vector&) {}

#endif

/// The whole of a program that saves what solve(slab) returns: NAME [POINTS_PER_SIDE [FILE]].
template <class Solve>
int run_solver(int argc, char** argv, const char* default_file, const Solve& solve) {
  const World world(argc, argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  char* rest = nullptr;
  const long n = argc > 1 ? std::strtol(argv[1], &rest, 10) : 32;
  if (argc > 3 || n < 1 || n > 40000 || (rest && *rest)) {
    if (world.rank == 0)
      std::fprintf(stderr, "usage: %s [POINTS_PER_SIDE (1 to 40000) [SOLUTION.npy]]\n", argv[0]);
    return 2;
  }

  const Slab slab{static_cast<int>(n), world.rank, world.ranks};
  try {
    const Vector u = solve(slab);
    VIEWKIT_OVER_RANKS(save_npy, argc > 2 ? argv[2] : default_file,
                       Grid(u.data(), slab.size() / slab.n, slab.n));
  } catch (const viewkit::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
  return 0;
}
