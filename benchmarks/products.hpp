// What the suites of products share: drawn shapes, names, and the error of a result.
#pragma once

#include <cmath>
#include <random>
#include <string>

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/gemm/batch.hpp>
#include <viewkit/detail/kokkos/views.hpp>
#include <viewkit/fill.hpp>

#include "harness.hpp"

namespace viewkit::bench {

using detail::Index;
using HostRange = detail::Range<Kokkos::DefaultHostExecutionSpace>;

/// Such as "gpu/gemm/float".
template <class Exec, class T>
std::string group_name(const std::string& topic) {
  return (detail::runs_on_host<Exec> ? "cpu/" : "gpu/") + topic + '/' +
         (detail::is_complex<T> ? "complex-" : "") +
         (sizeof(detail::RealOf<T>) == 4 ? "float" : "double");
}

/// C = A B + beta C. Over column-major storage if `is_left`, and otherwise over row-major.
struct Product {
  Index m, n, k;
  bool transposes_a = false;
  bool transposes_b = false;
  bool is_left = false;
  int beta = 0;

  Index entries() const { return m * k + k * n + m * n; }
  double flops() const { return 2.0 * m * n * k; }
  std::string sides() const {
    return std::to_string(m) + 'x' + std::to_string(n) + 'x' + std::to_string(k);
  }
  std::string name() const {
    return sides() + ' ' + "NT"[transposes_a] + "NT"[transposes_b] + (is_left ? " left" : "") +
           (beta == 0 ? "" : " beta=1");
  }
};

/// The same seed gives the same shapes, whichever cases --filter selects.
class Draw {
 public:
  explicit Draw(const Bench& bench) : random_(bench.seed()) {}

  /// Log-uniform.
  Index side(Index least, Index most) {
    std::uniform_real_distribution<double> logarithm(std::log(least), std::log(most + 1));
    return static_cast<Index>(std::exp(logarithm(random_)));
  }
  Index below(Index count) { return static_cast<Index>(random_() % count); }
  bool flip() { return below(2) == 1; }
  Product product(Index least, Index most) {
    return {
        side(least, most), side(least, most), side(least, most), flip(), flip(), flip(), flip()};
  }

 private:
  std::mt19937_64 random_;
};

/// Checks scattered entries of C = A B, the last corner among them, against sums in double. For
/// double operands that shows agreement to within rounding, not which side is nearer.
template <class Exec, class T>
struct GemmError {
  using Wide = std::conditional_t<detail::is_complex<T>, Kokkos::complex<double>, double>;
  static constexpr int samples = 1024;

  detail::GemmProblem<T> problem;

  KOKKOS_INLINE_FUNCTION static double magnitude(double x) { return x < 0 ? -x : x; }
  KOKKOS_INLINE_FUNCTION static double magnitude(Kokkos::complex<double> x) {
    return Kokkos::abs(x);
  }

  KOKKOS_INLINE_FUNCTION void operator()(const typename Kokkos::TeamPolicy<Exec>::member_type& team,
                                         double& worst) const {
    const Index i = problem.m() - 1 - team.league_rank() * Index{104729} % problem.m();
    const Index j = problem.n() - 1 - team.league_rank() / 4 * Index{7919} % problem.n();
    Wide exact = 0;
    double scale = 0;
    const auto term = [&](Index p) { return Wide(problem.a(i, p)) * Wide(problem.b(p, j)); };
    const auto terms = Kokkos::TeamThreadRange(team, problem.k());
    Kokkos::parallel_reduce(terms, [&](Index p, Wide& sum) { sum += term(p); }, exact);
    Kokkos::parallel_reduce(terms, [&](Index p, double& sum) { sum += magnitude(term(p)); }, scale);
    const double error = magnitude(Wide(problem.c(i, j)) - exact) / scale;
    worst = detail::greater(worst, error < 1 ? error : 1.0);  // NaN counts as 1.
  }

  /// The largest error, relative to |A||B|.
  double operator()() const {
    double worst = 0;
    const int count = problem.k() > 100000 ? 16 : samples;
    Kokkos::parallel_reduce("bench::gemm_error", Kokkos::TeamPolicy<Exec>(count, Kokkos::AUTO),
                            *this, Kokkos::Max<double>(worst));
    return worst;
  }
};

/// `count` matrices, interleaved or one after another, each row-major or column-major.
template <class Values>
auto stack(const Values& values, Index count, Index rows, Index columns, bool is_interleaved,
           bool by_columns) {
  const Index step = is_interleaved ? count : 1;
  return Kokkos::View<typename Values::value_type***, Kokkos::LayoutStride,
                      typename Values::device_type>(
      values.data(), Kokkos::LayoutStride(count, is_interleaved ? 1 : rows * columns, rows,
                                          by_columns ? step : step * columns, columns,
                                          by_columns ? step * rows : step));
}

template <class Stack, class Out, class E = typename Stack::value_type,
          class T = typename Out::value_type>
detail::GemmBatch<E, detail::AccumulatorOf<T>, T> batch_of(const Stack& as, const Stack& bs,
                                                           int beta, const Out& cs) {
  const auto first = [](const auto& x) { return Kokkos::subview(x, 0, Kokkos::ALL, Kokkos::ALL); };
  const auto step = [](const auto& x) { return static_cast<Index>(x.stride(0)); };
  return {{1, detail::matrix_of<const E>(first(as)), detail::matrix_of<const E>(first(bs)),
           detail::AccumulatorOf<T>(beta), detail::matrix_of<T>(first(cs))},
          {1, {{static_cast<Index>(cs.extent(0)), {step(as), step(bs), step(cs)}}}}};
}

/// Vector or matrix i of a stack.
template <class Stack>
KOKKOS_FORCEINLINE_FUNCTION auto one_of(const Stack& stack, int i) {
  if constexpr (detail::rank_of<Stack> == 2) {
    return Kokkos::subview(stack, i, Kokkos::ALL);
  } else {
    return Kokkos::subview(stack, i, Kokkos::ALL, Kokkos::ALL);
  }
}

using Runs = std::vector<std::function<void()>>;

/// Of several ways to do the same.
template <class Exec>
std::function<void()> fastest(const Runs& runs) {
  std::multimap<double, std::function<void()>> by_time;
  for (const auto& run : runs) by_time.emplace(measure(Exec(), run, {1, 3, 3}).median, run);
  return by_time.begin()->second;
}

/// A contender whose error is that of `problem`, a part of `results`, in a run of its own. With
/// beta 0 that starts from NaN, so none can pass on another's result.
template <class Exec, class T, class Results>
Contender checked(Contender contender, const detail::GemmProblem<T>& problem,
                  const Results& results) {
  contender.error = [=, run = contender.run] {
    fill(results, constant(problem.reads_c() ? T(0) : T(NAN)));
    run();
    return GemmError<Exec, T>{problem}();
  };
  return contender;
}

}  // namespace viewkit::bench
