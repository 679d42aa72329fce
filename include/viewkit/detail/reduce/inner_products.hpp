// inner_products, from the Views on.
#pragma once

#include <viewkit/detail/reduce/store.hpp>

namespace viewkit::detail::reduce {

/// False, with nothing done, if the GPU or the shapes do not suit them. `out` has the output's
/// strides. src/reduce/inner_products.cpp defines it.
template <class Exec, class T>
bool ran_on_tensor_cores(const Exec& exec, const char* label, const Matrix<const T>& x,
                         const Matrix<const T>& y, const Shape& out, const Rounded<T>& results);

/// Does not block. `out` has the shape of the output.
template <class Exec, class X, class Y, class Out>
void inner_products_into(const Exec& exec, const char* label, const X& x, const Y& y,
                         const Shape& out, const Rounded<Out>& results, Summation summation) {
  auto xs = strided_of<const KernelElementOf<X>>(x);
  auto ys = strided_of<const KernelElementOf<Y>>(y);
  if constexpr (has_cuda_kernels<Exec> && is_blas_type<Out> && alignof(Out) == sizeof(Out) &&
                std::is_same_v<KernelElementOf<X>, Out> &&
                std::is_same_v<KernelElementOf<Y>, Out>) {
    const auto matrix = [](const Strided<const Out>& v) {
      return Matrix<const Out>{v.data, v.shape.extents[0], v.shape.extents[1], v.shape.strides[0],
                               v.shape.strides[1]};
    };
    if (summation == Summation::fast && out.rank == 2 &&
        ran_on_tensor_cores(exec, label, matrix(xs), matrix(ys), out, results))
      return;
  }
  // A dot along axis 0 of two Views of rank 3, which broadcast X and Y.
  xs.shape.rank = ys.shape.rank += 1;
  xs.shape.extents[2] = ys.shape.extents[1];
  ys.shape.strides[2] = std::exchange(ys.shape.strides[1], 0);
  dots_along(exec, label, axes_problem(xs, ys, 1 << 0, out), results, summation);
}

}  // namespace viewkit::detail::reduce
