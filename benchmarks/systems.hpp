// What the suites of solves share: problems that can be restored, and the error of a result.
#pragma once

#include <algorithm>

#include <viewkit/gemm.hpp>
#include <viewkit/mirror.hpp>
#include <viewkit/norm.hpp>

#include "products.hpp"

namespace viewkit::bench {

enum class Storage { right, left, dense_by_columns };

template <class T>
using AnyStack = Kokkos::View<T***, Kokkos::LayoutStride>;

template <class T>
AnyStack<T> stack_over(T* data, Index count, Index rows, Index columns, Storage storage) {
  const Index step = storage == Storage::left ? count : 1;
  const bool by_rows = storage == Storage::right;
  return AnyStack<T>(
      data, Kokkos::LayoutStride(count, step == 1 ? rows * columns : 1, rows,
                                 by_rows ? columns : step, columns, by_rows ? 1 : step * rows));
}

/// Makes matrices with entries in [-1, 1] symmetric and positive definite.
template <class T>
struct MakeDefinite {
  AnyStack<T> as;

  KOKKOS_INLINE_FUNCTION void operator()(Index row) const {
    const Index n = as.extent(1), number = row / n, i = row % n;
    for (Index j = 0; j < i; ++j) as(number, j, i) = as(number, i, j);
    as(number, i, i) = n;
  }
};

/// Random matrices, the same in every storage, and a copy of them to overwrite.
template <class T>
class Restorable {
 public:
  Restorable(Index count, Index rows, Index columns, Storage storage, bool is_definite = false)
      : memory_("matrices", 2 * count * rows * columns),
        given(stack_over(memory_.data(), count, rows, columns, storage)),
        work(stack_over(memory_.data() + given.size(), count, rows, columns, storage)) {
    fill(given, uniform(-1.0, 1.0, columns));
    if (is_definite)
      Kokkos::parallel_for(detail::Range<Exec>(0, count * rows), MakeDefinite<T>{given});
    restore();
  }

  void restore() const {
    Kokkos::deep_copy(Exec(), Kokkos::View<T*>(work.data(), work.size()),
                      Kokkos::View<T*>(given.data(), given.size()));
  }

 private:
  using Exec = Kokkos::DefaultExecutionSpace;
  Kokkos::View<T*> memory_;

 public:
  AnyStack<T> given;
  AnyStack<T> work;
};

using HostMatrix = Kokkos::View<double**, Kokkos::HostSpace>;

/// The last matrix of a stack, with its entry (i, j) passed through `entry`.
template <class T, class Entry>
HostMatrix last_of(const AnyStack<T>& stack, const Entry& entry) {
  const auto x = to_host(Kokkos::subview(stack, stack.extent(0) - 1, Kokkos::ALL, Kokkos::ALL));
  const HostMatrix wide("last", x.extent(0), x.extent(1));
  for (int i = 0; i < wide.extent_int(0); ++i) {
    for (int j = 0; j < wide.extent_int(1); ++j) wide(i, j) = entry(i, j, x(i, j));
  }
  return wide;
}

template <class T>
HostMatrix last_of(const AnyStack<T>& stack) {
  return last_of(stack, [](int, int, double x) { return x; });
}

/// |C - A B| / (|A| |B|) in the Frobenius norm. Leaves C - A B in C.
template <class A, class B>
double residual(const A& a, const B& b, const HostMatrix& c) {
  gemm(-1, a, b, 1, c);
  return norm(c) / (norm(detail::operand_of(a).view) * norm(detail::operand_of(b).view));
}

/// `pivots` count from `base`.
template <class T>
double lu_error(const Restorable<T>& as, const AnyStack<int>& pivots, int base) {
  const HostMatrix a = last_of(as.given), rows = last_of(pivots);
  for (int k = 0; k < a.extent_int(0); ++k) {
    const int other = std::clamp(static_cast<int>(rows(k, 0)) - base, 0, a.extent_int(0) - 1);
    for (int j = 0; j < a.extent_int(1); ++j) std::swap(a(k, j), a(other, j));
  }
  return residual(last_of(as.work, [](int i, int j, double x) { return j < i ? x : i == j; }),
                  last_of(as.work, [](int i, int j, double x) { return j < i ? 0 : x; }), a);
}

template <class T>
double cholesky_error(const Restorable<T>& as, bool is_upper) {
  const HostMatrix half =
      last_of(as.work, [&](int i, int j, double x) { return (is_upper ? i > j : i < j) ? 0 : x; });
  return is_upper ? residual(transposed(half), half, last_of(as.given))
                  : residual(half, transposed(half), last_of(as.given));
}

/// Of X A = I.
inline double inverse_error(const HostMatrix& x, const HostMatrix& a) {
  const HostMatrix identity("identity", x.extent(0), x.extent(0));
  for (int k = 0; k < x.extent_int(0); ++k) identity(k, k) = 1;
  return residual(x, a, identity);
}

/// How far the residual is from orthogonal to A's range. X is the top of a matrix of `xs`.
template <class T>
double least_squares_error(const AnyStack<T>& as, const AnyStack<T>& xs, const AnyStack<T>& bs) {
  const HostMatrix a = last_of(as), b = last_of(bs), gradient("gradient", a.extent(1), b.extent(1));
  const auto x = Kokkos::subview(last_of(xs), std::pair(0, a.extent_int(1)), Kokkos::ALL);
  const double size = norm(a) * (norm(a) * norm(x) + norm(b));
  residual(a, x, b);
  gemm(1, transposed(a), b, 0, gradient);
  return norm(gradient) / size;
}

/// The threads and lanes among which each side of a race takes its best.
inline std::vector<std::pair<int, int>> team_shapes() {
  if (detail::runs_on_host<Kokkos::DefaultExecutionSpace>) return {{1, 1}};
  return {{32, 1}, {64, 1}, {128, 1}, {8, 4}, {4, 8}, {16, 8}, {4, 32}};
}

/// Of several ways to do the same, each of which has a `prepare`.
inline Contender fastest_prepared(const std::vector<Contender>& ways) {
  std::multimap<double, const Contender*> by_time;
  for (const Contender& way : ways) {
    for (int run = 0; run < 2 && ways.size() > 1; ++run) {
      way.prepare();
      by_time.emplace(measure(way.run, {0, 1, 1}).median, &way);
    }
  }
  return ways.size() > 1 ? *by_time.begin()->second : ways[0];
}

}  // namespace viewkit::bench
