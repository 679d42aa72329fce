// Puts the CUDA kernel for inner products on a Kokkos instance's stream, and joins its splits.
#include <viewkit/detail/reduce/inner_products.hpp>

#if VIEWKIT_WITH_CUDA_KERNELS
#include "cuda/reduce/inner_products.hpp"
#include "cuda/tuning/gpu.hpp"

namespace viewkit::detail::reduce {
namespace {

/// Terms below these are faster in the one kernel of a dot along an axis.
constexpr Index least_rows = 64, least_terms = 1 << 18;

/// A warp for each output.
template <class Exec, class T>
struct JoinSplits {
  static constexpr int parts = reals_in<T>;
  using Partial = CompensatedSum<double>;
  using Dots = RealDots<T>;

  cuda::InnerProducts<RealOf<T>> problem;
  const Partial* partials;
  Index row_stride, column_stride;
  Rounded<T> results;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const int columns = problem.y.count / parts;
    const int i = team.league_rank() / columns, j = team.league_rank() % columns;
    const Dots dots =
        reduce_over<Dots>(over_lanes(team, problem.splits), [&](int split, Dots& own) {
          for (int p = 0; p < parts * parts; ++p)
            own.of[p].join(partials[problem.place_of(i * parts + p / 2, j * parts + p % 2, split)]);
        });
    once_per_thread(team, [&] { results({0, 0, i * row_stride + j * column_stride}, dots.sum()); });
  }
};

template <class T>
cuda::RealColumns<RealOf<T>> real_columns(const Matrix<const T>& x) {
  constexpr int parts = reals_in<T>;
  return {reinterpret_cast<const RealOf<T>*>(x.data), static_cast<int>(parts * x.columns), parts,
          parts * x.row_stride, parts * x.column_stride};
}

}  // namespace

template <class Exec, class T>
bool ran_on_tensor_cores(const Exec& exec, const char* label, const Matrix<const T>& x,
                         const Matrix<const T>& y, const Shape& out, const Rounded<T>& results) {
  const Index outputs = x.columns * y.columns;
  if (lesser(x.columns, y.columns) < 2 || outputs < least_tiled_outputs ||
      outputs > most_tiled_outputs || x.rows < least_rows || x.rows * outputs < least_terms ||
      !cuda::has_fast_doubles(cuda::compute_capability_of(exec.cuda_device())))
    return false;

  const cuda::InnerProducts<RealOf<T>> problem(real_columns(x), real_columns(y), x.rows,
                                               Backend<Exec>::multiprocessors(exec));
  using Partial = CompensatedSum<double>;
  const Workspace workspace(exec, problem.partial_count() * sizeof(Partial));
  auto* const partials = workspace.template data<Partial>();
  {
    const Region region(label);
    problem.launch(partials, exec.cuda_stream());
  }
  launch_teams(exec, label, {outputs, 1, Backend<Exec>::warp_size},
               JoinSplits<Exec, T>{problem, partials, out.strides[0], out.strides[1], results});
  return true;
}

VIEWKIT_INSTANTIATE(template, ran_on_tensor_cores<GpuSpace, float>)
VIEWKIT_INSTANTIATE(template, ran_on_tensor_cores<GpuSpace, double>)
VIEWKIT_INSTANTIATE(template, ran_on_tensor_cores<GpuSpace, ComplexFloat>)
VIEWKIT_INSTANTIATE(template, ran_on_tensor_cores<GpuSpace, ComplexDouble>)

}  // namespace viewkit::detail::reduce
#endif
