// Which GEMM paths exist, and which one runs.
#pragma once

#include <viewkit/config.hpp>
#include <viewkit/detail/gemm/cpu.hpp>
#include <viewkit/detail/gemm/reduce.hpp>
#include <viewkit/detail/gemm/tiled.hpp>
#include <viewkit/gemm_path.hpp>

namespace viewkit::detail {

template <class T>
inline constexpr bool is_blas_type =
    std::is_same_v<RealOf<T>, float> || std::is_same_v<RealOf<T>, double>;

// Compiled into the library, for the spaces and types that has_path names.
template <class Exec, class T>
void gemm_cuda(const Exec& exec, const GemmProblem<T>& problem);
template <class Exec>
void gemm_split(const Exec& exec, const GemmProblem<float>& problem);
template <class Exec, class T>
void gemm_kokkos_kernels(const Exec& exec, const GemmProblem<T>& problem);
bool kokkos_kernels_has_vendor_blas(bool on_host);

template <class Exec, class T>
constexpr bool has_path(GemmPath path) {
  constexpr bool cuda_kernels = VIEWKIT_WITH_CUDA_KERNELS && is_cuda<Exec>;
  switch (path) {
    case GemmPath::automatic:
    case GemmPath::reduce:
    case GemmPath::tiled: return true;
    case GemmPath::tuned: return is_blas_type<T> && (runs_on_host<Exec> || cuda_kernels);
    case GemmPath::split: return std::is_same_v<T, float> && cuda_kernels;
    case GemmPath::kokkos_kernels:
      return VIEWKIT_WITH_KOKKOS_KERNELS && is_blas_type<T> &&
             (std::is_same_v<Exec, Kokkos::DefaultExecutionSpace> ||
              std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>);
  }
  return false;
}

/// What `automatic` means. A tuned path chooses among its own kernels by shape.
template <class Exec, class T>
GemmPath choose_path(const GemmProblem<T>& problem) {
  if constexpr (has_path<Exec, T>(GemmPath::tuned)) {
    return GemmPath::tuned;
  } else {
    if constexpr (has_path<Exec, T>(GemmPath::kokkos_kernels)) {
      if (kokkos_kernels_has_vendor_blas(runs_on_host<Exec>)) return GemmPath::kokkos_kernels;
    }
    // `tiled` has only the blocks of C to share out, and wastes most of a block on a thin C.
    const Index small = runs_on_host<Exec> ? 64 : 512;
    const bool few_blocks =
        problem.m() * problem.n() <= small * small || lesser(problem.m(), problem.n()) <= 8;
    return few_blocks && problem.k() >= 256 ? GemmPath::reduce : GemmPath::tiled;
  }
}

/// C = beta C, for a row-major C.
template <class T>
struct ScaleKernel {
  Matrix<T> c;
  T beta;

  KOKKOS_INLINE_FUNCTION void operator()(Index position) const {
    T& entry = c(position / c.columns, position % c.columns);
    entry = beta == T(0) ? T(0) : T(beta * entry);
  }
};

/// Runs a problem whose shapes agree.
template <class Exec, class T>
void run_gemm(const Exec& exec, const GemmProblem<T>& problem, GemmPath path) {
  if (!has_path<Exec, T>(path)) {
    fail("viewkit::gemm", "this build has no path '", name(path), "' for this element type on ",
         Exec::name(),
         path == GemmPath::split ? "; it needs float, and CUDA with compute capability 8.0" : "");
  }
  const Index entries = problem.m() * problem.n();
  if (entries == 0) return;
  if (problem.without_void_product().k() == 0) {
    if (problem.beta == T(1)) return;
    return Kokkos::parallel_for("viewkit::gemm::scale", Range<Exec>(exec, 0, entries),
                                ScaleKernel<T>{problem.with_row_major_c().c, problem.beta});
  }

  switch (path == GemmPath::automatic ? choose_path<Exec>(problem) : path) {
    case GemmPath::reduce: return gemm_reduce(exec, problem);
    case GemmPath::tuned:
      if constexpr (has_path<Exec, T>(GemmPath::tuned)) {
        if constexpr (is_cuda<Exec>)
          gemm_cuda(exec, problem);
        else
          gemm_cpu(exec, problem);
      }
      return;
    case GemmPath::split:
      if constexpr (has_path<Exec, T>(GemmPath::split)) gemm_split(exec, problem);
      return;
    case GemmPath::kokkos_kernels:
      if constexpr (has_path<Exec, T>(GemmPath::kokkos_kernels)) gemm_kokkos_kernels(exec, problem);
      return;
    default: return gemm_tiled(exec, problem);
  }
}

#define VIEWKIT_INSTANTIATE_GEMM(Exec, T, PREFIX) \
  PREFIX void run_gemm(const Exec&, const GemmProblem<T>&, GemmPath);
VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_GEMM, extern template)

}  // namespace viewkit::detail
