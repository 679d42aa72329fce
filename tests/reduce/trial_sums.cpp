// A trial must give the bits of a BinnedSum or give up.
#include <cstring>

#include <viewkit/dot.hpp>

#include "reduction_data.hpp"

using namespace reduction_test;
namespace reduce = viewkit::detail::reduce;
using viewkit::detail::vector_of;

namespace {

template <class Sum>
Sum sum_in_batches(const std::vector<double>& terms) {
  Sum halves[2];
  for (std::size_t first = 0; first < terms.size(); first += 16) {
    double batch[16] = {};
    std::copy_n(&terms[first], std::min<std::size_t>(16, terms.size() - first), batch);
    halves[first / 16 % 2].add(batch);
  }
  halves[0].join(halves[1]);
  return halves[0];
}

/// Whether the trial succeeds. If so, it must be right.
template <class Real>
bool succeeds(const std::vector<double>& terms) {
  Real found = 0;
  if (!sum_in_batches<reduce::TrialSum>(terms).find(found)) return false;
  const auto expected = sum_in_batches<reduce::BinnedSum>(terms).value<Real>();
  if (reduce::FloatBits<Real>::of(found).bits != reduce::FloatBits<Real>::of(expected).bits) {
    FAIL(std::hexfloat << found << " instead of " << expected);
  }
  return true;
}

template <class Real>
bool have_equal_bits(const Kokkos::View<Real*>& a, const Kokkos::View<Real*>& b) {
  return std::memcmp(download(a).data(), download(b).data(), a.size() * sizeof(Real)) == 0;
}

}  // namespace

TEMPLATE_TEST_CASE("a trial that succeeds has the bits of the bins", "", float, double) {
  std::mt19937_64 random(1);
  constexpr int trials = 100000;
  int successes = 0;
  for (int trial = 0; trial < trials; ++trial) {
    constexpr int lowests[] = {-1074, -860, -170, -30, 100, 850};
    const auto count = static_cast<Index>(random() % (trial % 4 == 0 ? 100 : 7));
    const int digits = trial % 3 == 0 ? 53 : 1 + static_cast<int>(random() % 30);
    const int lowest = lowests[random() % std::size(lowests)];
    const int spread = 1 + static_cast<int>(random() % 170);
    successes += succeeds<TestType>(hard_terms<double>(random, count, digits, lowest, spread));
  }
  CHECK(successes > trials / 2);
  CHECK(successes < trials);
}

TEST_CASE("a trial decides ties of ordinary terms, and gives up where the bins drop one") {
  CHECK(succeeds<double>({}));
  CHECK(succeeds<double>({1, -1}));
  CHECK(succeeds<double>({1, 1 + 0x1p-52}));
  CHECK(succeeds<float>({1, 0x1p-24}));
  CHECK(succeeds<float>({1, 0x1p-24, 0x1p-70}));
  CHECK_FALSE(succeeds<float>({1, 0x1p-24, 0x1p-200}));
  CHECK_FALSE(succeeds<double>({1, -1, 0x1p-200}));
  CHECK_FALSE(succeeds<double>({1, std::numeric_limits<double>::infinity()}));
}

TEMPLATE_TEST_CASE("segments and rows have the same bits with a trial and without", "", float,
                   double) {
  using Real = TestType;
  // Where there are trials, enough terms that the public calls make one.
  constexpr bool has_trials = reduce::has_trial_sums<Exec, reduce::BinnedSum, Real>;
  constexpr Index n = has_trials ? 4 * reduce::fewest_terms_for_a_trial : 1 << 16;
  const Index length = GENERATE(4, 64);
  const int spread = GENERATE(8, 120);
  CAPTURE(length, spread);
  std::mt19937_64 random(2);
  const auto x = upload(hard_terms<Real>(random, n, 20, -60, spread));
  const auto y = upload(std::vector<Real>(n, 3));
  std::vector<Index> starts;
  for (Index start = 0; start <= n; start += length) starts.push_back(start);
  const auto offsets = upload(starts);

  const auto by_teams = [&](bool tries) {
    Kokkos::View<Real*> out("out", n / length);
    reduce::launch_segments<reduce::BinnedSum, true, true>(
        Exec(), vector_of<const Real>(x), vector_of<const Real>(y), reduce::offsets_of(offsets, n),
        vector_of<Real>(out), tries);
    return out;
  };
  const auto expected = by_teams(false);
  CHECK(have_equal_bits(by_teams(true), expected));

  const Kokkos::View<Real*> segments("segments", n / length), rows("rows", n / length);
  viewkit::segmented_dot(x, y, offsets, segments, viewkit::Summation::reproducible);
  CHECK(have_equal_bits(segments, expected));
  using Rows = Kokkos::View<Real**, Kokkos::LayoutRight>;
  viewkit::batched_dot(Rows(x.data(), n / length, length), Rows(y.data(), n / length, length), rows,
                       viewkit::Summation::reproducible);
  CHECK(have_equal_bits(rows, expected));
}
