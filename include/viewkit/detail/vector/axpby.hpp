// scale and axpby, from the descriptors on.
#pragma once

#include <viewkit/detail/core/axes.hpp>
#include <viewkit/detail/reduce/host_sums.hpp>
#include <viewkit/detail/reduce/nested.hpp>
#include <viewkit/detail/vector/cpu_vectors.hpp>
#include <viewkit/detail/vector/factor.hpp>
#include <viewkit/detail/vector/formula.hpp>

namespace viewkit::detail::vector {

/// y = alpha x + beta y. x and y have the same extents, and are the same elements or share none.
template <class T>
struct Update {
  Factor<T> alpha;
  Strided<const T> x;
  Factor<T> beta;
  Strided<T> y;

  bool is_in_place() const {
    bool is_same = x.data == y.data;
    for (int d = 0; d < y.shape.rank; ++d) {
      is_same = is_same && (y.shape.extents[d] == 1 || x.shape.strides[d] == y.shape.strides[d]);
    }
    return is_same;
  }
};

template <class Alpha, class X, class Beta, class Y, class T = KernelElementOf<Y>>
KOKKOS_INLINE_FUNCTION Update<T> update_of(const Alpha& alpha, const X& x, const Beta& beta,
                                           const Y& y) {
  return {factor_of<ElementOf<Y>>(alpha), strided_of<const T>(x), factor_of<ElementOf<Y>>(beta),
          strided_of<T>(y)};
}

/// Each thread of a GPU loads `count` elements, a warp apart, before it stores any.
template <class T, int warp_size, bool is_contiguous>
struct AxpbyKernel {
  static constexpr int count = is_contiguous ? 32 / sizeof(T) : 2;

  Factor<T> alpha;
  const T* x;
  Factor<T> beta;
  T* y;
  Axes axes;  ///< In the order of y's memory, so its `x` is y and its `y` is x.
  Index size;

  static Index threads_for(Index elements) {
    return divide_up(elements, warp_size * count) * warp_size;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index thread) const {
    const Index first = (thread - thread % warp_size) * count + thread % warp_size;
    const auto formula = Combination<T>::of(alpha.get(), beta.get());
    const auto taken = static_cast<int>(lesser<Index>(size - first, count * warp_size));
    const T* const u = formula.u_is_y ? y : x;
    const T* const v = formula.u_is_y ? x : y;
    T* places[count];
    T us[count] = {};
    T vs[count] = {};
    VIEWKIT_UNROLL
    for (int k = 0; k < count; ++k) {
      const Index position = first + k * warp_size;
      const Displacement at =
          is_contiguous ? Displacement{position, position} : axes.offset(position);
      places[k] = y + at.x;
      if (k * warp_size >= taken) continue;
      if (formula.terms > 0) us[k] = u[formula.u_is_y ? at.x : at.y];
      if (formula.terms > 1) vs[k] = v[formula.u_is_y ? at.y : at.x];
    }
    VIEWKIT_UNROLL
    for (int k = 0; k < count; ++k) {
      if (k * warp_size < taken) *places[k] = formula(us[k], vs[k]);
    }
  }
};

/// Does not block.
template <class Exec, class T>
void run_update(const Exec& exec, const char* label, const Update<T>& update) {
  Axes axes = Axes::of(update.y.shape, update.x.shape, {});
  const Index size = axes.size();
  if (size == 0) return;
  if constexpr (runs_on_host<Exec>) {
    const Axis run = axes.take(axes.first_long_axis(8));
    const Index threads = reduce::host_threads_for(exec, 2 * size * Index{sizeof(T)});
    launch_range(exec, label, threads, [&](Index piece) {
      const auto visit = [&](Index outer, Index first, Index count) {
        const Displacement at = axes.offset(outer) + run.step * first;
        cpu::axpby<T>(update.alpha.get(), {update.x.data + at.y, count, run.step.y},
                      update.beta.get(), {update.y.data + at.x, count, run.step.x});
      };
      for_each_stretch(reduce::piece_begin(size, piece, threads),
                       reduce::piece_begin(size, piece + 1, threads), run.extent, size, visit);
    });
  } else {
    const auto launch = [&](auto is_contiguous) {
      using Kernel = AxpbyKernel<T, Backend<Exec>::warp_size, decltype(is_contiguous)::value>;
      launch_range<Kokkos::LaunchBounds<256>>(
          exec, label, Kernel::threads_for(size),
          Kernel{update.alpha, update.x.data, update.beta, update.y.data, axes, size});
    };
    const Displacement step = axes.at[0].step;
    axes.rank == 1 && step.x == 1 && step.y == 1 ? launch(std::true_type())
                                                 : launch(std::false_type());
  }
}

VIEWKIT_FOR_SCALARS(extern template, run_update)

/// Inside a kernel.
template <class Threads, class T>
KOKKOS_INLINE_FUNCTION void nested_update(const Threads& threads, const Update<T>& update) {
  const T alpha = update.alpha.get();
  const T beta = update.beta.get();
  const Shape& shape = update.y.shape;
#if VIEWKIT_ON_DEVICE
  const auto formula = Combination<T>::of(alpha, beta);
  threads.for_each(shape.size(), [&](Index i) {
    const T& x = update.x[i];
    T& y = update.y[i];
    y = formula(formula.u_is_y ? y : x, formula.u_is_y ? x : y);
  });
#else
  // The bits are promised in a kernel too.
  const DefaultEnvironment environment(/*uses_long_double=*/false);
  constexpr Index piece = 256;
  const int last = greater(shape.rank - 1, 0);
  const Index length = greater<Index>(shape.extents[last], 1);
  const Index pieces = divide_up(length, piece);
  threads.for_each(shape.size() / length * pieces, [&](Index i) {
    const Index position = i / pieces * length + i % pieces * piece;
    const Index count = lesser(piece, length - i % pieces * piece);
    cpu::axpby<T>(alpha, {&update.x[position], count, update.x.shape.strides[last]}, beta,
                  {&update.y[position], count, shape.strides[last]});
  });
#endif
}

}  // namespace viewkit::detail::vector
