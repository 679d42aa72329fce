// Which kernels a batch of small problems goes to.
#pragma once

#include <viewkit/arithmetic.hpp>
#include <viewkit/detail/solve/cpu_solves.hpp>
#include <viewkit/detail/solve/portable.hpp>

namespace viewkit::detail::solve {

/// Works straight from the caller's memory, since a copy to workspace would take most of the time.
template <int n, class T>
void run_small_determinants(const Batch<Determinant<T>>& batch, const BatchRange& range, void*) {
  const StridedBatch<T> as = batch.at[0].template run<T>(batch.shape, range.run);
  const StridedBatch<T> results = batch.at[1].template run<T>(batch.shape, range.run);
  for (Index problem = range.first; problem < range.first + range.count; ++problem)
    batch.algorithm.template run_small<n>(as[problem], results[problem]);
}

/// The SIMD vectors of workspace that a worker needs, or 0 if the lane kernels do not apply.
template <class Algorithm>
Index lane_elements(const Batch<Algorithm>& batch) {
  const Index n = batch.at[0].columns;
  if (!batch.algorithm.suits_lanes() || n == 0 || n > CpuTuning::most_lane_side) return 0;
  if constexpr (std::is_same_v<Algorithm, Systems<typename Algorithm::Scalar>>) {
    return n * (n + 2 + CpuTuning::lane_columns);  // It takes B a few columns at a time.
  } else {
    const Index elements = WorkspaceLayout(batch, /*has_lanes=*/true).elements;
    return elements <= CpuTuning::most_lane_elements ? elements : 0;
  }
}

template <class Algorithm>
void run_strictly(const Batch<Algorithm>& batch, const BatchRange& range, void* workspace) {
  run_serially(strict(batch), range, workspace);
}

template <class Plain, class Algorithm, class T = typename Plain::Scalar>
void run_lane_kernel(const Batch<Algorithm>& batch, const BatchRange& range, void* workspace) {
  const auto& kernels = std::get<cpu::RealSolveKernels<RealOf<T>>>(cpu::solve_kernels());
  std::get<cpu::RunRange<Plain>>(kernels.in_lanes.runs)({batch, bit_cast<Plain>(batch.algorithm)},
                                                        range, workspace);
}

template <class Exec, class Algorithm, class T = typename Algorithm::Scalar>
void run_on_host(const Exec& exec, const char* label, const Batch<Algorithm>& batch,
                 bool is_reproducible) {
  const Index count = batch.shape.count(),
              elements = WorkspaceLayout(batch, /*has_lanes=*/false).elements;
  const double terms = 1.0 * count * Algorithm::effort * (elements + 32) *
                       (lesser(batch.at[0].rows, batch.at[0].columns) + 1);
  const double worth = 1 + terms / CpuTuning::worker_terms;
  const auto workers = static_cast<Index>(lesser<double>(concurrency_of(exec), worth));
  const cpu::RunRange<Algorithm> one_by_one =
      is_reproducible ? run_strictly<Algorithm> : run_serially<Algorithm>;
  cpu::RunRange<Algorithm> run = one_by_one;
  Index share = divide_up(count, workers), worker_bytes = round_up(elements * sizeof(T), 64);

  using Kernels = cpu::RealSolveKernels<RealOf<T>>;
  using Plain = decltype(reinterpreted<Unaligned<T>>(batch).algorithm);
  if constexpr (Kernels::InLanes::template has<Plain>) {
    const auto& kernels = std::get<Kernels>(cpu::solve_kernels());
    const Index bytes = lane_elements(batch) * kernels.lanes * Index{sizeof(T)};
    const bool needs_all_lanes = std::is_same_v<Algorithm, LeastSquares<RealOf<T>>> &&
                                 !is_reproducible && elements > CpuTuning::most_half_empty_elements;
    if (bytes > 0 && (kernels.has_fma || !is_reproducible) &&
        lesser(share, batch.shape.run_length()) >= kernels.lanes / (needs_all_lanes ? 1 : 2)) {
      run = run_lane_kernel<Plain>;
      if constexpr (std::is_same_v<Algorithm, PseudoInverse<T>>) {
        if (is_reproducible) run = run_lane_kernel<PivotedPseudoInverse<Unaligned<T>>>;
      }
      share = round_up(share, kernels.lanes);
      worker_bytes = round_up(bytes, 64);
    }
  }
  if constexpr (std::is_same_v<Algorithm, Determinant<T>> && !is_complex<T>) {
    const Index side = is_reproducible ? 0 : batch.at[0].rows;
    if (side == 2) run = run_small_determinants<2, T>;
    if (side == 3) run = run_small_determinants<3, T>;
    if (side == 4) run = run_small_determinants<4, T>;
  }

  const auto solve_range = [&](const BatchRange& range, void* workspace) {
    run(batch, range, workspace);
    if constexpr (std::is_same_v<Algorithm, LeastSquares<T>> ||
                  std::is_same_v<Algorithm, PseudoInverse<T>>) {
      const auto ranks = batch.status.template run<int>(batch.shape, range.run);
      for (Index i = range.first; i < range.first + range.count; ++i) {
        if (ranks[i](0, 0) == needs_fallback) one_by_one(batch, {range.run, i, 1}, workspace);
      }
    }
  };
  run_on_workers(exec, label, batch.shape, share, /*limit=*/share, worker_bytes, solve_range);
}

/// False if a problem does not fit shared memory. src/solve/cuda.hpp defines it.
template <class Exec, class Algorithm>
bool ran_on_cuda_kernels(const Exec& exec, const char* label, const Batch<Algorithm>& batch);

template <class Exec, class Algorithm, class T = typename Algorithm::Scalar>
void run_on_gpu(const Exec& exec, const char* label, const Batch<Algorithm>& batch) {
  constexpr bool is_tuned = has_cuda_kernels<Exec> && alignof(T) == sizeof(T);
  if constexpr (is_tuned) {
    if (ran_on_cuda_kernels(exec, label, batch)) return;
  }
  run_on_device<!is_tuned>(exec, label, batch);
}

template <class Exec, class Algorithm>
void run_batch(const Exec& exec, const char* label, const Batch<Algorithm>& given,
               Arithmetic arithmetic) {
  if (given.shape.count() == 0) return;
  Batch<Algorithm> batch = given;
  batch.merge_axes();
  const bool is_reproducible = arithmetic == Arithmetic::reproducible;
  if constexpr (runs_on_host<Exec>) {
    run_on_host(exec, label, batch, is_reproducible);
  } else {
    is_reproducible ? run_on_gpu(exec, label, strict(batch)) : run_on_gpu(exec, label, batch);
  }
}

// clang-format off

#define VIEWKIT_DECLARE_RUN(Algorithm, T) \
  VIEWKIT_FOR_SPACES_WITH(extern template, run_batch, Algorithm<T>)
VIEWKIT_FOR_ALGORITHMS(VIEWKIT_DECLARE_RUN, float)
VIEWKIT_FOR_ALGORITHMS(VIEWKIT_DECLARE_RUN, double)
VIEWKIT_FOR_ALGORITHMS(VIEWKIT_DECLARE_RUN, ComplexFloat)
VIEWKIT_FOR_ALGORITHMS(VIEWKIT_DECLARE_RUN, ComplexDouble)
#undef VIEWKIT_DECLARE_RUN

// clang-format on

}  // namespace viewkit::detail::solve
