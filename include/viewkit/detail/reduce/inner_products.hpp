// inner_products, from the Views on.
#pragma once

#include <atomic>

#include <viewkit/detail/reduce/cpu_inner_products.hpp>
#include <viewkit/detail/reduce/store.hpp>

namespace viewkit::detail::reduce {

/// The dots of each part of a column of x with each part of a column of y.
template <class T>
struct RealDots {
  static constexpr int parts = reals_in<T>;

  CompensatedSum<double> of[parts * parts];

  KOKKOS_FORCEINLINE_FUNCTION void join(const RealDots& other) {
    for (int p = 0; p < parts * parts; ++p) of[p].join(other.of[p]);
  }

  /// Of the conjugate of x with y.
  KOKKOS_FORCEINLINE_FUNCTION FastSumOf<T> sum() const {
    if constexpr (is_complex<T>) {
      CompensatedSum<double> real = of[0], imaginary = of[2];
      real.join(of[3]);
      imaginary.negate();
      imaginary.join(of[1]);
      return {fast_sum(real), fast_sum(imaginary)};
    } else {
      return fast_sum(of[0]);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static auto fast_sum(const CompensatedSum<double>& sum) {
    if constexpr (std::is_same_v<RealOf<T>, double>) {
      return sum;
    } else {
      return FloatSum{{}, sum.value<double>()};
    }
  }
};

/// The next two return false if the results are still to be found. `out` has the output's strides.
/// The microkernels leave to others what is not finite.
template <class Exec, class T>
bool ran_on_microkernels(const Exec& exec, const char* label, const Matrix<const T>& x,
                         const Matrix<const T>& y, const Shape& out, const Rounded<T>& results) {
  using Plain = Unaligned<T>;
  constexpr int parts = reals_in<T>;
  const Index outputs = x.columns * y.columns;
  const Index fewer = lesser(x.columns, y.columns), more = greater(x.columns, y.columns);
  // Contiguous columns have to be transposed, while dots read them as they lie.
  const bool suits_dots = x.row_stride == 1 && y.row_stride == 1 && (fewer < 4 || more < 8);
  if (suits_dots || fewer < 2 || outputs < least_tiled_outputs || outputs > most_tiled_outputs ||
      x.rows == 0)
    return false;

  const bool swaps = x.columns > y.columns;
  const Index threads = host_threads_for(exec, x.rows * outputs * parts * Index{sizeof(T)} / 16);
  const cpu::InnerProducts<Plain> problem((swaps ? y : x).template as<const Plain>(),
                                          (swaps ? x : y).template as<const Plain>(), threads);
  const Workspace workspace(exec, problem.workspace_reals() * sizeof(RealOf<T>));
  auto* const partials = workspace.template data<RealOf<T>>();
  launch_range(exec, label, problem.tasks(), [&](Index task) { problem.run(task, partials); });

  std::atomic<bool> are_finite{true};
  const Shares shares{x.columns, host_threads_for(exec, problem.workspace_reals() * sizeof(T))};
  launch_range(exec, label, shares.shares, [&](Index share) {
    for (Index i = shares.begin(share); i < shares.begin(share + 1); ++i) {
      for (Index j = 0; j < y.columns; ++j) {
        RealDots<T> dots;
        for (int p = 0; p < parts * parts; ++p) {
          const Index of_x = i * parts + p / 2, of_y = j * parts + p % 2;
          const Index row = swaps ? of_y : of_x, column = swaps ? of_x : of_y;
          dots.of[p] = problem.partial(partials, row, column, 0);
          for (Index split = 1; split < problem.splits(); ++split)
            dots.of[p].join(problem.partial(partials, row, column, split));
          if (magnitude_bits(dots.of[p].error) >= FloatFormat<double>::infinity) are_finite = false;
        }
        results({0, 0, i * out.strides[0] + j * out.strides[1]}, dots.sum());
      }
    }
  });
  if (!Backend<Exec>::is_synchronous) fence(exec, label);
  return are_finite;
}

/// src/reduce/inner_products.cpp defines it.
template <class Exec, class T>
bool ran_on_tensor_cores(const Exec& exec, const char* label, const Matrix<const T>& x,
                         const Matrix<const T>& y, const Shape& out, const Rounded<T>& results);

/// Does not block. `out` has the shape of the output.
template <class Exec, class X, class Y, class Out>
void inner_products_into(const Exec& exec, const char* label, const X& x, const Y& y,
                         const Shape& out, const Rounded<Out>& results, Summation summation) {
  auto xs = strided_of<const KernelElementOf<X>>(x);
  auto ys = strided_of<const KernelElementOf<Y>>(y);
  if constexpr (is_blas_type<Out> && std::is_same_v<KernelElementOf<X>, Out> &&
                std::is_same_v<KernelElementOf<Y>, Out>) {
    [[maybe_unused]] const auto matrix = [](const Strided<const Out>& v) {
      return Matrix<const Out>{v.data, v.shape.extents[0], v.shape.extents[1], v.shape.strides[0],
                               v.shape.strides[1]};
    };
    if (summation == Summation::fast && out.rank == 2) {
      if constexpr (runs_on_host<Exec>) {
        if (ran_on_microkernels(exec, label, matrix(xs), matrix(ys), out, results)) return;
      } else if constexpr (has_cuda_kernels<Exec> && alignof(Out) == sizeof(Out)) {
        if (ran_on_tensor_cores(exec, label, matrix(xs), matrix(ys), out, results)) return;
      }
    }
  }
  // A dot along axis 0 of two Views of rank 3, which broadcast X and Y.
  xs.shape.rank = ys.shape.rank += 1;
  xs.shape.extents[2] = ys.shape.extents[1];
  ys.shape.strides[2] = std::exchange(ys.shape.strides[1], 0);
  dots_along(exec, label, axes_problem(xs, ys, 1 << 0, out), results, summation);
}

VIEWKIT_INSTANTIATE(extern template, ran_on_microkernels<Kokkos::DefaultHostExecutionSpace, float>)
VIEWKIT_INSTANTIATE(extern template, ran_on_microkernels<Kokkos::DefaultHostExecutionSpace, double>)
VIEWKIT_INSTANTIATE(extern template,
                    ran_on_microkernels<Kokkos::DefaultHostExecutionSpace, ComplexFloat>)
VIEWKIT_INSTANTIATE(extern template,
                    ran_on_microkernels<Kokkos::DefaultHostExecutionSpace, ComplexDouble>)

}  // namespace viewkit::detail::reduce
