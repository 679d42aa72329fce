// Products, for the search for cliffs.
#include <viewkit/apply_matrix.hpp>
#include <viewkit/batched_gemm.hpp>
#include <viewkit/batched_gemv.hpp>
#include <viewkit/gemm.hpp>
#include <viewkit/gemv.hpp>
#include <viewkit/inner_products.hpp>

#include "function.hpp"

namespace viewkit::bench::cliffs {
namespace {

/// Of Ts, into a C of Results. `mark` stands before the indices of C.
template <class T, class Result>
void add_products(const std::string& suffix, const std::string& mark) {
  using X = const Arguments&;
  const auto add = [&](const char* name, const char* inputs, const char* output, Index most_side,
                       const char* terms, const std::function<void(X)>& call) {
    functions(type_of<T>)
        .push_back({name + suffix, inputs + mark + output, call, true, most_side, terms});
  };
  add("gemm", "mk kn ", "mn", 8000, "mnk", [](X x) {
    gemm(1, x.view<T, 2>(0), x.view<T, 2>(1), 0, x.view<Result, 2>(2), x.arithmetic);
  });
  add("gemm of adjoint", "im in ", "mn", 128, "mni", [](X x) {
    gemm(1, adjoint(x.view<T, 2>(0)), x.view<T, 2>(1), 0, x.view<Result, 2>(2), x.arithmetic);
  });
  add("batched_gemm", "imk ikn ", "imn", 256, "imnk", [](X x) {
    batched_gemm(1, x.view<T, 3>(0), x.view<T, 3>(1), 0, x.view<Result, 3>(2), x.arithmetic);
  });
  add("batched_gemv", "imk ik ", "im", 256, "imk", [](X x) {
    batched_gemv(1, x.view<T, 3>(0), x.view<T, 2>(1), 0, x.view<Result, 2>(2), x.arithmetic);
  });
  add("apply_matrix", "mk ikn ", "imn", 32, "imnk", [](X x) {
    apply_matrix(1, x.view<T, 2>(0), x.view<T, 3>(1), along(1), 0, x.view<Result, 3>(2),
                 x.arithmetic);
  });
}

template <class T>
void add_functions() {
  using X = const Arguments&;
  add_products<T, T>("", " =");
  if constexpr (std::is_same_v<T, float>) add_products<T, double>(" into double", " =+");
  if constexpr (sizeof(T) > 2) {
    const auto add = [](const Function& function) { functions(type_of<T>).push_back(function); };
    add({"gemv", "ab b =a",
         [](X x) { gemv(1, x.view<T, 2>(0), x.view<T, 1>(1), 0, x.view<T, 1>(2), x.arithmetic); }});
    add({"inner_products", "im in =mn",
         [](X x) {
           inner_products(x.view<T, 2>(0), x.view<T, 2>(1), x.view<T, 2>(2), x.summation);
         },
         true, 128, "mni", "gemm of adjoint"});
  }
}

const Registration registration([](auto number) { add_functions<decltype(number)>(); });

}  // namespace
}  // namespace viewkit::bench::cliffs
