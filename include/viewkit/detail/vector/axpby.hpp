// scale and axpby, from the descriptors on.
#pragma once

#include <viewkit/detail/copy/element_loop.hpp>
#include <viewkit/detail/kokkos/operand.hpp>
#include <viewkit/detail/reduce/host_sums.hpp>
#include <viewkit/detail/reduce/signatures.hpp>
#include <viewkit/detail/vector/cpu_vectors.hpp>
#include <viewkit/detail/vector/factor.hpp>
#include <viewkit/detail/vector/formula.hpp>

#define VIEWKIT_ASSERT_UPDATED(function, name, Y)                                             \
  VIEWKIT_ASSERT_BLAS_VIEW(function, name, Y);                                                \
  static_assert(detail::is_writable<Y> && !detail::is_atomic<Y>,                              \
                function ": " name " must have neither const elements nor the Atomic trait"); \
  VIEWKIT_ASSERT_FACTOR(function, "alpha", Alpha, detail::ElementOf<Y>)

#define VIEWKIT_ASSERT_AXPBY(function)                                \
  VIEWKIT_ASSERT_UPDATED(function, "y", Y);                           \
  VIEWKIT_ASSERT_OPERANDS(function, "x and y", detail::ViewOf<X>, Y); \
  VIEWKIT_ASSERT_FACTOR(function, "beta", Beta, detail::ElementOf<Y>)

namespace viewkit::detail::vector {

/// y = alpha x + beta y. x and y have the same extents, and are the same elements or share none.
template <class T>
struct Update {
  Factor<T> alpha;
  Strided<const T> x;
  Factor<T> beta;
  Strided<T> y;
  bool conjugates_x;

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
  const auto operand = operand_of(x);
  return {factor_of<ElementOf<Y>>(alpha),
          {pointer_of<const T>(operand.view), operand.shape()},
          factor_of<ElementOf<Y>>(beta),
          strided_of<T>(y),
          operand.is_conjugated};
}

/// Part of an update, on the calling CPU thread.
template <class T>
void update_rows(const T& alpha, const Matrix<const T>& x, const T& beta, const Matrix<T>& y,
                 bool conjugates_x) {
  if (!is_complex<T> || !conjugates_x || is_zero(alpha)) return cpu::axpby<T>(alpha, x, beta, y);
  constexpr Index piece = 256;
  for_each_stretch(0, x.rows * x.columns, x.columns, piece, [&](Index i, Index first, Index count) {
    T conjugates[piece];
    for (Index j = 0; j < count; ++j) conjugates[j] = conjugate_if(true, x(i, first + j));
    cpu::axpby<T>(alpha, {conjugates, 1, count, 0, 1}, beta, y.block(i, first, 1, count));
  });
}

/// The body of an element loop on a GPU. A Displacement's `x` is the offset in y, and its `y` is
/// the offset in x.
template <class T>
struct UpdateElements {
  Factor<T> alpha;
  const T* x;
  Factor<T> beta;
  T* y;
  bool conjugates_x;

  struct Operands {
    T u;
    T v;
  };

  template <class ElementLoop>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const ElementLoop& loop) const {
    const auto formula = Combination<T>::of(alpha.get(), beta.get());
    const T* const u = formula.u_is_y ? y : x;
    const T* const v = formula.u_is_y ? x : y;
    const auto read = [&](const Displacement& at) {
      return Operands{formula.terms > 0 ? u[formula.u_is_y ? at.x : at.y] : T(0),
                      formula.terms > 1 ? v[formula.u_is_y ? at.y : at.x] : T(0)};
    };
    loop(read, [&](const Displacement& at, const Operands& held) {
      y[at.x] = formula(conjugate_if(conjugates_x && !formula.u_is_y, held.u),
                        conjugate_if(conjugates_x && formula.u_is_y, held.v));
    });
  }
};

/// Does not block.
template <class Exec, class T>
void run_update(const Exec& exec, const char* label, const Update<T>& update) {
  const Axes axes = Axes::of(update.y.shape, update.x.shape, {});
  if constexpr (runs_on_host<Exec>) {
    launch_host_tiles(exec, label, axes, update.y.data, update.x.data, [&](HostTiling::Tile tile) {
      TransposedSource<T> source;
      const T* const x =
          is_zero(update.alpha.get()) ? update.x.data : source.of(update.x.data, tile);
      const auto& [corner, outer, inner] = tile;
      update_rows<T>(
          update.alpha.get(),
          {x + corner.y, outer.extent, inner.extent, outer.step.y, inner.step.y}, update.beta.get(),
          {update.y.data + corner.x, outer.extent, inner.extent, outer.step.x, inner.step.x},
          update.conjugates_x);
    });
  } else {
    launch_element_loop<64 / sizeof(T)>(exec, label, axes,
                                        UpdateElements<T>{update.alpha, update.x.data, update.beta,
                                                          update.y.data, update.conjugates_x});
  }
}

VIEWKIT_FOR_SCALARS(extern template, run_update)

}  // namespace viewkit::detail::vector
