// The numbers that decide how a system is solved. Those of the CUDA kernels are in src/cuda/solve/.
// Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail::solve {

/// The columns in a panel of the portable algorithms. The rest of their work is matrix products.
inline constexpr int panel_width = 4;

/// The first panel takes what is left over, since it needs no product. So all tiles are whole.
VIEWKIT_INLINE constexpr int first_panel_width(int n) {
  return (n + panel_width - 1) % panel_width + 1;
}

/// A team gives each right-hand side to a warp if that makes at most this many for each warp.
inline constexpr int most_columns_for_warp = 4;

/// More lanes of a warp share a column as long as each lane keeps this many rows.
inline constexpr int rows_for_lane = 16;

/// The limit on the QL steps for one eigenvalue, and on Jacobi sweeps. A few are usual.
inline constexpr int most_sweeps = 60;

/// Up to this side, an eigenproblem, SVD, inverse or determinant is held in registers.
inline constexpr int most_small_side = 4;

/// Whether the SVD of a tall matrix starts from the eigenvectors of A^H A, which spares most
/// sweeps.
VIEWKIT_INLINE constexpr bool is_worth_preconditioning(Index m, Index n) {
  return n >= 4 && m * n >= 48;
}

struct CpuTuning {
  /// The least m n k for which the microkernels of gemm are worth their call overhead.
  static constexpr Index least_call_terms = 400;
  /// The same for the columns, and the entries, that one reflection changes.
  static constexpr Index least_reflected_columns = 3;
  static constexpr Index least_reflected_entries = 100;
  /// Up to this n, each matrix gets a SIMD lane. Beyond it, the microkernels of gemm catch up.
  static constexpr Index most_lane_side = 192;
  /// The same limit for the other algorithms, in entries over all operands.
  static constexpr Index most_lane_elements = 40000;
  /// Real least squares of more entries gains too little from lanes to leave half of them empty.
  static constexpr Index most_half_empty_elements = 1024;
  /// Up to this n, the next matrices are fetched during the arithmetic.
  static constexpr Index most_prefetched_side = 64;
  /// This many right-hand sides are solved for together.
  static constexpr Index lane_columns = 16;
  /// The least work, in n^3, that is worth waking a thread.
  static constexpr double worker_terms = 30e3;
};

struct PortableTuning {
  /// On a GPU, one thread takes a whole problem of up to this many entries.
  static constexpr Index most_thread_entries = 200;
  static constexpr int team_threads = 128;
  /// More workspace is taken only if a single problem needs it.
  static constexpr Index workspace_bytes = Index{256} << 20;
};

}  // namespace viewkit::detail::solve
