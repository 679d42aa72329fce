// What the benchmarks over MPI ranks share.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

namespace viewkit::bench {

/// The two take turns, and each has the seconds of its median turn.
inline std::array<double, 2> median_turns(const std::function<void()>& own,
                                          const std::function<void()>& peer) {
  constexpr int rounds = 7;
  std::vector<double> times[2];
  for (int turn = 0; turn < 2 * rounds; ++turn) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    (turn % 2 == 0 ? own : peer)();
    times[turn % 2].push_back(MPI_Wtime() - start);
  }
  for (std::vector<double>& all : times) std::sort(all.begin(), all.end());
  return {times[0][rounds / 2], times[1][rounds / 2]};
}

/// Rank 0 prints the results.
void race_reductions(int rank);
void race_files(int rank, int ranks);

}  // namespace viewkit::bench
