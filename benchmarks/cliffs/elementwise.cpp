// Updates, copies and reductions, for the search for cliffs.
#include <viewkit/axpby.hpp>
#include <viewkit/compare.hpp>
#include <viewkit/convert.hpp>
#include <viewkit/dot.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/minmax.hpp>
#include <viewkit/mirror.hpp>
#include <viewkit/norm.hpp>

#include "function.hpp"

namespace viewkit::bench::cliffs {
namespace {

template <class T>
void add_functions() {
  using X = const Arguments&;
  const auto add = [](const Function& function) { functions(type_of<T>).push_back(function); };
  add({"copy", "abcd =abcd", [](X x) { copy(x.view<T, 4>(1), x.view<T, 4>(0)); }, false});
  add({"fill uniform", "=abcd", [](X x) { fill(x.view<T, 4>(0), uniform(-1, 1, 1)); }, false});
  add({"sum", "abcd", [](X x) { sum(x.view<T, 4>(0), x.summation); }});
  add({"dot", "abcd abcd", [](X x) { dot(x.view<T, 4>(0), x.view<T, 4>(1), x.summation); }});
  if constexpr (sizeof(T) <= 4) {
    using Wide = std::conditional_t<sizeof(T) == 2, float, double>;
    add({"convert up", "abcd =+abcd", [](X x) { convert(x.view<Wide, 4>(1), x.view<T, 4>(0)); },
         false});
    add({"convert down", "+abcd =abcd", [](X x) { convert(x.view<T, 4>(1), x.view<Wide, 4>(0)); },
         false});
  }
  if constexpr (sizeof(T) > 2) {
    using Real = detail::RealOf<T>;
    add({"fill normal", "=abcd", [](X x) { fill(x.view<T, 4>(0), normal(0, 1, 1)); }, false});
    add({"scale", "&abcd", [](X x) { scale(-1, x.view<T, 4>(0)); }, false});
    add({"axpby", "abcd &abcd", [](X x) { axpby(0.5, x.view<T, 4>(0), 0.5, x.view<T, 4>(1)); },
         false});
    add({"compare", "abcd abcd",
         [](X x) { static_cast<void>(compare(x.view<T, 4>(0), x.view<T, 4>(1))); }, false});
    for (const auto& [name, kind] :
         {std::pair("norm one", Norm::one), {"norm two", Norm::two}, {"norm max", Norm::max}}) {
      const Norm which = kind;
      add({name, "abcd", [=](X x) { norm(x.view<T, 4>(0), which, x.summation); }});
      add({name + std::string(" along"), "abcd =%acd",
           [=](X x) { norm(x.view<T, 4>(0), along(1), x.view<Real, 3>(1), which, x.summation); }});
    }
    add({"sum along", "abcd =acd",
         [](X x) { sum(x.view<T, 4>(0), along(1), x.view<T, 3>(1), x.summation); }});
    add({"dot along", "abcd abcd =acd", [](X x) {
           dot(x.view<T, 4>(0), x.view<T, 4>(1), along(1), x.view<T, 3>(2), x.summation);
         }});
    add({"batched_dot", "ab ab =a",
         [](X x) { batched_dot(x.view<T, 2>(0), x.view<T, 2>(1), x.view<T, 1>(2), x.summation); }});
  }
  if constexpr (sizeof(T) > 2 && !detail::is_complex<T>) {
    add({"minmax", "abcd", [](X x) { minmax(x.view<T, 4>(0)); }, false});
    add({"minmax along", "abcd =acd =acd",
         [](X x) { minmax(x.view<T, 4>(0), along(1), x.view<T, 3>(1), x.view<T, 3>(2)); }, false});
  }
}

const Registration registration([](auto number) { add_functions<decltype(number)>(); });

}  // namespace
}  // namespace viewkit::bench::cliffs
