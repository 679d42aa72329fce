// The split product on Hopper: bulk copies feed wgmma in two warpgroups of 64 rows each.
#pragma once

#include "cuda/gemm/split_planes.cuh"

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define VIEWKIT_HAS_WGMMA 1
#else
#define VIEWKIT_HAS_WGMMA 0
#endif

namespace viewkit::detail::cuda {

/// An mbarrier in shared memory. Its phases alternate; the `n`th use waits for parity n % 2.
class Barrier {
 public:
  __device__ void initialise(int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address()), "r"(arrivals));
  }
  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address()) : "memory");
  }
  /// Arrives, and keeps the phase open until the copy has landed too.
  __device__ void arrive_with_copy(Slab& target, const Slab& source) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %3;\n"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], %3, [%0];" ::
            "r"(address()),
        "r"(shared_address(&target)), "l"(&source), "n"(sizeof(Slab))
        : "memory");
  }
  __device__ void wait(int use) {
    asm volatile(
        "{.reg .pred done;\n"
        "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
        "@!done bra again;}" ::"r"(address()),
        "r"(use % 2)
        : "memory");
  }

 private:
  __device__ std::uint32_t address() const { return shared_address(&state_); }

  std::uint64_t state_;
};

/// wgmma's description of an unswizzled operand: its address, then the steps to the next 8 x 8
/// matrix along k and along the rows, all in units of 16 bytes.
__device__ __forceinline__ std::uint64_t descriptor(const Octet& corner) {
  return (shared_address(&corner) & 0x3ffff) >> 4 | std::uint64_t{split_side} << 16 |
         std::uint64_t{8} << 32;
}

#define VIEWKIT_EIGHT(e)                                                                     \
  "+f"(sums[e]), "+f"(sums[e + 1]), "+f"(sums[e + 2]), "+f"(sums[e + 3]), "+f"(sums[e + 4]), \
      "+f"(sums[e + 5]), "+f"(sums[e + 6]), "+f"(sums[e + 7])

/// Starts a 64 x 128 product of 16 terms, which replaces `sums` or is added to them.
template <bool add>
__device__ __forceinline__ void wgmma(float (&sums)[SplitSums::size], const Octet& a,
                                      const Octet& b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
      "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
      "}, %64, %65, %66, 1, 1, 0, 0;"
      : VIEWKIT_EIGHT(0), VIEWKIT_EIGHT(8), VIEWKIT_EIGHT(16), VIEWKIT_EIGHT(24), VIEWKIT_EIGHT(32),
        VIEWKIT_EIGHT(40), VIEWKIT_EIGHT(48), VIEWKIT_EIGHT(56)
      : "l"(descriptor(a)), "l"(descriptor(b)), "n"(int{add}));
}

#undef VIEWKIT_EIGHT

__device__ __forceinline__ void commit_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/// Waits for all but the latest `pending` groups, and keeps reads of `sums` behind the wait.
template <int pending>
__device__ __forceinline__ void await_products(float (&sums)[SplitSums::size]) {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending) : "memory");
#pragma unroll
  for (float& sum : sums) asm volatile("" : "+f"(sum)::"memory");
}

struct WgmmaPipeline {
  static constexpr int stages = 7;

  SlabPair ring[stages];
  Barrier filled[stages];
  Barrier vacated[stages];

  /// Adds the products of `count` pairs of slabs to `sums`.
  __device__ __forceinline__ void multiply(SplitSums& sums, const Slab* a, const Slab* b,
                                           int count) {
    const auto load = [&](int n) {
      filled[n % stages].arrive_with_copy(ring[n % stages].a, a[n]);
      filled[n % stages].arrive_with_copy(ring[n % stages].b, b[n]);
    };
    if (threadIdx.x == 0) {
      for (int s = 0; s < stages; ++s) {
        filled[s].initialise(2);
        vacated[s].initialise(split_threads / 32);
      }
      asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
      for (int n = 0; n < lesser(stages, count); ++n) load(n);
    }
    __syncthreads();

    // The shuffle tells the compiler that the descriptors are the same across the warp.
    const int row = __shfl_sync(~0u, threadIdx.x / 128 * 64, 0);
    float latest[SplitSums::size] = {};
    for (int n = 0; n < count; ++n) {
      const SlabPair& pair = ring[n % stages];
      filled[n % stages].wait(n / stages);
      asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
      wgmma<false>(latest, pair.a.high[0][row], pair.b.high[0][0]);
      wgmma<true>(latest, pair.a.high[2][row], pair.b.high[2][0]);
      commit_products();
#pragma unroll
      for (int octet = 0; octet < split_depth / 8; octet += 2) {
        wgmma<true>(sums.correction, pair.a.high[octet][row], pair.b.low[octet][0]);
        wgmma<true>(sums.correction, pair.a.low[octet][row], pair.b.high[octet][0]);
      }
      commit_products();

      // The tensor cores work on the correction during these additions.
      await_products<1>(latest);
#pragma unroll
      for (int e = 0; e < SplitSums::size; ++e) sums.main[e] += latest[e];

      // This warp is done with pair n - 1. The other warpgroup may lag, so refill the one before.
      if (n >= 1 && threadIdx.x % 32 == 0) vacated[(n - 1) % stages].arrive();
      if (n >= 2 && n - 2 + stages < count && threadIdx.x == 0) {
        vacated[(n - 2) % stages].wait((n - 2) / stages);
        load(n - 2 + stages);
      }
      __syncwarp();
    }
    await_products<0>(sums.correction);
  }
};

}  // namespace viewkit::detail::cuda
