// GemmPath::split: split the operands, multiply on tensor cores, and redo in FP32 any patch of C
// whose input the planes could not represent.
#include <viewkit/detail/backend/cuda_check.hpp>

#include "cuda/gemm/fma_engine.cuh"
#include "cuda/gemm/tile.cuh"
#include "cuda/tensor/split_sums.cuh"
#include "cuda/tensor/tensor.hpp"

namespace viewkit::detail::cuda {
namespace {

constexpr const char* function = "viewkit::gemm";

// A larger problem is done in parts of at most this size, which bounds the workspace.
constexpr Index part_side = 8192;
constexpr Index part_depth = most_split_terms;

// With fewer terms, FP32's own rounding error is too small to hide the planes' missing last bit.
constexpr Index fewest_terms = 256;

using Patch = BlockTile<FmaEngine<float, 32, 64>, 2, 2, 1, 8, 4, 4>;
static_assert(Patch::rows == patch_rows && Patch::columns == patch_columns);

/// A block has at most as many patches as threads.
__global__ void __launch_bounds__(Patch::threads, Patch::resident)
    redo_patches(const __grid_constant__ GemmProblem<float> problem, const Verdicts verdicts,
                 int patches) {
  await_earlier_kernels();
  admit_next_kernel();
  const int own = blockIdx.x + threadIdx.x * gridDim.x;
  if (!__syncthreads_or(own < patches && verdicts.is_doubtful[own])) return;
  for (int patch = blockIdx.x; patch < patches; patch += gridDim.x) {
    if (!verdicts.is_doubtful[patch]) continue;
    Patch::compute(problem.part(patch / verdicts.across * Patch::rows,
                                patch % verdicts.across * Patch::columns, 0, Patch::rows,
                                Patch::columns, problem.k()));
    __syncthreads();
  }
}

/// One part, and where its things are in the workspace.
struct SplitPart {
  GemmProblem<float> problem;
  Planes a;
  Planes b;
  Verdicts verdicts;
  int patches;
  std::size_t bytes = 0;

  SplitPart(const GemmProblem<float>& part, char* workspace)
      : problem(part), a{part.a}, b{part.b.transposed()} {
    const auto place = [&](auto*& pointer, Index count) {
      pointer = reinterpret_cast<std::remove_reference_t<decltype(pointer)>>(
          workspace ? workspace + bytes : nullptr);
      bytes += count * sizeof *pointer;
    };
    for (Planes* x : {&a, &b}) place(x->lines, x->x.rows * x->stages() * line_bytes / packet_bytes);
    for (Planes* x : {&a, &b}) place(x->summaries, x->bands() * band_rows);
    verdicts = {a.summaries, b.summaries, nullptr, int(divide_up(part.n(), Patch::columns))};
    patches = divide_up(part.m(), Patch::rows) * verdicts.across;
    place(verdicts.is_doubtful, patches);
  }

  TensorProduct product() const {
    const int terms = a.stages() * slab_side;
    const auto operand = [&](const Planes& x) {
      return TensorOperand{reinterpret_cast<const std::uint16_t*>(x.lines), terms, 0, false};
    };
    const Matrix<float>& c = problem.c;
    return {int(c.rows),
            int(c.columns),
            terms,
            1,
            false,
            operand(a),
            operand(b),
            {c.data,
             NumberType::float32,
             c.row_stride,
             c.column_stride,
             {},
             problem.alpha,
             problem.beta}};
  }

  void launch(const TensorPlan& plan, int device, cudaStream_t stream) const {
    check_cuda(function, launch_early(reinterpret_cast<const void*>(write_planes),
                                      a.bands() + b.bands(), a.threads(), 0, stream, {&a, &b}));
    launch_tensor_kernel(product(), plan, &verdicts, stream);
    const int places =
        greater<int>(device_attribute(cudaDevAttrMultiProcessorCount, device) * Patch::resident,
                     divide_up(patches, Patch::threads));
    static_assert(Patch::shared_bytes <= 48 << 10, "more would have to be asked for");
    check_cuda(function, launch_early(reinterpret_cast<const void*>(redo_patches),
                                      lesser(patches, places), Patch::threads, Patch::shared_bytes,
                                      stream, {&problem, &verdicts, &patches}));
  }
};

/// Even parts, so that the last is not left with a handful of terms.
Index even_part(Index extent, Index most) {
  return round_up(divide_up(extent, divide_up(extent, most)), 128);
}

GemmProblem<float> part_at(const GemmProblem<float>& problem, Index i, Index j, Index p) {
  return problem.part(i, j, p, even_part(problem.m(), part_side), even_part(problem.n(), part_side),
                      even_part(problem.k(), part_depth));
}

}  // namespace

const TensorPlanner& split_planner() {
  // clang-format off
  static const TensorPlanner& table = *new TensorPlanner({
      tensor_kernel<SplitSums, WgmmaPipeline<128, 128, 6>>({524, 567}),
      tensor_kernel<SplitSums, MmaPipeline>(               {1200, 4000})},
      /*may_slice=*/false);
  // clang-format on
  return table;
}

std::size_t split_workspace_bytes(const GemmProblem<float>& problem) {
  return problem.k() < fewest_terms ? 0 : SplitPart(part_at(problem, 0, 0, 0), nullptr).bytes;
}

double predicted_split_time(const GemmProblem<float>& problem, int device) {
  if (problem.k() < fewest_terms || lesser(problem.m(), problem.n()) < Patch::rows) return INFINITY;
  const bool is_for_graphics = device_attribute(cudaDevAttrComputeCapabilityMinor, device) != 0 ||
                               device_attribute(cudaDevAttrComputeCapabilityMajor, device) >= 12;
  if (is_for_graphics) return INFINITY;

  // Fitted to an NVIDIA H100, and raised by a fifth, which covers their error.
  constexpr double launches_ns = 4420, element_ns = 0.00176;
  const GemmProblem<float> part = part_at(problem, 0, 0, 0);
  const Index parts = divide_up(problem.m(), part.m()) * divide_up(problem.n(), part.n()) *
                      divide_up(problem.k(), part.k());
  const double multiplying =
      split_planner().plan(SplitPart(part, nullptr).product(), device).nanoseconds;
  return 1.2 * parts * (launches_ns + multiplying + (part.m() + part.n()) * part.k() * element_ns);
}

void launch_split(const GemmProblem<float>& problem, char* workspace, int device,
                  cudaStream_t stream) {
  const GemmProblem<float> first = part_at(problem, 0, 0, 0);
  for (Index p = 0; p < problem.k(); p += first.k()) {
    for (Index i = 0; i < problem.m(); i += first.m()) {
      for (Index j = 0; j < problem.n(); j += first.n()) {
        const SplitPart part(part_at(problem, i, j, p), workspace);
        part.launch(split_planner().plan(part.product(), device), device, stream);
      }
    }
  }
}

}  // namespace viewkit::detail::cuda
