// Many matrix products of one shape in one call.
#pragma once

#include <viewkit/detail/gemm/batched.hpp>
#include <viewkit/gemm_operand.hpp>

namespace viewkit {

/// Cs(i) = alpha As(i) Bs(i) + beta Cs(i) over Views of rank 3 whose first index is the batch.
/// With beta 0, Cs is not read; with alpha 0 or k 0, As and Bs are not. Does not block.
/// Throws Error if the shapes disagree, or if Cs overlaps As, Bs or itself.
template <class Exec, class Alpha, class As, class Bs, class Beta, class Cs,
          detail::IfExecutionSpace<Exec> = 0>
void batched_gemm(const Exec& exec, const Alpha& alpha, const As& as, const Bs& bs,
                  const Beta& beta, const Cs& cs) {
  using detail::argument_text, detail::ElementOf, detail::is_view_of_rank;
  static_assert(is_view_of_rank<As, 3>, "viewkit::batched_gemm: As must be a View of rank 3");
  static_assert(is_view_of_rank<Bs, 3>, "viewkit::batched_gemm: Bs must be a View of rank 3");
  static_assert(is_view_of_rank<Cs, 3>, "viewkit::batched_gemm: Cs must be a View of rank 3");
  static_assert(detail::is_writable<Cs>, "viewkit::batched_gemm: Cs must not have const elements");
  using T = ElementOf<Cs>;
  static_assert(std::is_same_v<ElementOf<As>, T> && std::is_same_v<ElementOf<Bs>, T>,
                "viewkit::batched_gemm: As and Bs must have the element type of Cs");
  static_assert(detail::is_factor_for<T, Alpha> && detail::is_factor_for<T, Beta>,
                "viewkit::batched_gemm: alpha and beta must convert to the element type of Cs");
  static_assert(detail::can_access<Exec, As, Bs, Cs>,
                "viewkit::batched_gemm: the execution space must be able to access As, Bs and Cs");
  static_assert(detail::can_compute<Exec, T>, "viewkit::batched_gemm: a GPU has no long double");

  constexpr const char* function = "viewkit::batched_gemm";
  const detail::Call call(exec, function, as, bs, cs);
  if (as.extent(0) != cs.extent(0) || bs.extent(0) != cs.extent(0) ||
      as.extent(1) != cs.extent(1) || bs.extent(2) != cs.extent(2) ||
      as.extent(2) != bs.extent(1)) {
    detail::fail(function, argument_text("As", as), ", ", argument_text("Bs", bs), " and ",
                 argument_text("Cs", cs),
                 " must be count x m x k, count x k x n and count x m x n");
  }
  detail::require_separate_output(function, detail::Argument("Cs", cs), detail::Argument("As", as),
                                  detail::Argument("Bs", bs));
  using Operand = const detail::KernelType<T>;
  detail::run_batched_gemm(
      exec, detail::gemm_batch(detail::factor_for<T>(alpha), detail::strided_of<Operand>(as),
                               detail::strided_of<Operand>(bs), detail::factor_for<T>(beta),
                               detail::strided_of<detail::EntryOf<Cs>>(cs)));
}

template <class Alpha, class As, class Bs, class Beta, class Cs>
void batched_gemm(const Alpha& alpha, const As& as, const Bs& bs, const Beta& beta, const Cs& cs) {
  viewkit::batched_gemm(detail::default_instance<As>(), alpha, as, bs, beta, cs);
}

}  // namespace viewkit
