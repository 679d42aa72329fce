// Puts the CUDA kernel on a Kokkos instance's stream.
#pragma once

#include <viewkit/detail/lines/band_dispatch.hpp>

#include "cuda/lines/bands.hpp"

namespace viewkit::detail::lines {

template <class Exec, class T>
bool ran_on_band_kernel(const Exec& exec, const char* label, const BandBatch<T>& batch) {
  return cuda::solve_bands(label, batch, exec.cuda_device(), exec.cuda_stream());
}

}  // namespace viewkit::detail::lines
