// Every rank makes the whole data, keeps its share, and expects what one process gets from the
// whole.
#include <sstream>

#include <catch2/catch_session.hpp>

#include <viewkit/axpby.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/mpi.hpp>

#include "reduce/reduction_data.hpp"

using namespace reduction_test;
using viewkit::NanPolicy;
using viewkit::Summation;
namespace mpi = viewkit::mpi;

namespace {

int rank = 0;
int ranks = 1;
int all_reduces = 0;

/// This rank's share of `size` elements. Of three ranks or more, the second has none.
Kokkos::pair<Index, Index> share_of(Index size) {
  const int holders = ranks > 2 ? ranks - 1 : ranks;
  const auto begin = [&](int r) { return size * (ranks > 2 && r > 1 ? r - 1 : r) / holders; };
  return {begin(rank), begin(rank + 1)};
}

template <class T>
Kokkos::View<T*> share(const std::vector<T>& whole) {
  const auto range = share_of(static_cast<Index>(whole.size()));
  return upload(std::vector<T>(whole.begin() + range.first, whole.begin() + range.second), "share");
}

struct Longer {
  KOKKOS_FUNCTION bool operator()(double a, double b) const { return a * a > b * b; }
};

}  // namespace

// MPI's profiling interface lets a program stand in for any of its functions.
// NOLINTNEXTLINE(readability-identifier-naming)
int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm) {
  ++all_reduces;
  return PMPI_Allreduce(from, to, count, type, operation, comm);
}

TEMPLATE_TEST_CASE("sums over ranks are those of the whole", "", float, ComplexDouble) {
  const auto x = small_integers<TestType>(10001, 1);
  const auto y = small_integers<TestType>(10001, 2);
  for (const Summation summation : {Summation::fast, Summation::reproducible}) {
    CHECK(mpi::dot(MPI_COMM_WORLD, share(x), share(y), summation) == reference_dot(x, y, 0, 10001));
    CHECK(mpi::sum(MPI_COMM_WORLD, Exec(), share(x), summation) == viewkit::sum(upload(x)));
    CHECK(mpi::sum(MPI_COMM_WORLD, Kokkos::View<TestType*>(), summation) == TestType(0));
  }
}

TEST_CASE("dots over ranks multiply in the widest type") {
  // Each term needs more bits than a float has.
  constexpr Index size = 1001;
  const auto x = share(std::vector<float>(size, 1 + 0x1p-20F));
  const auto y = share(std::vector<ComplexDouble>(size, ComplexDouble(1 + 0x1p-20, 2)));
  constexpr double squares = size * (1 + 0x1p-19 + 0x1p-40);
  const Kokkos::View<float**> column(x.data(), x.size(), 1);
  const Kokkos::View<double, Kokkos::HostSpace> total("total");
  const Kokkos::View<double*, Kokkos::HostSpace> out("out", 1);
  for (const Summation summation : {Summation::fast, Summation::reproducible}) {
    CHECK(mpi::dot(MPI_COMM_WORLD, x, y, summation) ==
          ComplexDouble(squares, size * (2 + 0x1p-19)));
    mpi::dot(MPI_COMM_WORLD, x, x, viewkit::along(0), total, summation);
    CHECK(total() == squares);
    mpi::inner_products(MPI_COMM_WORLD, column, x, out, summation);
    CHECK(out(0) == squares);
  }
}

TEST_CASE("complex data that a kernel has only just been asked to write") {
  const auto range = share_of(1 << 20);
  const Kokkos::View<ComplexDouble*> v("v", range.second - range.first);
  viewkit::fill(v, viewkit::constant(ComplexDouble(1, -2)));
  CHECK(mpi::sum(MPI_COMM_WORLD, v) == ComplexDouble(1 << 20, -(2 << 20)));
}

TEST_CASE("reproducible sums have the bits of one process") {
  // The ranks' largest terms differ by far more than a window, and the largest of all cancel.
  std::minstd_rand random(1);
  std::vector<double> values(3000);
  for (int i = 0; i < 3000; ++i)
    values[i] = std::ldexp(1.0 / static_cast<double>(random()), i / 20 - 50);
  values[1400] = 0x1p170;
  values[2900] = -0x1p170;
  const auto whole = upload(values);
  const auto mine = share(values);
  CHECK(mpi::sum(MPI_COMM_WORLD, mine, Summation::reproducible) ==
        viewkit::sum(whole, Summation::reproducible));
  CHECK(mpi::dot(MPI_COMM_WORLD, mine, mine, Summation::reproducible) ==
        viewkit::dot(whole, whole, Summation::reproducible));
}

TEMPLATE_TEST_CASE("columns and norms have the bits of one process, from few collectives", "",
                   float, ComplexDouble) {
  using T = TestType;
  using viewkit::along, viewkit::Norm;
  constexpr Summation how = Summation::reproducible;
  const Kokkos::View<T**> whole("whole", 1001, 7);
  viewkit::fill(whole, viewkit::normal(0, 1, 1));
  viewkit::scale(1e15, Kokkos::subview(whole, 900, Kokkos::ALL));
  const auto mine = Kokkos::subview(whole, share_of(1001), Kokkos::ALL);
  const auto check = [](const auto& found, const auto& over_ranks, const auto& alone) {
    const auto expected = Kokkos::create_mirror(Exec(), found);
    all_reduces = 0;
    over_ranks(found);
    CHECK(all_reduces <= (found.size() == 1 ? 1 : 2));
    alone(expected);
    CHECK(viewkit::compare(found, expected).ok());
  };
  check(
      Kokkos::View<T*>("sums", 7),
      [&](const auto& out) { mpi::sum(MPI_COMM_WORLD, mine, along(0), out, how); },
      [&](const auto& out) { viewkit::sum(whole, along(0), out, how); });
  check(
      Kokkos::View<T*, Kokkos::HostSpace>("dots", 7),
      [&](const auto& out) { mpi::dot(MPI_COMM_WORLD, mine, mine, along(0), out, how); },
      [&](const auto& out) { viewkit::dot(whole, whole, along(0), out, how); });
  check(
      Kokkos::View<T**, Kokkos::LayoutLeft>("products", 7, 7),
      [&](const auto& out) { mpi::inner_products(MPI_COMM_WORLD, mine, mine, out, how); },
      [&](const auto& out) { viewkit::inner_products(whole, whole, out, how); });
  all_reduces = 0;
  CHECK(mpi::dot(MPI_COMM_WORLD, mine, mine, how) == viewkit::dot(whole, whole, how));
  CHECK(all_reduces == 1);
  for (const Norm kind : {Norm::one, Norm::two, Norm::max}) {
    check(
        Kokkos::View<RealOf<T>*>("norms", 7),
        [&](const auto& out) { mpi::norm(MPI_COMM_WORLD, mine, along(0), out, kind, how); },
        [&](const auto& out) { viewkit::norm(whole, along(0), out, kind, how); });
    check(
        Kokkos::View<RealOf<T>>("norm"),
        [&](const auto& out) { mpi::norm(MPI_COMM_WORLD, mine, out, kind, how); },
        [&](const auto& out) { viewkit::norm(whole, out, kind, how); });
    CHECK(mpi::norm(MPI_COMM_WORLD, mine, kind, how) == viewkit::norm(whole, kind, how));
  }
}

TEST_CASE("a norm joins ranks of very different scales") {
  for (const Summation how : {Summation::fast, Summation::reproducible}) {
    CHECK(mpi::norm(MPI_COMM_WORLD, share<double>({0x3p900, 0x1p-900, 1, 0x4p900}),
                    viewkit::Norm::two, how) == 0x5p900);
  }
}

TEST_CASE("minmax counts positions across ranks") {
  const auto values = small_integers<double>(50, 1);
  const auto check = [](const auto& found, const auto& expected) {
    CHECK((found.min == expected.min && found.max == expected.max));
    CHECK(found.min_index == expected.min_index);
    CHECK(found.max_index == expected.max_index);
  };
  check(mpi::minmax(MPI_COMM_WORLD, share(values)), viewkit::minmax(upload(values)));
  check(mpi::minmax(MPI_COMM_WORLD, share(values), Longer()),
        viewkit::minmax(upload(values), Longer()));

  const double nan = std::nan("");
  check(mpi::minmax(MPI_COMM_WORLD, share<double>({3, 1, 7, nan}), NanPolicy::skip),
        viewkit::MinMax<double>{1, 7, 1, 2});
  check(mpi::minmax(MPI_COMM_WORLD, share<double>({nan, 3, 1, 7}), NanPolicy::skip),
        viewkit::MinMax<double>{1, 7, 2, 3});
  for (const auto& [with_nan, first] : {std::pair{std::vector<double>{3, 1, 7, nan}, 3},
                                        {{nan, 3, 1, 7}, 0},
                                        {{3, nan, 1, nan}, 1}}) {
    const auto found = mpi::minmax(MPI_COMM_WORLD, share(with_nan));
    CHECK((std::isnan(found.min) && std::isnan(found.max)));
    CHECK((found.min_index == first && found.max_index == first));
  }
  CHECK_THROWS_WITH(mpi::minmax(MPI_COMM_WORLD, share<double>({nan, nan}), NanPolicy::skip),
                    ContainsSubstring("only NaN"));
  CHECK_THROWS_WITH(mpi::minmax(MPI_COMM_WORLD, share<double>({})),
                    ContainsSubstring("empty on every rank"));
}

TEST_CASE("compare gives the report of one process") {
  constexpr Index rows = 12;
  constexpr Index columns = 3;
  const auto expected = small_integers<double>(rows * columns, 1);
  auto actual = expected;
  for (const int position : {2, 11, 17, 20, 29, 33, 35}) actual[position] += position;
  const Placed<double> a(actual, rows, columns, {columns, 1});
  const Placed<double> e(expected, rows, columns, {1, rows});
  const auto mine = [](const auto& whole) {
    return Kokkos::subview(whole, share_of(rows), Kokkos::ALL);
  };

  all_reduces = 0;
  CHECK(mpi::compare(MPI_COMM_WORLD, mine(e.matrix), mine(e.matrix)).ok());
  CHECK(all_reduces == 1);
  const auto found = mpi::compare(MPI_COMM_WORLD, mine(a.matrix), mine(e.matrix));
  CHECK(found.mismatches == 7);
  CHECK(found.max_abs_indices == std::vector<Index>{11, 2});
  std::ostringstream report;
  std::ostringstream report_of_whole;
  report << found;
  report_of_whole << viewkit::compare(a.matrix, e.matrix);
  CHECK(report.str() == report_of_whole.str());
}

TEST_CASE("a mistake on one rank reaches all") {
  const Kokkos::View<double*> x("x", 3);
  const Kokkos::View<double*> y("y", rank == ranks - 1 ? 4 : 3);
  const std::string last = "on rank " + std::to_string(ranks - 1);
  CHECK_THROWS_WITH(
      mpi::dot(MPI_COMM_WORLD, x, y),
      "viewkit::mpi::dot: x \"x\" (3) and y \"y\" (4) must have the same length (" + last + ")");
  const auto comparison = mpi::compare(MPI_COMM_WORLD, x, y);
  CHECK(!comparison.ok());
  CHECK_THAT(comparison.shape_error, ContainsSubstring("(4) differ in shape " + last));
  if (ranks > 1) {
    CHECK_THROWS_WITH(
        mpi::sum(MPI_COMM_WORLD, x, rank == 0 ? Summation::fast : Summation::reproducible),
        ContainsSubstring("rank 1 calls viewkit::mpi::sum of double with Summation::reproducible"));
  }
  const Kokkos::View<double**> a("a", 3, 3);
  CHECK_THROWS_WITH(mpi::inner_products(MPI_COMM_WORLD, a, y, x),
                    ContainsSubstring("number of rows (" + last));
  CHECK_THROWS_WITH(mpi::norm(MPI_COMM_WORLD, a, viewkit::along(0), y), ContainsSubstring(last));
  CHECK_THROWS_WITH(mpi::sum(MPI_COMM_WORLD, a, viewkit::along(1), x),
                    ContainsSubstring("must include axis 0"));
  CHECK_THROWS_WITH(mpi::sum(MPI_COMM_NULL, x), ContainsSubstring("MPI_COMM_NULL"));
  CHECK(mpi::sum(MPI_COMM_WORLD, share<double>({1, 2, 3})) == 6);
}

TEST_CASE("a rank without rows adds nothing, whatever its other extents") {
  using Matrix = Kokkos::View<float**>;
  for (const int columns : {3, 500}) {
    const Matrix ones("ones", 4, columns);
    viewkit::fill(ones, viewkit::constant(0x1p127F));
    const Matrix x = rank % 2 == 0 ? ones : Matrix();
    const int rows = (ranks + 1) / 2 * 4;
    const Kokkos::View<double*> out("out", columns);
    const Kokkos::View<double**> products("products", columns, columns);
    mpi::sum(MPI_COMM_WORLD, x, viewkit::along(0), out);
    CHECK(viewkit::compare(out, rows * 0x1p127).ok());
    mpi::dot(MPI_COMM_WORLD, x, x, viewkit::along(0), out);
    CHECK(viewkit::compare(out, rows * 0x1p254).ok());
    mpi::norm(MPI_COMM_WORLD, x, viewkit::along(0), out, viewkit::Norm::one);
    CHECK(viewkit::compare(out, rows * 0x1p127).ok());
    mpi::inner_products(MPI_COMM_WORLD, x, x, products);
    CHECK(viewkit::compare(products, rows * 0x1p254).ok());
  }
}

TEST_CASE("ranks that disagree all get an error, and nothing is written") {
  using viewkit::along, viewkit::Norm;
  for (int odd = 0; odd < ranks && ranks > 1; ++odd) {
    const bool is_odd = rank == odd;
    const auto refuses = [&](const std::string& cause, const auto& call) {
      CAPTURE(odd, cause);
      CHECK_THROWS_WITH(call(),
                        ContainsSubstring("must make the same call") && ContainsSubstring(cause));
    };
    MPI_Comm world = MPI_COMM_WORLD;
    const Kokkos::View<double***> cube("cube", 2, is_odd ? 3 : 2, is_odd ? 2 : 3),
        even("even", 2, 3, 3);
    const Kokkos::View<double**> plane("plane", is_odd ? 3 : 2, is_odd ? 2 : 3),
        wide("wide", 2, is_odd ? 5000 : 3), a("a", 2, 3);
    const Kokkos::View<double*> row("row", wide.extent(1)), out("out", 3);
    const Kokkos::View<float*> floats("floats", 3);
    viewkit::fill(out, viewkit::constant(7));
    const Summation how = is_odd ? Summation::reproducible : Summation::fast;
    const Norm kind = is_odd ? Norm::max : Norm::two;

    refuses("into 3 x 2", [&] { mpi::sum(world, cube, along(0), plane); });
    refuses("into 5000", [&] { mpi::dot(world, wide, wide, along(0), row); });
    refuses("along 0 and 2", [&] { mpi::sum(world, even, along(0, is_odd ? 2 : 1), out); });
    refuses("reproducible", [&] { mpi::sum(world, a, along(0), out, how); });
    refuses("Norm::max", [&] { mpi::norm(world, a, along(0), out, kind); });
    refuses("Norm::max", [&] { mpi::norm(world, a, kind); });
    refuses("of float", [&] { is_odd ? mpi::sum(world, floats) : mpi::sum(world, out); });
    refuses("mpi::norm", [&] { is_odd ? mpi::norm(world, out) : mpi::sum(world, out); });
    refuses("skip",
            [&] { mpi::minmax(world, out, is_odd ? NanPolicy::skip : NanPolicy::propagate); });
    refuses("atol 1",
            [&] { return mpi::compare(world, out, out, viewkit::Tolerance::absolute(is_odd)); });
    CHECK(viewkit::compare(out, 7).ok());

    const Kokkos::View<long double**, Kokkos::HostSpace> longs("longs", 2, 3);
    const Kokkos::View<long double*, Kokkos::HostSpace> sums("sums", 3);
    CHECK_THROWS_WITH(mpi::sum(world, longs, along(0), sums, how),
                      ContainsSubstring("not offered"));
  }
  CHECK(mpi::sum(MPI_COMM_WORLD, share<double>({1, 2, 3})) == 6);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int status = 0;
  {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    Catch::Session session;
    session.configData().runOrder = Catch::TestRunOrder::Declared;  // The same on every rank.
    status = session.run(argc, argv);
  }
  MPI_Finalize();
  return status;
}
