// Batches with no index, and with several that do not merge into one.
#include <viewkit/compare.hpp>
#include <viewkit/dot.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/mirror.hpp>

#include "batched.hpp"

namespace solve_test {

using Kokkos::ALL, Kokkos::View;

TEST_CASE("a batch without an index is one matrix") {
  using namespace viewkit;
  const View<double*> memory = upload(std::vector<double>{2, 1, 1, 2});
  const View<const double**> a(memory.data(), 2, 2);
  const View<double*> values("values", 2), b = upload(std::vector<double>{4, 5});
  const View<double> determinant("determinant");
  const View<int> status("status");
  fill(status, 9);

  batched_eigh(a, values, status);
  CHECK(compare(values, upload(std::vector<double>{1, 3}), Tolerance::ulps(4)).ok());
  CHECK(compare(status, 0).ok());
  batched_solve(a, b, status);
  CHECK(download(b) == std::vector<double>{1, 2});
  batched_determinant(a, determinant);
  CHECK(compare(determinant, 3).ok());
}

/// `outer` and `inner` give the extents and the steps of the two indices, in problems.
void check_two_indices(int n, std::pair<Index, Index> outer, std::pair<Index, Index> inner) {
  using namespace viewkit;
  CAPTURE(n, outer.first, outer.second, inner.first, inner.second);
  const Index count = (outer.first - 1) * outer.second + (inner.first - 1) * inner.second + 1;
  using Matrices = View<double***, Kokkos::LayoutRight>;
  const auto stack = [&](const auto& flat, auto* type, auto... own) {
    return Strided<std::remove_pointer_t<decltype(type)>>(
        flat.data(), Kokkos::LayoutStride(outer.first, outer.second * flat.stride(0), inner.first,
                                          inner.second * flat.stride(0), own...));
  };
  const auto matrices = [&](const Matrices& flat) {
    return stack(flat, static_cast<double*****>(nullptr), n, n, n, 1);
  };
  const auto vectors = [&](const View<double**>& flat) {
    return stack(flat, static_cast<double****>(nullptr), n, flat.stride(1));
  };

  const Matrices as("as", count, n, n), zs("zs", count, n, n), flat_zs("flat_zs", count, n, n);
  const View<double**> ws("ws", count, n), flat_ws("flat_ws", count, n);
  const View<int*> flat_status("flat_status", count);
  const View<int**> status("status", outer.first, inner.first);
  const auto close = [](const auto& x, const auto& y) {
    return compare(x, y, Tolerance::relative(1e-6, 1e-8)).ok();
  };
  fill(as, uniform(-1.0, 1.0, n));
  fill(status, 9);

  batched_eigh(as, flat_ws, flat_status);
  batched_eigh(matrices(as), vectors(ws), status);
  CHECK(close(vectors(ws), vectors(flat_ws)));
  CHECK(compare(status, 0).ok());

  batched_solve(as, flat_ws, flat_status);
  batched_solve(matrices(as), vectors(ws), status);
  CHECK(compare(vectors(ws), vectors(flat_ws), Tolerance::relative(1e-4, 1e-6)).ok());

  batched_polar(as, flat_zs, Matrices("ps", count, n, n), flat_status);
  batched_polar(matrices(as), matrices(zs), View<double****>("ps", outer.first, inner.first, n, n),
                status);
  CHECK(close(matrices(zs), matrices(flat_zs)));
  // Nothing between the problems is written. A unitary matrix has the squared norm n.
  CHECK(std::abs(dot(zs, zs) / (n * outer.first * inner.first) - 1) < 1e-9);
}

TEST_CASE("several batch indices give what one gives", "[paths]") {
  const int n = GENERATE(3, 6, 20);
  check_two_indices(n, {5, 40}, {40, 1});
  check_two_indices(n, {5, 43}, {40, 1});
  check_two_indices(n, {50, 1}, {3, 52});
  check_two_indices(n, {30, 5}, {2, 2});
  check_two_indices(n, {1, 1}, {1, 1});
}

TEST_CASE("more runs than a GPU's grid has rows") {
  using namespace viewkit;
  const View<float*****, Kokkos::LayoutRight> whole("whole", 300, 251, 17, 1, 1);
  const auto as = Kokkos::subview(whole, ALL, std::pair(0, 250), std::pair(0, 16), ALL, ALL);
  const View<float***> determinants("determinants", 300, 250, 16);
  fill(whole, uniform(-1.0, 1.0, 1));
  batched_determinant(as, determinants);
  CHECK(compare(determinants, Kokkos::subview(as, ALL, ALL, ALL, 0, 0)).ok());
}

}  // namespace solve_test
