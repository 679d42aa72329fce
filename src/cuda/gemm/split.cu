// GemmPath::split: split the operands, multiply on tensor cores, and redo in FP32 any tile whose
// input the planes could not represent.
#include <viewkit/detail/backend/cuda_check.hpp>

#include "cuda/gemm/fma_engine.cuh"
#include "cuda/gemm/gemm.hpp"
#include "cuda/gemm/split_mma.cuh"
#include "cuda/gemm/split_wgmma.cuh"
#include "cuda/gemm/tile.cuh"

namespace viewkit::detail::cuda {
namespace {

constexpr const char* function = "viewkit::gemm";

// A larger problem is done in parts of at most this size, which bounds the workspace.
constexpr Index part_side = 8192;
constexpr Index part_depth = 4096;

// With fewer terms, FP32's own rounding error is too small to hide the planes' missing last bit.
constexpr Index fewest_terms = 256;

using ExactTile = BlockTile<FmaEngine<float, 64, 64>, 2, 2, 1, 8, 4, 2>;
static_assert(ExactTile::rows == split_side && ExactTile::columns == split_side);

/// Where things are in the workspace for one part. A's rows come first, then those of B^T.
struct SplitLayout {
  TileGrid grid;
  int slabs_per_row;

  explicit SplitLayout(const GemmProblem<float>& part)
      : grid{static_cast<int>(divide_up(part.m(), split_side)),
             static_cast<int>(divide_up(part.n(), split_side))},
        slabs_per_row(
            static_cast<int>(round_up(divide_up(part.k(), split_depth), slabs_per_block))) {}

  std::size_t slab_bytes() const {
    return sizeof(Slab) * (grid.down + grid.across) * slabs_per_row;
  }
  std::size_t summary_bytes() const {
    return sizeof(RowSummary) * (grid.down + grid.across) * split_side;
  }
  std::size_t bytes() const { return slab_bytes() + summary_bytes() + sizeof(bool) * grid.count(); }
};

template <class Pipeline>
__device__ __forceinline__ void multiply_planes(const GemmProblem<float>& problem,
                                                const SplitLayout& layout, const Slab* slabs,
                                                const RowSummary* __restrict__ summaries,
                                                bool* redo) {
  extern __shared__ __align__(128) unsigned char pipeline_memory[];
  __shared__ int exponents[2 * split_side];  // Of the tile's rows, then of its columns.
  __shared__ float thresholds[2 * split_side];

  const TilePosition tile = layout.grid.position(blockIdx.x);
  const int bands[2] = {tile.down, layout.grid.down + tile.across};
  const RowSummary summary =
      summaries[(threadIdx.x < split_side ? bands[0] : bands[1]) * split_side +
                threadIdx.x % split_side];
  exponents[threadIdx.x] = summary.exponent();
  thresholds[threadIdx.x] = summary.trust_threshold();

  SplitSums sums;
  reinterpret_cast<Pipeline&>(pipeline_memory)
      .multiply(sums, slabs + bands[0] * layout.slabs_per_row,
                slabs + bands[1] * layout.slabs_per_row,
                static_cast<int>(divide_up(problem.k(), split_depth)));

  const GemmProblem<float> target =
      problem.part(tile.down * split_side, tile.across * split_side, 0, split_side, split_side, 0);
  const auto for_each_entry = [&](const auto& visit) {
#pragma unroll
    for (int e = 0; e < SplitSums::size; ++e) {
      const int row = SplitSums::row(e);
      const int column = SplitSums::column(e);
      if (row < target.m() && column < target.n())
        visit(row, column, fmaf(sums.correction[e], 1 / low_scale, sums.main[e]));
    }
  };

  bool trusted = true;
  for_each_entry([&](int row, int column, float sum) {
    trusted &= fabsf(sum) >= thresholds[row] + thresholds[split_side + column];
  });
  trusted = __syncthreads_and(trusted);
  if (threadIdx.x == 0) redo[blockIdx.x] = !trusted;
  if (!trusted) return;
  for_each_entry([&](int row, int column, float sum) {
    target.store(row, column, scalbnf(sum, -exponents[row] - exponents[split_side + column]));
  });
}

__global__ void __launch_bounds__(split_threads, 1)
    multiply_with_mma(const __grid_constant__ GemmProblem<float> problem, const SplitLayout layout,
                      const Slab* slabs, const RowSummary* __restrict__ summaries, bool* redo) {
  multiply_planes<MmaPipeline>(problem, layout, slabs, summaries, redo);
}

/// Only the code for sm_90a has wgmma. In any other, such as the PTX that a later GPU compiles,
/// this kernel is empty, and says so by taking a single thread.
__global__ void __launch_bounds__(VIEWKIT_HAS_WGMMA ? split_threads : 1, 1)
    multiply_with_wgmma(const __grid_constant__ GemmProblem<float> problem,
                        const SplitLayout layout, const Slab* slabs,
                        const RowSummary* __restrict__ summaries, bool* redo) {
#if VIEWKIT_HAS_WGMMA
  multiply_planes<WgmmaPipeline>(problem, layout, slabs, summaries, redo);
#endif
}

struct Multiplier {
  decltype(&multiply_with_mma) kernel;
  int shared_bytes;
};

/// For the code that the driver has loaded on the current device.
Multiplier choose_multiplier() {
  cudaFuncAttributes loaded{};
  check_cuda(function, cudaFuncGetAttributes(&loaded, multiply_with_wgmma));
  if (loaded.maxThreadsPerBlock >= split_threads)
    return {multiply_with_wgmma, sizeof(WgmmaPipeline)};
  return {multiply_with_mma, sizeof(MmaPipeline)};
}

__global__ void __launch_bounds__(ExactTile::threads, ExactTile::resident)
    redo_tiles(const __grid_constant__ GemmProblem<float> problem, const TileGrid grid,
               const bool* redo) {
  if (!redo[blockIdx.x]) return;
  const TilePosition tile = grid.position(blockIdx.x);
  const Index i = tile.down * split_side;
  const Index j = tile.across * split_side;
  ExactTile::compute(problem.part(i, j, 0, split_side, split_side, problem.k()));
}

void launch_part(const Multiplier& multiplier, const GemmProblem<float>& part, char* workspace,
                 cudaStream_t stream) {
  const SplitLayout layout(part);
  auto* const slabs = reinterpret_cast<Slab*>(workspace);
  auto* const summaries = reinterpret_cast<RowSummary*>(workspace + layout.slab_bytes());
  auto* const redo =
      reinterpret_cast<bool*>(workspace + layout.slab_bytes() + layout.summary_bytes());
  check_cuda(function, cudaMemsetAsync(summaries, 0, layout.summary_bytes(), stream));

  const auto split = [&](const Matrix<const float>& x, int first_band, int bands) {
    const dim3 blocks(layout.slabs_per_row / slabs_per_block, bands);
    RowSummary* const rows = summaries + first_band * split_side;
    find_largest<<<blocks, pass_threads, 0, stream>>>(x, rows);
    write_slabs<<<blocks, pass_threads, 0, stream>>>(x, rows,
                                                     slabs + first_band * layout.slabs_per_row);
  };
  split(part.a, 0, layout.grid.down);
  split(part.b.transposed(), layout.grid.down, layout.grid.across);

  const int tiles = layout.grid.count();
  multiplier.kernel<<<tiles, split_threads, multiplier.shared_bytes, stream>>>(part, layout, slabs,
                                                                               summaries, redo);
  redo_tiles<<<tiles, ExactTile::threads, sizeof(ExactTile::Shared), stream>>>(part, layout.grid,
                                                                               redo);
  check_cuda(function, cudaGetLastError());
}

/// Even parts, so that the last is not left with a handful of terms.
Index even_part(Index extent, Index most) {
  return round_up(divide_up(extent, divide_up(extent, most)), split_side);
}

GemmProblem<float> part_at(const GemmProblem<float>& problem, Index i, Index j, Index p) {
  return problem.part(i, j, p, even_part(problem.m(), part_side), even_part(problem.n(), part_side),
                      even_part(problem.k(), part_depth));
}

}  // namespace

std::size_t split_workspace_bytes(const GemmProblem<float>& problem) {
  return problem.k() < fewest_terms ? 0 : SplitLayout(part_at(problem, 0, 0, 0)).bytes();
}

double predicted_split_time(const GemmProblem<float>& problem, int device) {
  const auto attribute = [&](cudaDeviceAttr name) {
    int value = 0;
    check_cuda(function, cudaDeviceGetAttribute(&value, name, device));
    return value;
  };
  if (problem.k() < fewest_terms || lesser(problem.m(), problem.n()) < split_side / 2)
    return INFINITY;
  const bool is_for_graphics = attribute(cudaDevAttrComputeCapabilityMinor) != 0 ||
                               attribute(cudaDevAttrComputeCapabilityMajor) >= 12;
  if (is_for_graphics) return INFINITY;

  // Fitted to an NVIDIA H200, and raised by a tenth, which is about their error.
  constexpr double launches_ns = 8000, tile_ns = 30400, term_ns = 18.1, element_ns = 0.0052;
  const GemmProblem<float> part = part_at(problem, 0, 0, 0);
  const Index parts = divide_up(problem.m(), part.m()) * divide_up(problem.n(), part.n()) *
                      divide_up(problem.k(), part.k());
  const Index waves =
      divide_up(SplitLayout(part).grid.count(), attribute(cudaDevAttrMultiProcessorCount));
  return parts * (launches_ns + waves * (tile_ns + part.k() * term_ns) +
                  (part.m() + part.n()) * part.k() * element_ns);
}

void launch_split(const GemmProblem<float>& problem, void* workspace, cudaStream_t stream) {
  constexpr auto shared_limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
  const Multiplier multiplier = choose_multiplier();
  check_cuda(function,
             cudaFuncSetAttribute(multiplier.kernel, shared_limit, multiplier.shared_bytes));
  check_cuda(function, cudaFuncSetAttribute(redo_tiles, shared_limit, sizeof(ExactTile::Shared)));

  const GemmProblem<float> first = part_at(problem, 0, 0, 0);
  for (Index p = 0; p < problem.k(); p += first.k()) {
    for (Index i = 0; i < problem.m(); i += first.m()) {
      for (Index j = 0; j < problem.n(); j += first.n())
        launch_part(multiplier, part_at(problem, i, j, p), static_cast<char*>(workspace), stream);
    }
  }
}

}  // namespace viewkit::detail::cuda
