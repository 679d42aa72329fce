// From the arguments of a product to its GemmProblem.
#pragma once

#include <string>
#include <utility>

#include <viewkit/detail/core/any_number.hpp>
#include <viewkit/detail/gemm/atomic.hpp>
#include <viewkit/detail/kokkos/checks.hpp>

namespace viewkit::detail {

/// A View whose last two indices are those of a matrix, and how a product is to read it. `Held`
/// is the View's type, or within a call a reference to it: a short call would notice a copy.
template <class Held>
struct OperandView {
  using view_type = std::decay_t<Held>;

  Held view;
  bool is_transposed = false;
  bool is_conjugated = false;

  // `auto`, so that an argument that is no View gets as far as the static_assert that names it.
  KOKKOS_INLINE_FUNCTION auto matrix() const {
    const auto plain = matrix_of<const KernelElementOf<view_type>>(view);
    return is_transposed ? plain.transposed() : plain;
  }

  Shape shape() const {
    Shape all = shape_of(view);
    if (is_transposed) {
      std::swap(all.extents[all.rank - 2], all.extents[all.rank - 1]);
      std::swap(all.strides[all.rank - 2], all.strides[all.rank - 1]);
    }
    return all;
  }
};

template <class View>
KOKKOS_INLINE_FUNCTION OperandView<const View&> gemm_operand(const View& view) {
  return {view};
}

template <class View>
KOKKOS_INLINE_FUNCTION OperandView<const View&> gemm_operand(const OperandView<View>& operand) {
  return {operand.view, operand.is_transposed, operand.is_conjugated};
}

/// The View behind an argument that is either a View or an OperandView.
template <class Argument>
using ViewOf = typename decltype(gemm_operand(std::declval<const Argument&>()))::view_type;

/// Whether a Factor can be alpha or beta for elements of type T. Integers take integers only:
/// 0.5 would silently become 0.
template <class T, class Factor>
inline constexpr bool is_factor_for =
    std::is_constructible_v<T, Factor> &&
    !(is_integer<T> && (is_half<Factor> || std::is_floating_point_v<Factor>));

/// Alpha or beta in the type of the arithmetic.
template <class T, class Factor>
KOKKOS_INLINE_FUNCTION auto factor_for(const Factor& factor) {
  using Accumulator = AccumulatorOf<KernelType<T>>;
  if constexpr (is_real<RealOf<T>> && is_real<RealOf<Factor>>) {
    return convert<Accumulator>(factor);
  } else {
    return convert<Accumulator>(T(factor));
  }
}

/// What the kernels write to.
template <class C>
using EntryOf = std::conditional_t<is_atomic<C>, Atomic<ElementOf<C>>, KernelElementOf<C>>;

template <class Alpha, class A, class B, class Beta, class C, class T = ElementOf<C>>
KOKKOS_INLINE_FUNCTION auto gemm_problem(const Alpha& alpha, const OperandView<A>& a,
                                         const OperandView<B>& b, const Beta& beta, const C& c) {
  return GemmProblem<KernelType<T>, AccumulatorOf<KernelType<T>>, EntryOf<C>>{
      factor_for<T>(alpha),     a.matrix(),      b.matrix(),     factor_for<T>(beta),
      matrix_of<EntryOf<C>>(c), a.is_conjugated, b.is_conjugated};
}

/// Whether Views of these types can be the A, B and C of a product.
template <class A, class B, class C>
inline constexpr bool can_multiply =
    widens_to<ElementOf<C>, ElementOf<A>> && widens_to<ElementOf<C>, ElementOf<B>>;

/// Whether a product with these kernel types goes to mixed.hpp.
template <class A, class B, class C>
inline constexpr bool is_mixed = is_known_half<C> || !std::is_same_v<A, C> || !std::is_same_v<B, C>;

/// EntryOf, with the one Half that is compiled into the library for every 16-bit type.
template <class C>
using WrittenAs =
    std::conditional_t<is_known_half<EntryOf<C>>, Half<float_digits<ElementOf<C>>>, EntryOf<C>>;

template <class Alpha, class A, class B, class Beta, class C, class T = ElementOf<C>>
auto mixed_problem(const Alpha& alpha, const OperandView<A>& a, const OperandView<B>& b,
                   const Beta& beta, const C& c) {
  return GemmProblem<AnyNumber, AccumulatorOf<KernelType<T>>, WrittenAs<C>>{
      factor_for<T>(alpha), any_matrix(a.matrix()),     any_matrix(b.matrix()),
      factor_for<T>(beta),  matrix_of<WrittenAs<C>>(c), a.is_conjugated,
      b.is_conjugated};
}

template <class View>
std::string operand_text(const char* argument, const OperandView<View>& operand) {
  const std::string text = argument_text(argument, operand.view);
  return operand.is_transposed ? "the transpose of " + text : text;
}

}  // namespace viewkit::detail
