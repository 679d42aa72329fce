#include <algorithm>
#include <string>

#include <viewkit/minmax.hpp>

#include "reduction_data.hpp"

using namespace reduction_test;
using viewkit::NanPolicy;

namespace {

template <class T>
void check(const viewkit::MinMax<T>& found, T min, Index min_index, T max, Index max_index) {
  CHECK(found.min == min);
  CHECK(found.min_index == min_index);
  CHECK(found.max == max);
  CHECK(found.max_index == max_index);
}

template <class T, class Less = std::less<T>>
void check_against_std(const viewkit::MinMax<T>& found, const std::vector<T>& values,
                       const Less& less = {}) {
  const auto min = std::min_element(values.begin(), values.end(), less);
  const auto max = std::max_element(values.begin(), values.end(), less);
  check(found, *min, min - values.begin(), *max, max - values.begin());
}

struct NearerTo {
  double target;

  KOKKOS_FUNCTION bool operator()(double a, double b) const {
    return (a - target) * (a - target) < (b - target) * (b - target);
  }
};

/// Larger than Kokkos could reduce by value.
struct Record {
  int key;
  char payload[2000];

  KOKKOS_FUNCTION bool operator<(const Record& other) const { return key < other.key; }
};

struct MinMaxInKernel {
  Strided<const double**> v;
  Kokkos::View<viewkit::MinMax<double>*> out;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& team) const {
    const auto plain = viewkit::team::minmax(team, v);
    const auto skipping = viewkit::team::minmax(team, v, NanPolicy::skip);
    const auto nearest = viewkit::team::minmax(team, v, NearerTo{2});
    if (team.team_rank() != team.team_size() - 1) return;
    out(0) = plain;
    out(1) = viewkit::serial::minmax(v);
    out(2) = skipping;
    out(3) = viewkit::serial::minmax(v, NanPolicy::skip);
    out(4) = nearest;
    out(5) = viewkit::serial::minmax(v, NearerTo{2});
  }
};

std::vector<viewkit::MinMax<double>> in_kernel(const std::vector<double>& values, Index columns) {
  const Index rows = static_cast<Index>(values.size()) / columns;
  const Placed<double> v(values, rows, columns, {1, rows + 1});
  const Kokkos::View<viewkit::MinMax<double>*> out("out", 6);
  Kokkos::parallel_for(teams(1), MinMaxInKernel{v.matrix, out});
  return download(out);
}

}  // namespace

TEMPLATE_TEST_CASE("minmax finds the first extremes in row-major order", "", float, double) {
  using T = TestType;
  for (const auto& [rows, columns] :
       {std::pair{1, 1}, {1, 17}, {11, 7}, {1, 100003}, {3, 30001}, {30001, 3}, {300, 301}}) {
    // Few distinct values give ties everywhere; many put the extremes anywhere.
    for (const unsigned distinct : {3U, 10000U}) {
      std::minstd_rand random(rows + distinct);
      std::vector<T> values(rows * columns);
      for (T& value : values) value = static_cast<T>(random() % distinct) - 1;
      for (const Placement& at :
           {Placement{columns, 1}, {1, rows}, {columns + 1, 1, 1}, {2, 2 * rows + 3}}) {
        CAPTURE(rows, columns, distinct, at.row_stride);
        const Placed<T> v(values, rows, columns, at);
        check_against_std(viewkit::minmax(v.matrix), values);
        if constexpr (std::is_same_v<T, double>) {
          check_against_std(viewkit::minmax(Exec(), v.matrix, NearerTo{70}), values, NearerTo{70});
        }
      }
    }
  }
}

TEST_CASE("minmax takes ranks 0 and 8") {
  const Kokkos::View<float> scalar("scalar");
  Kokkos::deep_copy(scalar, 4);
  check(viewkit::minmax(scalar), 4.0f, 0, 4.0f, 0);

  std::vector<float> values(256);
  values[0b00000011] = -1;
  values[0b00010000] = 1;
  const auto memory = upload(values);
  const Kokkos::View<float********, Kokkos::LayoutLeft> v(memory.data(), 2, 2, 2, 2, 2, 2, 2, 2);
  check(viewkit::minmax(v), -1.0f, 0b11000000, 1.0f, 0b00001000);
}

TEST_CASE("minmax does not mistake its starting values for elements") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  check(viewkit::minmax(upload(std::vector<float>(10, infinity))), infinity, 0, infinity, 0);
  check(viewkit::minmax(upload(std::vector<float>(10, -infinity))), -infinity, 0, -infinity, 0);
  check(viewkit::minmax(upload<float>({-3, -1, -2})), -3.0f, 0, -1.0f, 1);
  check(viewkit::minmax(upload<Index>({INT64_MAX, INT64_MAX})), INT64_MAX, 0, INT64_MAX, 0);
  check(viewkit::minmax(upload<Index>({INT64_MAX, INT64_MAX - 1})), INT64_MAX - 1, 1, INT64_MAX, 0);
  check<std::uint8_t>(viewkit::minmax(upload<std::uint8_t>({0, 0, 0, 0, 0})), 0, 0, 0, 0);
}

TEMPLATE_TEST_CASE("NaN is propagated or skipped", "", float, double) {
  using T = TestType;
  constexpr T nan = std::numeric_limits<T>::quiet_NaN();
  std::vector<T> long_one(100000, 3);
  long_one[50001] = long_one[50002] = long_one[99999] = nan;
  long_one[50003] = 1;
  long_one[7] = 7;
  struct Case {
    std::vector<T> values;
    Index nan, min, max;
  };
  for (const Case& at : {Case{{3, 1, 7, nan}, 3, 1, 2}, Case{{nan, 3, 1, 7}, 0, 2, 3},
                         Case{long_one, 50001, 50003, 7}}) {
    const auto found = viewkit::minmax(upload(at.values));
    CHECK((std::isnan(found.min) && std::isnan(found.max)));
    CHECK(found.min_index == at.nan);
    CHECK(found.max_index == at.nan);
    check<T>(viewkit::minmax(upload(at.values), NanPolicy::skip), 1, at.min, 7, at.max);
  }
  CHECK_THROWS_WITH(viewkit::minmax(upload<T>({nan, nan}, "gaps"), NanPolicy::skip),
                    ContainsSubstring("v \"gaps\" (2) holds only NaN"));
}

TEST_CASE("an empty View has no extremes") {
  const Kokkos::View<double**> empty("none", 3, 0);
  CHECK_THROWS_WITH(viewkit::minmax(empty),
                    "viewkit::minmax: v \"none\" (3 x 0) must not be empty");
  CHECK_THROWS_AS(viewkit::minmax(empty, NearerTo{0}), viewkit::Error);
  CHECK_THROWS_AS(viewkit::minmax(Kokkos::View<double>()), viewkit::Error);
}

TEST_CASE("minmax takes half precision and large records") {
  using Half = Kokkos::Experimental::half_t;
  const auto halves = viewkit::minmax(upload<Half>({Half(1.0f), Half(-2.5f), Half(3.0f)}));
  CHECK(static_cast<float>(halves.min) == -2.5f);
  CHECK(halves.max_index == 2);

  const auto records = viewkit::minmax(upload<Record>({{2, "b"}, {1, "a"}, {3, "c"}, {1, "d"}}));
  CHECK(std::string(records.min.payload) == "a");
  CHECK(std::string(records.max.payload) == "c");
}

TEST_CASE("serial::minmax and team::minmax work inside a kernel") {
  auto values = small_integers<double>(7 * 45, 1);
  const auto found = in_kernel(values, 45);
  for (int i = 0; i < 4; ++i) check_against_std(found[i], values);
  for (int i = 4; i < 6; ++i) check_against_std(found[i], values, NearerTo{2});

  const auto with_nan = in_kernel({3, std::nan(""), 7, 1}, 2);
  for (int i = 0; i < 2; ++i) CHECK((std::isnan(with_nan[i].max) && with_nan[i].min_index == 1));
  for (int i = 2; i < 4; ++i) check(with_nan[i], 1.0, 3, 7.0, 2);

  for (const auto& none : in_kernel({}, 2)) CHECK((none.min_index == -1 && none.max_index == -1));
}
