// The batched solves against NumPy's, on problems that numpy_systems.py writes.
#include <cstdlib>

#include <viewkit/cholesky.hpp>
#include <viewkit/compare.hpp>
#include <viewkit/least_squares.hpp>
#include <viewkit/lu.hpp>
#include <viewkit/npy.hpp>

#include "reduce/reduction_data.hpp"
#include "support/scratch.hpp"

namespace viewkit::test {
namespace {

using reduction_test::ComplexDouble;

const Scratch& numpy_folder() {
  static const Scratch folder;
  static const int status = std::system(
      ("'" VIEWKIT_PYTHON "' '" VIEWKIT_NUMPY_SCRIPT "' '" + folder.path("") + "'").c_str());
  REQUIRE(status == 0);
  return folder;
}

TEMPLATE_TEST_CASE("the solves agree with NumPy", "", double, ComplexDouble) {
  using Stack = Kokkos::View<TestType***>;
  const std::string size = GENERATE("7", "45");
  const auto path = [&](const std::string& name) {
    return numpy_folder().path((detail::is_complex<TestType> ? "complex_" : "real_") + size + '_' +
                               name + ".npy");
  };
  const auto load = [&](const std::string& name) { return load_npy<Stack>(path(name)); };
  const auto check = [&](const Stack& found, const std::string& name) {
    CAPTURE(size, name);
    CHECK_NOTHROW(require_close(found, load(name), Tolerance::relative(1e-9, 1e-10)));
  };
  const Stack as = load("a"), bs = load("b"), inverses = load("a"), ls = load("lower");
  const Kokkos::View<int*> status("status", as.extent(0));

  batched_solve(as, bs, status);
  check(bs, "solution");
  batched_inverse(as, inverses, status);
  check(inverses, "inverse");
  batched_cholesky(ls, status);
  check(ls, "cholesky");

  for (const std::string shape : {"tall", "wide"}) {
    const Stack rectangles = load(shape), given = load(shape + "_b");
    const Stack xs("xs", as.extent(0), rectangles.extent(2), given.extent(2));
    batched_least_squares(rectangles, given, xs, status);
    check(xs, shape + "_x");
    CHECK(compare(status, load_npy<Kokkos::View<int*>>(path(shape + "_ranks"))).ok());
  }
}

}  // namespace
}  // namespace viewkit::test
