// Which GEMM paths exist, and which one runs.
#pragma once

#include <viewkit/config.hpp>
#include <viewkit/detail/gemm/cpu.hpp>
#include <viewkit/detail/gemm/finish.hpp>
#include <viewkit/detail/gemm/gemv.hpp>
#include <viewkit/detail/gemm/reduce.hpp>
#include <viewkit/detail/gemm/tiled.hpp>
#include <viewkit/detail/gemm/tuning.hpp>
#include <viewkit/gemm_path.hpp>

namespace viewkit::detail {

// Compiled into the library, for the spaces that has_path names and for Aligned types.
template <class Exec, class Operand, class T>
void gemm_cuda(const Exec& exec, const char* label, const GemmBatch<Operand, T, T>& batch);
template <class Exec, class T>
void reproduce_on_cuda(const Exec& exec, const char* label, const GemmBatch<T>& batch);
template <class Exec>
bool split_is_faster(const Exec& exec, const GemmBatch<float>& batch);
template <class Exec>
void gemm_split(const Exec& exec, const GemmProblem<float>& problem);
template <class Exec, class T>
void gemm_kokkos_kernels(const Exec& exec, const GemmProblem<T>& problem);
bool kokkos_kernels_has_vendor_blas(bool on_host);

template <class Exec>
inline constexpr DispatchTuning dispatch_tuning = runs_on_host<Exec> ? cpu_dispatch : gpu_dispatch;

template <class Exec, class T>
constexpr bool has_path(GemmPath path) {
  switch (path) {
    case GemmPath::automatic:
    case GemmPath::reduce:
    case GemmPath::tiled: return true;
    case GemmPath::tuned: return is_floating<T> && (runs_on_host<Exec> || has_cuda_kernels<Exec>);
    case GemmPath::split: return std::is_same_v<T, float> && has_cuda_kernels<Exec>;
    case GemmPath::kokkos_kernels:
      return VIEWKIT_WITH_KOKKOS_KERNELS && is_blas_type<T> &&
             (is_gpu<Exec> || std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>);
  }
  return false;
}

template <class Exec, class T>
void require_path(GemmPath path) {
  if (has_path<Exec, T>(path)) return;
  fail("viewkit::gemm", "this build has no path '", name(path), "' for this element type on ",
       Exec::name(),
       path == GemmPath::split ? "; it needs float, and CUDA with compute capability 8.0" : "");
}

/// The path that runs when `wanted` is asked for. A tuned one chooses among its own kernels.
template <class Exec, class T>
GemmPath choose_path(const Exec& exec, const GemmProblem<T>& problem, GemmPath wanted) {
  const bool is_aligned = problem.has_aligned_elements();
  const bool can_tune = has_path<Exec, T>(GemmPath::tuned) && (runs_on_host<Exec> || is_aligned);
  if constexpr (has_path<Exec, T>(GemmPath::kokkos_kernels)) {
    const bool is_next_best = wanted == GemmPath::automatic && !can_tune &&
                              kokkos_kernels_has_vendor_blas(runs_on_host<Exec>);
    if ((wanted == GemmPath::kokkos_kernels || is_next_best) && is_aligned &&
        !Backend<Exec>::works_alone(exec)) {
      return GemmPath::kokkos_kernels;
    }
  }
  if (wanted == GemmPath::reduce || wanted == GemmPath::tiled || wanted == GemmPath::split)
    return wanted;
  if (can_tune) return GemmPath::tuned;

  constexpr DispatchTuning tuning = dispatch_tuning<Exec>;
  const bool has_few_blocks =
      problem.m() * problem.n() <= tuning.reduce_square * tuning.reduce_square ||
      lesser(problem.m(), problem.n()) <= tuning.reduce_side;
  return has_few_blocks && problem.k() >= tuning.reduce_terms ? GemmPath::reduce : GemmPath::tiled;
}

/// For a C that is row-major or close to it, and so one row if it is a vector.
template <class Exec, class T>
void gemm_tuned(const Exec& exec, const GemmProblem<T>& p) {
  constexpr const char* label = "viewkit::gemm::tuned";
  if (p.m() == 1 && !p.conjugate_a && p.k() >= least_gemv_terms &&
      p.n() * p.k() >= least_gemv_entries) {
    const Region region(label);
    run_gemv(exec, GemvProblem<T>{{{p.alpha}, {p.beta}, p.c.data},
                                  p.b.transposed(),
                                  p.a.row(0),
                                  p.c.column_stride,
                                  p.conjugate_b});
  } else if constexpr (runs_on_host<Exec>) {
    gemm_cpu(exec, p);
  } else {
    gemm_cuda(exec, label,
              GemmBatch<Aligned<T>>{p.template as<Aligned<T>>()}.with_telling_strides());
  }
}

template <class Exec, class T>
void run_path(const Exec& exec, const GemmProblem<T>& problem, GemmPath path) {
  switch (path) {
    case GemmPath::reduce:
      return gemm_reduce<Backend<Exec>::warp_size>(exec, problem, concurrency_of(exec));
    case GemmPath::tuned:
      if constexpr (has_path<Exec, T>(GemmPath::tuned)) gemm_tuned(exec, problem);
      return;
    case GemmPath::split:
      if constexpr (has_path<Exec, T>(GemmPath::split)) gemm_split(exec, problem);
      return;
    case GemmPath::kokkos_kernels:
      if constexpr (has_path<Exec, T>(GemmPath::kokkos_kernels))
        gemm_kokkos_kernels(exec, problem.template as<Aligned<T>>());
      return;
    default: return gemm_tiled(exec, GemmBatch<T>{problem});
  }
}

/// Runs a problem whose shapes agree, on a path that exists.
template <class Exec, class T, class Result = T>
void run_gemm(const Exec& exec, const GemmProblem<T, AccumulatorOf<T>, Result>& given,
              GemmPath wanted) {
  if constexpr (runs_on_host<Exec> && is_blas_type<T> && std::is_same_v<T, Result>) {
    if ((wanted == GemmPath::automatic || wanted == GemmPath::tuned) && ran_as_small(exec, given))
      return;
  }
  using Problem = GemmProblem<T, AccumulatorOf<T>, Result>;
  const Problem problem = given.without_void_product().with_row_major_c();
  if (problem.changes_nothing()) return;
  if (problem.k() == 0) {
    return launch_range(exec, "viewkit::gemm::scale", problem.m() * problem.n(),
                        ScaleKernel<Problem>{problem});
  }

  if constexpr (is_atomic_entry<Result>) {
    const Index area = lesser(problem.m(), staging_side) * lesser(problem.n(), staging_side);
    const Workspace workspace(exec, area * sizeof(T));
    for (Index i = 0; i < problem.m(); i += staging_side) {
      for (Index j = 0; j < problem.n(); j += staging_side) {
        const Problem block = problem.part(i, j, 0, staging_side, staging_side, problem.k());
        const GemmProblem<T> product = block.product_into(workspace.template data<T>());
        run_gemm(exec, product, wanted);
        launch_range(exec, "viewkit::gemm::atomic", block.m() * block.n(),
                     FinishKernel<Problem>{block, product.c.template as<const T>()});
      }
    }
  } else {
    const GemmPath path = choose_path(exec, problem, wanted);
    const Index depth = path == GemmPath::tiled ? longest_chain : longest_product;
    for (Index p = 0; p < problem.k(); p += depth) run_path(exec, problem.terms(p, depth), path);
  }
}

VIEWKIT_FOR_SCALARS(extern template, run_gemm)

}  // namespace viewkit::detail
