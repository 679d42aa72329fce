// DynRankView, OffsetView and mdspan give what a View of the same elements gives.
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_OffsetView.hpp>
#if __has_include(<Kokkos_StdAlgorithms.hpp>)
#include <Kokkos_StdAlgorithms.hpp>  // Its `begin` must not confuse Catch2.
#endif
#include <catch2/catch_template_test_macros.hpp>

#include <viewkit/catch2.hpp>
#include <viewkit/viewkit.hpp>

#include "support/scratch.hpp"

namespace viewkit::test {

using Catch::Matchers::ContainsSubstring;
using Left = Kokkos::LayoutLeft;

// Each lays its container over a View's elements.

struct AsView {
  template <class View>
  static View of(const View& view) {
    return view;
  }
};

struct AsDynRankView {
  template <class View>
  static auto of(const View& view) {
    const auto extent = [&](int d) {
      return d < detail::rank_of<View> ? view.extent(d) : KOKKOS_INVALID_INDEX;
    };
    return Kokkos::DynRankView<typename View::value_type, Left>(view.data(), extent(0), extent(1),
                                                                extent(2));
  }
};

struct AsOffsetView {
  template <class View>
  static auto of(const View& view) {
    if constexpr (detail::rank_of<View> == 0) {
      return view;
    } else {
      using Offset = Kokkos::Experimental::OffsetView<typename View::data_type, Left>;
      typename Offset::begins_type begins;
      for (int d = 0; d < detail::rank_of<View>; ++d) begins[d] = 6 * d - 1;
      return Offset(view, begins);
    }
  }
};

#ifdef KOKKOS_ENABLE_IMPL_MDSPAN
struct AsMdspan {
  template <class View>
  static auto of(View view) {  // In Kokkos 4.6, to_mdspan is not const.
    return view.to_mdspan();
  }
};
#define VIEWKIT_CONTAINERS AsDynRankView, AsOffsetView, AsMdspan
#else
#define VIEWKIT_CONTAINERS AsDynRankView, AsOffsetView
#endif

template <class Matrix, class Vector, class Pivots>
struct InKernel {
  Matrix a, c;
  Vector x, y;
  Pivots pivots;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& member) const {
    team::gemm(member, 1, a, transposed(a), 0, c);
    team::lu(member, c, pivots);
    Kokkos::single(Kokkos::PerTeam(member), [&] {
      serial::gemv(serial::dot(x, x) + serial::norm(x) + serial::minmax(a).max, a, x, 0, y);
      serial::lu_solve(c, pivots, y);
      serial::axpby(2, x, 1, y);
      serial::apply_q(transposed(a), x, y);
    });
  }
};

/// The text of all that the functions give.
template <class As>
std::vector<std::string> results_with() {
  const Kokkos::View<double***, Left> stack("stack", 3, 4, 4), products("products", 3, 4, 4);
  const Kokkos::View<double**, Left> square("square", 4, 4), result("result", 4, 4),
      rows("rows", 3, 4);
  const Kokkos::View<double*, Left> first("first", 4), second("second", 4), three("three", 3);
  const Kokkos::View<double, Left> scalar("scalar");
  const Kokkos::View<int**, Left> pivot_rows("pivots", 3, 4);
  const Kokkos::View<int*, Left> ints("ints", 3), four_ints("four ints", 4);
  const auto as = As::of(stack), cs = As::of(products);
  const auto a = As::of(square), c = As::of(result), bs = As::of(rows);
  const auto x = As::of(first), y = As::of(second), out = As::of(three);
  const auto s = As::of(scalar);
  const auto pivots = As::of(pivot_rows);
  const auto status = As::of(ints), offsets = As::of(four_ints);

  std::vector<std::string> texts;
  const auto note = [&](const auto& view) { texts.push_back(to_string(view)); };
  fill(as, uniform(-1, 1, 1));
  fill(a, uniform(-1, 1, 2));
  fill(x, iota());
  sum(a, s);
  axpby(s, x, 0, y);
  scale(dot(a, a) + dot(x, first) + sum(as) + norm(a) + minmax(as).max_index, y);
  gemm(1, a, transposed(a), 0, c);
  gemv(s, c, x, 1, y);
  note(second);
  batched_gemm(1, as, transposed(as), 0, cs);
  batched_gemv(1, as, y, 0, bs);
  batched_cholesky(cs, status);
  batched_cholesky_solve(cs, bs);
  batched_solve(as, bs, status);
  batched_inverse(as, cs, status);
  batched_lu(cs, pivots, status);
  batched_lu_solve(cs, pivots, bs);
  note(rows);
  batched_least_squares(as, as, cs, status);
  note(products);
  batched_eigh(as, bs, cs, status);
  batched_qr(cs, bs, pivots);
  tridiagonal_solve(x, as, y, cs, along(2), pivots);
  band_solve(band_lu(a, 1), cs, along(1));
  batched_determinant(cs, out);
  note(three);
  batched_svd(a, x, As::of(Kokkos::View<int, Left>("status")));
  note(first);
  apply_matrix(1, a, as, along(2), 0, cs);
  sum(cs, along(1), bs);
  batched_dot(bs, bs, out);
  note(three);
  inner_products(a, a, c);
  minmax(c, along(0), x, y);
  fill(offsets, iota());
  check_offsets(offsets, 4);
  segmented_dot(x, y, offsets, out);
  note(three);
  Kokkos::parallel_for(Kokkos::TeamPolicy<>(1, 1),
                       InKernel<std::decay_t<decltype(a)>, std::decay_t<decltype(x)>,
                                std::decay_t<decltype(offsets)>>{a, c, x, y, offsets});
  convert(offsets, y);
  note(four_ints);

  const Scratch folder;
  save_npy(folder.path("a.npy"), as);
  load_npy(folder.path("a.npy"), cs);
  save_csv(folder.path("a.csv"), a);
  load_csv(folder.path("a.csv"), c);
  CHECK_THAT(cs, Matches(stack));
  CHECK_THAT(square, Matches(c));
  copy(bs, to_device(to_host(bs)));
  note(rows);
  CHECK(describe(as).extents == describe(stack).extents);
  return texts;
}

TEMPLATE_TEST_CASE("every function takes the other containers", "", VIEWKIT_CONTAINERS) {
  CHECK(results_with<TestType>() == results_with<AsView>());
}

TEST_CASE("a run-time rank that does not fit throws") {
  using Dynamic = Kokkos::DynRankView<double>;
  const Dynamic scalar("scalar"), vector("vector", 2), matrix("matrix", 2, 2), other("other", 2, 2),
      stack("stack", 2, 2, 2), more("more", 2, 2, 2);
  const Kokkos::DynRankView<int> ints("ints", 2), pivots("pivots", 2, 2);
  const auto refuses = [](const std::string& cause, const auto& call) {
    CHECK_THAT(error_of(call), ContainsSubstring(cause));
  };
  refuses("gemm: B \"stack\" (2 x 2 x 2) has rank 3, but must have rank 2",
          [&] { gemm(1, matrix, stack, 0, other); });
  refuses("A \"vector\" (2) has rank 1", [&] { gemm(1, transposed(vector), matrix, 0, other); });
  refuses("x \"other\"", [&] { gemv(1, matrix, other, 0, vector); });
  refuses("must have rank 2 or more", [&] { batched_gemm(1, matrix, matrix, 0, vector); });
  refuses("As \"stack\"", [&] { batched_gemm(1, stack, matrix, 0, other); });
  refuses("xs \"stack\"", [&] { batched_gemv(1, stack, stack, 0, other); });
  refuses("M \"stack\"", [&] { apply_matrix(1, stack, matrix, along(0), 0, other); });
  refuses("Y \"more\"", [&] { apply_matrix(1, matrix, other, along(0), 0, more); });
  refuses("same extents", [&] { dot(vector, matrix); });
  refuses("result \"vector\"", [&] { dot(matrix, matrix, vector); });
  refuses("result \"vector\"", [&] { sum(matrix, vector); });
  refuses("result \"vector\"", [&] { norm(matrix, vector); });
  refuses("has no axis 1", [&] { sum(vector, along(1), scalar); });
  refuses("alpha \"vector\"", [&] { scale(vector, matrix); });
  refuses("ys \"stack\"", [&] { batched_dot(matrix, stack, vector); });
  refuses("offsets \"pivots\"", [&] { check_offsets(pivots, 3); });
  refuses("x \"matrix\"", [&] { segmented_dot(matrix, matrix, ints, vector); });
  refuses("must have rank 1 or 2", [&] { inner_products(matrix, stack, other); });
  refuses("As \"matrix\"", [&] { batched_cholesky(matrix, ints); });
  refuses("pivots \"ints\"", [&] { batched_lu(stack, ints, ints); });
  refuses("status \"pivots\"", [&] { batched_solve(stack, matrix, pivots); });
  refuses("must have rank 2 or 3", [&] { batched_cholesky_solve(stack, vector); });
  refuses("inverses \"matrix\"", [&] { batched_inverse(stack, matrix, ints); });
  refuses("Xs \"more\"", [&] { batched_least_squares(stack, matrix, more, ints); });
  refuses("same extents", [&] { copy(matrix, vector); });
  refuses("view \"stack\"", [&] { save_csv("unwritten.csv", stack); });
  CHECK_FALSE(compare(vector, matrix).ok());
}

TEST_CASE("a new DynRankView has the rank of its file or original") {
  const Scratch folder;
  const Kokkos::View<float***, Left> saved("saved", 2, 3, 4);
  fill(saved, iota());
  save_npy(folder.path("a.npy"), saved);
  const auto loaded =
      load_npy<Kokkos::DynRankView<double, Kokkos::HostSpace>>(folder.path("a.npy"));
  CHECK(loaded(1, 2, 3) == 23);
  CHECK(to_device(loaded).rank() == 3);
  CHECK_THAT(to_device(loaded), Matches(saved));
  CHECK(load_csv<Kokkos::DynRankView<int>>(folder.write("a.csv", "1,2\n3,4\n")).rank() == 2);

  const auto plane = Kokkos::subdynrankview(loaded, Kokkos::ALL, 1, Kokkos::pair(1, 3));
  CHECK_THAT(plane, Matches(std::vector{5, 6, 17, 18}));
}

TEST_CASE("an OffsetView shows its own indices") {
  const Kokkos::View<int**, Left> plain("u", 2, 3);
  const auto u = AsOffsetView::of(plain);
  fill(u, iota());
  CHECK(to_string(u) == "\"u\": int, 2 x 3, indices (-1, 5) to (0, 7)\n[[0 1 2]\n [3 4 5]]\n");
  CHECK(Catch::StringMaker<std::decay_t<decltype(u)>>::convert(u) + '\n' == to_string(u));
  CHECK(describe(u).begins == std::vector<std::int64_t>{-1, 5});
  CHECK(to_host(u)(0, 6) == 4);
  const Comparison result = compare(u, std::vector{0, 1, 2, 3, 9, 5});
  CHECK(result.max_abs_indices == std::vector<std::int64_t>{0, 6});
  CHECK(result.first_mismatches.at(0).indices == result.max_abs_indices);
}

#ifdef KOKKOS_ENABLE_IMPL_MDSPAN
TEST_CASE("an mdspan that names no space is in host memory") {
  std::vector<double> values{1, 2, 3, 4, 5, 6};
  const Kokkos::mdspan<double, Kokkos::extents<int, 2, 3>, Kokkos::layout_left> span(values.data());
  CHECK_THAT(to_device(span), Matches(std::vector{1, 3, 5, 2, 4, 6}));
  CHECK(sum(span) == 21);
}

/// Index i is element i + 1.
struct AfterGhostCell {
  template <class Extents>
  struct mapping
      : Kokkos::layout_right::mapping<Extents> {  // NOLINT(readability-identifier-naming)
    using Kokkos::layout_right::mapping<Extents>::mapping;
    using layout_type = AfterGhostCell;

    KOKKOS_FUNCTION int operator()(int i) const { return i + 1; }
    KOKKOS_FUNCTION int required_span_size() const { return this->extents().extent(0) + 1; }
  };
};

struct Inheriting : Kokkos::default_accessor<double> {};
struct EveryOther : Kokkos::default_accessor<double> {
  double& access(double* p, std::size_t i) const { return p[2 * i]; }
};

TEST_CASE("an mdspan's own elements are read and written") {
  using Three = Kokkos::extents<int, 3>;
  std::vector<double> values{100, 1, 2, 3};
  const Kokkos::mdspan<double, Three, AfterGhostCell, Inheriting> span(values.data());
  CHECK(sum(span) == 6);
  scale(2, span);
  CHECK(values == std::vector<double>{100, 2, 4, 6});
  STATIC_CHECK(
      !detail::has_plain_accessor<Kokkos::mdspan<double, Three, Kokkos::layout_right, EveryOther>>);
}
#else
TEST_CASE("mdspan") { SKIP("mdspan, which this Kokkos lacks"); }
#endif

}  // namespace viewkit::test
