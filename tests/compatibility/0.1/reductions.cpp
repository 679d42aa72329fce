#include <cmath>

#include <viewkit/viewkit.hpp>

#include "support.hpp"

namespace release_0_1 {

using viewkit::NanPolicy;
using viewkit::Summation;

TEST_CASE("dot and sum") {
  const Vector x = vector_of({1, 2, 3}), y = vector_of({4, 5, 6});
  static_assert(std::is_same_v<decltype(viewkit::dot(x, y)), double>);
  CHECK(viewkit::dot(x, y) == 32);
  CHECK(viewkit::dot(x, y, Summation::fast) == 32);
  CHECK(viewkit::dot(Exec(), x, y) == 32);
  CHECK(viewkit::dot(Exec(), x, y, Summation::reproducible) == 32);
  CHECK_THROWS_AS(viewkit::dot(x, vector_of({1})), viewkit::Error);

  CHECK(viewkit::sum(x) == 6);
  CHECK(viewkit::sum(y, Summation::reproducible) == 15);
  CHECK(viewkit::sum(Exec(), make<Matrix>({1, 2, 3, 4}, 2, 2)) == 10);
  CHECK(viewkit::sum(Exec(), Vector(), Summation::fast) == 0);
}

TEST_CASE("dot into a View") {
  const Vector x = vector_of({1, 2, 3}), y = vector_of({4, 5, 6});
  const Kokkos::View<double> result("result");
  viewkit::dot(x, y, result);
  CHECK(values(result) == Doubles{32});
  viewkit::dot(x, x, result, Summation::reproducible);
  CHECK(values(result) == Doubles{14});
  viewkit::dot(Exec(), y, y, result);
  CHECK(values(result) == Doubles{77});
  viewkit::dot(Exec(), x, y, result, Summation::fast);
  CHECK(values(result) == Doubles{32});
}

TEST_CASE("batched_dot") {
  const auto xs = make<Matrix>({1, 2, 3, 4}, 2, 2), ys = make<Matrix>({5, 6, 7, 8}, 2, 2);
  const Vector out("out", 2);
  viewkit::batched_dot(xs, ys, out);
  CHECK(values(out) == Doubles{17, 53});
  viewkit::batched_dot(xs, xs, out, Summation::reproducible);
  CHECK(values(out) == Doubles{5, 25});
  viewkit::batched_dot(Exec(), ys, ys, out);
  CHECK(values(out) == Doubles{61, 113});
  viewkit::batched_dot(Exec(), xs, ys, out, Summation::fast);
  CHECK(values(out) == Doubles{17, 53});
}

TEST_CASE("segmented_dot and check_offsets") {
  const Vector x = vector_of({1, 2, 3}), y = vector_of({4, 5, 6}), out("out", 3);
  const auto offsets = make<Kokkos::View<int*>>({0, 2, 2, 3}, 4);
  viewkit::segmented_dot(x, y, offsets, out);
  CHECK(values(out) == Doubles{14, 0, 18});
  viewkit::segmented_dot(x, x, offsets, out, Summation::reproducible);
  CHECK(values(out) == Doubles{5, 0, 9});
  viewkit::segmented_dot(Exec(), y, y, offsets, out);
  CHECK(values(out) == Doubles{41, 0, 36});
  viewkit::segmented_dot(Exec(), x, y, offsets, out, Summation::fast);
  CHECK(values(out) == Doubles{14, 0, 18});

  CHECK_NOTHROW(viewkit::check_offsets(offsets, 3));
  CHECK_THROWS_AS(viewkit::check_offsets(Exec(), offsets, 2), viewkit::Error);
}

TEST_CASE("minmax") {
  const Vector v = vector_of({3, -7, 1, 5, -7}), with_nan = vector_of({2, NAN, 1});
  const viewkit::MinMax<double> found = viewkit::minmax(v);
  const auto [low, high, low_at, high_at] = found;
  CHECK(Doubles{low, high} == Doubles{-7, 5});
  CHECK(Indices{low_at, high_at} == Indices{1, 3});

  CHECK(std::isnan(viewkit::minmax(Exec(), with_nan).min));
  CHECK(viewkit::minmax(with_nan).max_index == 1);
  CHECK(viewkit::minmax(with_nan, NanPolicy::propagate).min_index == 1);
  CHECK(extremes(viewkit::minmax(Exec(), with_nan, NanPolicy::skip)) == Doubles{1, 2, 2, 0});
  CHECK(extremes(viewkit::minmax(v, Shorter())) == Doubles{1, -7, 2, 1});
  CHECK(extremes(viewkit::minmax(Exec(), v, Shorter())) == Doubles{1, -7, 2, 1});
  CHECK_THROWS_AS(viewkit::minmax(Vector()), viewkit::Error);
}

struct ReductionsInAKernel {
  Vector x = vector_of({3, -7, 1}), y = vector_of({2, NAN, 1}), out{"out", 10};

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    out(0) = viewkit::serial::dot(x, x);
    out(1) = viewkit::serial::dot(x, x, Summation::reproducible);
    out(2) = viewkit::serial::minmax(y).min_index;
    out(3) = viewkit::serial::minmax(y, NanPolicy::skip).min_index;
    out(4) = viewkit::serial::minmax(x, Shorter()).max;
    out(5) = viewkit::team::dot(team, x, x);
    out(6) = viewkit::team::dot(team, x, x, Summation::reproducible);
    out(7) = viewkit::team::minmax(team, y).min_index;
    out(8) = viewkit::team::minmax(team, y, NanPolicy::skip).min_index;
    out(9) = viewkit::team::minmax(team, x, Shorter()).max;
  }
};

TEST_CASE("dot and minmax in serial:: and team::") {
  const ReductionsInAKernel kernel;
  Kokkos::parallel_for("reductions", Kokkos::TeamPolicy<Exec>(1, 1), kernel);
  CHECK(values(kernel.out) == Doubles{59, 59, 1, 2, -7, 59, 59, 1, 2, -7});
}

}  // namespace release_0_1
