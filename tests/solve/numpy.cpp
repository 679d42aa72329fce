// The batched solves against NumPy's, on problems that numpy_systems.py writes.
#include <cstdlib>

#include <viewkit/cholesky.hpp>
#include <viewkit/compare.hpp>
#include <viewkit/eigh.hpp>
#include <viewkit/least_squares.hpp>
#include <viewkit/lu.hpp>
#include <viewkit/npy.hpp>
#include <viewkit/qr.hpp>
#include <viewkit/svd.hpp>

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
  const auto check = [&](const auto& found, const std::string& name) {
    CAPTURE(size, name);
    CHECK_NOTHROW(require_close(found, load_npy<std::decay_t<decltype(found)>>(path(name)),
                                Tolerance::relative(1e-9, 1e-10)));
  };
  const Stack as = load("a"), bs = load("b"), inverses = load("a"), ls = load("lower");
  const Kokkos::View<int*> status("status", as.extent(0));

  batched_solve(as, bs, status);
  check(bs, "solution");
  batched_inverse(as, inverses, status);
  check(inverses, "inverse");
  batched_cholesky(ls, status);
  check(ls, "cholesky");

  const Kokkos::View<TestType*> determinants("determinants", as.extent(0));
  const Kokkos::View<double**> values("values", as.extent(0), as.extent(1));
  const Kokkos::View<TestType**> taus("taus", as.extent(0), as.extent(1));
  batched_determinant(as, determinants);
  check(determinants, "determinant");
  batched_eigh(as, values, status);
  check(values, "eigenvalues");
  batched_svd(as, values, status);
  check(values, "singular_values");
  batched_polar(as, inverses, ls, status);
  check(inverses, "unitary");
  batched_qr(as, taus);
  check(as, "qr");
  check(taus, "taus");

  for (const std::string shape : {"tall", "wide"}) {
    const Stack rectangles = load(shape), given = load(shape + "_b");
    const Stack xs("xs", as.extent(0), rectangles.extent(2), given.extent(2));
    batched_least_squares(rectangles, given, xs, status);
    check(xs, shape + "_x");
    CHECK(compare(status, load_npy<Kokkos::View<int*>>(path(shape + "_ranks"))).ok());
    const Stack pseudo_inverses("inverses", as.extent(0), rectangles.extent(2),
                                rectangles.extent(1));
    batched_pseudo_inverse(rectangles, pseudo_inverses, status);
    check(pseudo_inverses, shape + "_inverse");
  }
}

}  // namespace
}  // namespace viewkit::test
