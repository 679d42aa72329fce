// mpiexec -n RANKS viewkit-bench-mpi
#include <cstdio>
#include <exception>

#include <Kokkos_Core.hpp>

#include "race.hpp"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int status = 0;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    viewkit::bench::race_reductions(rank);
    viewkit::bench::race_files(rank, ranks);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    status = 2;
  }
  MPI_Finalize();
  return status;
}
