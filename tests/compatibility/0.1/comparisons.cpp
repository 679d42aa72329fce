#include <cmath>
#include <stdexcept>

#include <viewkit/catch2.hpp>
#include <viewkit/viewkit.hpp>

#include "support.hpp"

namespace release_0_1 {

using viewkit::Tolerance;

TEST_CASE("compare and require_close") {
  const Vector v = vector_of({1, 2}), near = vector_of({1, 2.5});
  CHECK(viewkit::compare(v, v).ok());
  CHECK_FALSE(viewkit::compare(v, near).ok());
  CHECK_FALSE(viewkit::compare(Exec(), v, Doubles{1, 2.5}).ok());
  CHECK(viewkit::compare(v, Doubles{1, 2}, Tolerance::exact()).ok());
  CHECK(viewkit::compare(Exec(), v, 1.5, Tolerance::absolute(0.5)).ok());

  CHECK_NOTHROW(viewkit::require_close(v, near, Tolerance::absolute(0.5)));
  CHECK_NOTHROW(viewkit::require_close(Exec(), v, near, Tolerance::absolute(0.5)));
  CHECK_THROWS_AS(viewkit::require_close(v, near), viewkit::Error);
  CHECK_THROWS_AS(viewkit::require_close(Exec(), v, near), viewkit::Error);
}

TEST_CASE("Tolerance") {
  const auto matches = [](double actual, double expected, const Tolerance& tolerance) {
    return viewkit::compare(vector_of({actual}), expected, tolerance).ok();
  };
  CHECK(matches(-0.0, 0.0, Tolerance()));
  CHECK_FALSE(matches(9, 8, Tolerance::absolute(0.5)));
  CHECK(matches(9, 8, Tolerance::relative(0.125)));
  CHECK_FALSE(matches(10, 8, Tolerance::relative(0.125)));
  CHECK(matches(10, 8, Tolerance::relative(0.125, 1)));
  CHECK(matches(1 + 0x1p-51, 1, Tolerance::ulps(2)));
  CHECK_FALSE(matches(1 + 0x1p-51, 1, Tolerance::ulps(1)));
  CHECK_FALSE(matches(NAN, NAN, Tolerance::exact()));
  CHECK(matches(NAN, NAN, Tolerance::exact().equal_nan()));
  CHECK(has(streamed(Tolerance::relative(0.125)), "0.125"));
  CHECK_THROWS_AS(Tolerance::absolute(-1), viewkit::Error);
}

TEST_CASE("Comparison and Mismatch") {
  const auto actual = make<Matrix>({4, 8, 4, 4}, 2, 2);
  const viewkit::Comparison result =
      viewkit::compare(actual, Doubles{4, 4, 4, 4}, Tolerance::absolute(0.25));
  CHECK_FALSE(static_cast<bool>(result));
  CHECK(Indices{result.size, result.mismatches} == Indices{4, 1});
  CHECK(Doubles{result.max_abs_error, result.max_rel_error} == Doubles{4, 1});
  CHECK(result.max_abs_indices == Indices{0, 1});
  CHECK(result.max_rel_indices == Indices{0, 1});
  CHECK(Doubles{result.relative_l1_error, result.relative_l2_error} == Doubles{0.25, 0.5});
  CHECK(result.shape_error.empty());
  CHECK(has(streamed(result.tolerance), "0.25"));
  CHECK(has(streamed(result), "1 of 4"));

  REQUIRE(result.first_mismatches.size() == 1);
  const viewkit::Mismatch& mismatch = result.first_mismatches[0];
  CHECK(mismatch.position == 1);
  CHECK(mismatch.indices == Indices{0, 1});
  CHECK(mismatch.actual == "8");
  CHECK(mismatch.expected == "4");
  CHECK(mismatch.ulps.value_or(0) == std::uint64_t{1} << 52);

  CHECK_FALSE(viewkit::compare(actual, Doubles{4}).shape_error.empty());
}

TEST_CASE("Views in Catch2, whose main has started Kokkos") {
  const Vector v = vector_of({1, 2});
  CHECK_THAT(v, viewkit::Matches(Doubles{1, 2}));
  CHECK_THAT(v, viewkit::Matches(1.5, Tolerance::absolute(0.5)));
  CHECK_THAT(v, viewkit::Matches(Exec(), 1.5, Tolerance::absolute(0.5)));
  CHECK_FALSE(viewkit::Matches(Exec(), 1.5).match(v));
  CHECK(has(Catch::StringMaker<Vector>::convert(v), "[1 2]"));
}

TEST_CASE("Error") {
  const viewkit::Error error("why");
  const std::runtime_error& base = error;
  CHECK(base.what() == std::string("why"));
}

}  // namespace release_0_1
