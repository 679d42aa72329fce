// Where a tile's finished chains are added up, for Arithmetic::reproducible. The large tiles have
// no registers to spare, so each thread keeps its totals in shared memory.
#pragma once

#include <cstring>

#include <viewkit/detail/core/complex.hpp>
#include <viewkit/detail/core/packet.hpp>

namespace viewkit::detail::cuda {

/// An engine consists of its sums.
template <class Engine, int threads>
class Totals {
 public:
  __device__ __forceinline__ void add_to(Engine& engine) const {
    Sums sums[count];
    std::memcpy(sums, &engine, sizeof engine);
#pragma unroll
    for (int e = 0; e < count; ++e) sums[e] += Sums(at_[e][threadIdx.x]);
    std::memcpy(&engine, sums, sizeof engine);
  }

  __device__ __forceinline__ void take_from(Engine& engine) {
    Sums sums[count];
    std::memcpy(sums, &engine, sizeof engine);
#pragma unroll
    for (int e = 0; e < count; ++e) at_[e][threadIdx.x] = sums[e];
    engine = Engine();
  }

 private:
  using Real = RealOf<typename Engine::Element>;
  using Sums = Packet<Real, lesser<int>(packet_bytes, sizeof(Engine)) / sizeof(Real)>;
  static constexpr int count = sizeof(Engine) / sizeof(Sums);

  Sums at_[count][threads];
};

}  // namespace viewkit::detail::cuda
