// mpi::save_npy and mpi::load_npy against one process that holds all rows, in the page cache.
//
//   mpiexec -n RANKS viewkit-bench-mpi
#include <algorithm>
#include <cstdio>
#include <vector>

#include <viewkit/fill.hpp>
#include <viewkit/mpi.hpp>

#include "../file_tools.hpp"

namespace viewkit::bench {
namespace {

constexpr int rounds = 7;

/// Only rank 0 runs `alone`. The two take turns, and the median turn counts.
void race(const char* name, double bytes, int rank, const std::function<void()>& together,
          const std::function<void()>& alone) {
  std::vector<double> times[2];
  for (int turn = 0; turn < 2 * rounds; ++turn) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    if (turn % 2 == 0) together();
    if (turn % 2 == 1 && rank == 0) alone();
    times[turn % 2].push_back(MPI_Wtime() - start);
  }
  for (std::vector<double>& all : times) std::sort(all.begin(), all.end());
  double extra = extra_bytes_of(together).value_or(NAN);
  MPI_Allreduce(MPI_IN_PLACE, &extra, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (rank != 0) return;
  const double own = times[0][rounds / 2], peer = times[1][rounds / 2];
  std::printf(
      "%-18s %5.0f MiB  %.2f GB/s  one process %.2f GB/s  ratio %.2f  extra host MiB %.0f\n", name,
      bytes / (1 << 20), bytes / own / 1e9, bytes / peer / 1e9, peer / own, extra / (1 << 20));
}

template <class Layout>
void run_layout(const std::string& layout, int rank, int ranks) {
  const TemporaryFolder folder;
  const std::string shared = folder.path + "/ranks.npy", single = folder.path + "/one.npy";
  constexpr int columns = 4096;
  for (const int rows : {8192 / ranks, 32768 / ranks}) {
    const Kokkos::View<double**, Layout> own("own", rows, columns),
        whole("whole", rank == 0 ? rows * ranks : 0, columns);
    fill(own, uniform(-1.0, 1.0, rank));
    fill(whole, uniform(-1.0, 1.0, 1));
    const double bytes = 8.0 * rows * ranks * columns;
    race(("save " + layout).c_str(), bytes, rank,
         [&] { mpi::save_npy(MPI_COMM_WORLD, shared, own); }, [&] { save_npy(single, whole); });
    race(("load " + layout).c_str(), bytes, rank,
         [&] { mpi::load_npy(MPI_COMM_WORLD, shared, own); }, [&] { load_npy(single, whole); });
  }
}

}  // namespace
}  // namespace viewkit::bench

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int status = 0;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    viewkit::bench::run_layout<Kokkos::LayoutRight>("LayoutRight", rank, ranks);
    viewkit::bench::run_layout<Kokkos::LayoutLeft>("LayoutLeft", rank, ranks);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    status = 2;
  }
  MPI_Finalize();
  return status;
}
