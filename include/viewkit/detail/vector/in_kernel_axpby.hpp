// scale and axpby inside a kernel.
#pragma once

#include <viewkit/arithmetic.hpp>
#include <viewkit/detail/backend/in_kernel.hpp>
#include <viewkit/detail/vector/axpby.hpp>

namespace viewkit::detail::vector {

/// On a host, the shortest innermost loop for which the SIMD kernels make up for the call.
inline constexpr Index least_call_length = 48;

/// On a host, through the SIMD kernels.
template <class Crew, int depth, class T>
void update_by_runs(Crew crew, LoopNest<depth> loops, T alpha, const T* xs, T beta, T* ys,
                    bool conjugates_x) {
  const Index piece = divide_up(loops.extent, crew.size());
  crew.for_each(crew.size(), [&](int thread) {
    const Index first = thread * piece, count = lesser(piece, loops.extent - first);
    if (count <= 0) return;
    loops.outer.template for_each<false>([&](Index x, Index y) {
      update_rows<T>(alpha, {xs + x + first * loops.x_stride, 1, count, 0, loops.x_stride}, beta,
                     {ys + y + first * loops.y_stride, 1, count, 0, loops.y_stride}, conjugates_x);
    });
  });
  crew.sync();
}

template <class Crew, class Alpha, class X, class Beta, class Y>
KOKKOS_FORCEINLINE_FUNCTION void update_in_kernel(const Crew& crew, const Alpha& given_alpha,
                                                  const OperandView<X>& x, const Beta& given_beta,
                                                  const Y& y, Arithmetic arithmetic) {
  using T = KernelElementOf<Y>;
  const T alpha = factor_of<ElementOf<Y>>(given_alpha).get();
  const T beta = factor_of<ElementOf<Y>>(given_beta).get();
  const T* const xs = pointer_of<const T>(x.view);
  T* const ys = pointer_of<T>(y);
  auto loops = loops_over(x, operand_of(y));
  const auto x_at = [&](Index i) VIEWKIT_INLINED { return conjugate_if(x.is_conjugated, xs[i]); };

#if VIEWKIT_ON_DEVICE
  if (arithmetic == Arithmetic::reproducible) {
    const auto formula = Combination<T>::of(alpha, beta);
    return for_each_element(crew, loops, [&](Index i, Index j) VIEWKIT_INLINED {
      const T u = is_zero(alpha) ? T(0) : x_at(i), v = is_zero(beta) ? T(0) : ys[j];
      ys[j] = formula.u_is_y ? formula(v, u) : formula(u, v);
    });
  }
#else
  if (arithmetic == Arithmetic::reproducible) {
    const DefaultEnvironment environment(/*uses_long_double=*/false);
    return update_by_runs(crew, loops.copied(), alpha, xs, beta, ys, x.is_conjugated);
  }
  if (loops.extent >= least_call_length && loops.x_stride == 1 && loops.y_stride == 1)
    return update_by_runs(crew, loops.copied(), alpha, xs, beta, ys, x.is_conjugated);
#endif

  const bool reads_y = !(beta == T(0));
  if (alpha == T(0)) {
    for_each_element(crew, loops, [&](Index, Index j) VIEWKIT_INLINED {
      ys[j] = reads_y ? scaled(beta, ys[j]) : T(0);
    });
  } else {
    for_each_element(crew, loops, [&](Index i, Index j) VIEWKIT_INLINED {
      ys[j] = reads_y ? scaled(alpha, x_at(i)) + scaled(beta, ys[j]) : scaled(alpha, x_at(i));
    });
  }
}

template <class Crew, class Alpha, class X>
KOKKOS_FORCEINLINE_FUNCTION void kernel_scale(const Crew& crew, const Alpha& alpha, const X& x,
                                              Arithmetic arithmetic) {
  VIEWKIT_ASSERT_UPDATED(VIEWKIT_IN_KERNEL("scale"), "x", X);
  update_in_kernel(crew, alpha, operand_of(x), 0, x, arithmetic);
}

template <class Crew, class Alpha, class X, class Beta, class Y>
KOKKOS_FORCEINLINE_FUNCTION void kernel_axpby(const Crew& crew, const Alpha& alpha, const X& x,
                                              const Beta& beta, const Y& y, Arithmetic arithmetic) {
  VIEWKIT_ASSERT_AXPBY(VIEWKIT_IN_KERNEL("axpby"));
  VIEWKIT_REQUIRE_SAME_EXTENTS(VIEWKIT_IN_KERNEL("axpby") ": x and y must have the same extents", x,
                               y);
  update_in_kernel(crew, alpha, operand_of(x), beta, y, arithmetic);
}

}  // namespace viewkit::detail::vector
