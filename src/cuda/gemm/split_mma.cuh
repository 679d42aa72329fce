// The split product on GPUs without wgmma, such as Ampere and Ada: cp.async feeds mma.
#pragma once

#include "cuda/gemm/split_planes.cuh"

namespace viewkit::detail::cuda {

struct MmaPipeline {
  static constexpr int stages = 3;  // 96 KiB; Ada allows a block 99.

  SlabPair ring[stages];

  /// Adds the products of `count` pairs of slabs to `sums`.
  __device__ __forceinline__ void multiply(SplitSums& sums, const Slab* a, const Slab* b,
                                           int count) {
    const auto load = [&](int n) {
      if (n < count) {
        copy(ring[n % stages].a, a[n]);
        copy(ring[n % stages].b, b[n]);
      }
      commit_copies();
    };
    for (int n = 0; n < stages - 1; ++n) load(n);
    for (int n = 0; n < count; ++n) {
      await_copies<stages - 2>();
      load(n + stages - 1);
      const SlabPair& pair = ring[n % stages];
#pragma unroll
      for (int e = 0; e < SplitSums::size; e += 4) {
        float latest[4] = {};
#pragma unroll
        for (int octet = 0; octet < split_depth / 8; octet += 2) {
          mma(latest, pair.a.high, pair.b.high, octet, 2 * e);
          mma(&sums.correction[e], pair.a.high, pair.b.low, octet, 2 * e);
          mma(&sums.correction[e], pair.a.low, pair.b.high, octet, 2 * e);
        }
#pragma unroll
        for (int i = 0; i < 4; ++i) sums.main[e + i] += latest[i];
      }
    }
  }

 private:
  __device__ __forceinline__ static void copy(Slab& target, const Slab& source) {
#pragma unroll
    for (int pass = 0; pass < sizeof(Slab); pass += 16 * split_threads) {
      const int byte = pass + 16 * threadIdx.x;
      copy_async<16>(shared_address(&target) + byte, reinterpret_cast<const char*>(&source) + byte,
                     true);
    }
  }

  /// Adds 16 terms, from `octet` on, to the warp's 16 rows of the 8 columns from `column` on.
  __device__ __forceinline__ static void mma(float* sums, const Slab::Plane& a,
                                             const Slab::Plane& b, int octet, int column) {
    const auto pair = [](const Octet& terms) {
      return reinterpret_cast<const std::uint32_t*>(&terms)[threadIdx.x % 4];
    };
    const int row = SplitSums::row(0);
    column += threadIdx.x % 32 / 4;
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(pair(a[octet][row])), "r"(pair(a[octet][row + 8])), "r"(pair(a[octet + 1][row])),
          "r"(pair(a[octet + 1][row + 8])), "r"(pair(b[octet][column])),
          "r"(pair(b[octet + 1][column])));
  }
};

}  // namespace viewkit::detail::cuda
