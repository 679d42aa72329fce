// What the Kokkos side calls for lines that share a band matrix.
#pragma once

#include <cuda_runtime_api.h>

#include <viewkit/detail/lines/band.hpp>

namespace viewkit::detail::cuda {

/// For Strict numbers and merged axes. False, with nothing done, if the bands are too many.
template <class T>
bool solve_bands(const char* function, const solve::Batch<solve::BandSolve<T>>& batch, int device,
                 cudaStream_t stream);

}  // namespace viewkit::detail::cuda
