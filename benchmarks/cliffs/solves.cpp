// Solves and factorisations, for the search for cliffs.
#include <viewkit/cholesky.hpp>
#include <viewkit/eigh.hpp>
#include <viewkit/least_squares.hpp>
#include <viewkit/lu.hpp>
#include <viewkit/qr.hpp>
#include <viewkit/svd.hpp>
#include <viewkit/triangular_solve.hpp>
#include <viewkit/tridiagonal.hpp>

#include "function.hpp"

namespace viewkit::bench::cliffs {
namespace {

template <class T>
void add_functions() {
  using X = const Arguments&;
  using Real = detail::RealOf<T>;
  const auto add = [](const char* name, const char* operands, Index most_side, const char* terms,
                      const std::function<void(X)>& call) {
    functions(type_of<T>).push_back({name, operands, call, true, most_side, terms});
  };
  add("batched_solve", "inn !in =#i", 200, "innn", [](X x) {
    batched_solve(x.view<T, 3>(0), x.view<T, 2>(1), x.view<int, 1>(2), x.arithmetic);
  });
  add("batched_inverse", "inn =inn =#i", 200, "innn", [](X x) {
    batched_inverse(x.view<T, 3>(0), x.view<T, 3>(1), x.view<int, 1>(2), x.arithmetic);
  });
  add("batched_determinant", "inn =i", 200, "innn",
      [](X x) { batched_determinant(x.view<T, 3>(0), x.view<T, 1>(1), x.arithmetic); });
  add("batched_lu", "!inn =#in =#i", 200, "innn",
      [](X x) { batched_lu(x.view<T, 3>(0), x.view<int, 2>(1), x.view<int, 1>(2), x.arithmetic); });
  add("batched_cholesky", "!^inn =#i", 200, "innn",
      [](X x) { batched_cholesky(x.view<T, 3>(0), x.view<int, 1>(1), x.arithmetic); });
  add("batched_cholesky_solve", "^inn !ink", 100, "innk",
      [](X x) { batched_cholesky_solve(x.view<T, 3>(0), x.view<T, 3>(1), x.arithmetic); });
  add("batched_triangular_solve", "^inn !ink =#i", 100, "innk", [](X x) {
    batched_triangular_solve(x.view<T, 3>(0), x.view<T, 3>(1), x.view<int, 1>(2), Triangle::lower,
                             Diagonal::stored, x.arithmetic);
  });
  add("batched_qr", "!imn =ir", 100, "imnr",
      [](X x) { batched_qr(x.view<T, 3>(0), x.view<T, 2>(1), x.arithmetic); });
  add("batched_least_squares", "imn im =in =#i", 100, "imnr", [](X x) {
    batched_least_squares(x.view<T, 3>(0), x.view<T, 2>(1), x.view<T, 2>(2), x.view<int, 1>(3),
                          automatic, x.arithmetic);
  });
  add("batched_pseudo_inverse", "imn =inm =#i", 64, "imnr3", [](X x) {
    batched_pseudo_inverse(x.view<T, 3>(0), x.view<T, 3>(1), x.view<int, 1>(2), automatic,
                           x.arithmetic);
  });
  add("batched_eigh", "inn =%in =inn =#i", 64, "innn33", [](X x) {
    batched_eigh(x.view<T, 3>(0), x.view<Real, 2>(1), x.view<T, 3>(2), x.view<int, 1>(3),
                 x.arithmetic);
  });
  add("batched_svd", "imn =%ir =imr =inr =#i", 64, "imnr333", [](X x) {
    batched_svd(x.view<T, 3>(0), x.view<Real, 2>(1), x.view<T, 3>(2), x.view<T, 3>(3),
                x.view<int, 1>(4), x.arithmetic);
  });
  add("batched_polar", "inn =inn =inn =#i", 64, "innn333", [](X x) {
    batched_polar(x.view<T, 3>(0), x.view<T, 3>(1), x.view<T, 3>(2), x.view<int, 1>(3),
                  x.arithmetic);
  });
  add("tridiagonal_solve", "abc ^abc abc !abc =#ac", 1, "", [](X x) {
    tridiagonal_solve(x.view<T, 3>(0), x.view<T, 3>(1), x.view<T, 3>(2), x.view<T, 3>(3), along(1),
                      x.view<int, 2>(4), Ends::open, x.arithmetic);
  });
}

const Registration registration([](auto number) {
  if constexpr (sizeof number > 2) add_functions<decltype(number)>();
});

}  // namespace
}  // namespace viewkit::bench::cliffs
