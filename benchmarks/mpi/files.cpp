// mpi::save_npy and mpi::load_npy against one process that holds all rows, in the page cache.
#include <cstdio>

#include <viewkit/fill.hpp>
#include <viewkit/mpi.hpp>

#include "../file_tools.hpp"
#include "race.hpp"

namespace viewkit::bench {
namespace {

/// Only rank 0 runs `alone`.
void race(const char* name, double bytes, int rank, const std::function<void()>& together,
          const std::function<void()>& alone) {
  const auto [own, peer] = median_turns(together, rank == 0 ? alone : [] {});
  double extra = extra_bytes_of(together).value_or(NAN);
  MPI_Allreduce(MPI_IN_PLACE, &extra, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (rank != 0) return;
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

void race_files(int rank, int ranks) {
  run_layout<Kokkos::LayoutRight>("LayoutRight", rank, ranks);
  run_layout<Kokkos::LayoutLeft>("LayoutLeft", rank, ranks);
}

}  // namespace viewkit::bench
