// Small sums over ranks against a local sum and a plain MPI_Allreduce, which checks nothing.
#include <cstdio>

#include <viewkit/fill.hpp>
#include <viewkit/mpi.hpp>
#include <viewkit/sum.hpp>

#include "race.hpp"

namespace viewkit::bench {
namespace {

template <class Own, class Peer>
void race(int results, int rank, const Own& own, const Peer& peer) {
  const int calls = 10 + 20000 / (10 + results / 10);
  const auto repeated = [calls](const auto& call) {
    return [&call, calls] {
      for (int i = 0; i < calls; ++i) call();
    };
  };
  const auto [seconds, peer_seconds] = median_turns(repeated(own), repeated(peer));
  if (rank != 0) return;
  std::printf("%7d sums  %9.2f us  MPI_Allreduce %9.2f us  ratio %.2f\n", results,
              seconds / calls * 1e6, peer_seconds / calls * 1e6, peer_seconds / seconds);
}

void add_up(double* sums, int count) {
  MPI_Allreduce(MPI_IN_PLACE, sums, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

}  // namespace

void race_reductions(int rank) {
  for (const int results : {1, 30, 31, 1000, 100000}) {
    const Kokkos::View<double**, Kokkos::HostSpace> rows("rows", 8, results);
    const Kokkos::View<double*, Kokkos::HostSpace> sums("sums", results);
    fill(rows, uniform(-1, 1, rank));
    const auto own = [&] {
      if (results == 1) sums(0) = mpi::sum(MPI_COMM_WORLD, rows);
      if (results > 1) mpi::sum(MPI_COMM_WORLD, rows, along(0), sums);
    };
    race(results, rank, own, [&] {
      if (results == 1) sums(0) = sum(rows);
      if (results > 1) sum(rows, along(0), sums);
      add_up(sums.data(), results);
    });
  }
}

}  // namespace viewkit::bench
