// The dots of all columns of one matrix with all columns of another.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <viewkit/detail/reduce/inner_products.hpp>
#include <viewkit/detail/reduce/signatures.hpp>

namespace viewkit {

/// out(i, j) = dot(column i of X, column j of Y). Y and out may both have rank 1. Does not block.
/// Throws Error if the shapes disagree, or if `out` overlaps X, Y or itself.
template <class Exec, class X, class Y, class Out, detail::IfExecutionSpace<Exec> = 0>
void inner_products(const Exec& exec, const X& x, const Y& y, const Out& out,
                    Summation summation = Summation::fast) {
  namespace reduce = detail::reduce;
  VIEWKIT_ASSERT_INNER_PRODUCTS("viewkit::inner_products", X, Y, Out);
  VIEWKIT_ASSERT_REACHES("viewkit::inner_products", "X, Y and out", Exec, X, Y, Out);
  constexpr const char* function = "viewkit::inner_products";
  const detail::Call call(exec, function, x, y, out);
  reduce::require_inner_products(function, x, y, out);
  reduce::inner_products_into(exec, function, x, y, detail::shape_of(out),
                              reduce::rounded_into(out), summation);
}

template <class X, class Y, class Out, detail::IfNotExecutionSpace<X> = 0>
void inner_products(const X& x, const Y& y, const Out& out, Summation summation = Summation::fast) {
  viewkit::inner_products(detail::default_instance<X>(), x, y, out, summation);
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
