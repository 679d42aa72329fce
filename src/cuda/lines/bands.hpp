// What the Kokkos side calls for lines that share a band matrix.
#pragma once

#include <cuda_runtime_api.h>

#include <viewkit/detail/lines/band.hpp>

namespace viewkit::detail::cuda {

/// Measured on an NVIDIA H200.
struct BandTuning {
  /// A block takes as many whole lines as leave room for so many blocks on a multiprocessor...
  int resident_blocks = 4;
  /// ...if they are at least these.
  int least_lines = 16;
  /// Longer lines pass through a block in segments, so many side by side.
  int segmented_lines = 32;
  int resident_segments = 6;
};

/// For Strict numbers and merged axes. False, with nothing done, if the bands are too many.
template <class T>
bool solve_bands(const char* function, const solve::Batch<solve::BandSolve<T>>& batch, int device,
                 cudaStream_t stream, const BandTuning& tuning = {});

}  // namespace viewkit::detail::cuda
