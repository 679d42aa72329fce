// apply_matrix on elements of p x p x p, against a copy and, on a CPU, loops with fixed sizes.
#include <utility>

#include <viewkit/apply_matrix.hpp>

#include "products.hpp"

namespace viewkit::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
constexpr bool on_host = detail::runs_on_host<Exec>;

/// One row-major element, seen as `before` x p x `after`.
template <int p, int after, class T>
void apply_by_hand(const T* __restrict__ m, const T* __restrict__ x, T* __restrict__ y) {
  constexpr int before = p * p / after;
  for (int b = 0; b < before; ++b) {
    for (int a = 0; a < p; ++a) {
      for (int j = 0; j < after; ++j) {
        T sum = 0;
        for (int i = 0; i < p; ++i) sum += m[a * p + i] * x[(b * p + i) * after + j];
        y[(b * p + a) * after + j] = sum;
      }
    }
  }
}

template <int p, int after, class T>
void apply_by_hand(const T* m, const T* x, T* y, Index count) {
  Kokkos::parallel_for(HostRange(0, count), [=](Index e) {
    apply_by_hand<p, after>(m, x + e * p * p * p, y + e * p * p * p);
  });
}

template <class T>
using ByHand = void (*)(const T*, const T*, T*, Index);

template <class T, class Layout>
void run_case(Bench& bench, Index p, int axis, ByHand<T> by_hand = nullptr) {
  constexpr bool is_left = std::is_same_v<Layout, Kokkos::LayoutLeft>;
  const Index count = (on_host ? 16 << 20 : 384 << 20) / sizeof(T) / (p * p * p);
  const Case subject{group_name<Exec, T>(is_left ? "apply_matrix left" : "apply_matrix right"),
                     "p=" + std::to_string(p) + " axis=" + std::to_string(axis), Unit::bytes,
                     2.0 * count * p * p * p * sizeof(T)};
  if (!bench.wants(subject)) return;

  const Kokkos::View<T**, Kokkos::LayoutRight> m("M", p, p);
  const Kokkos::View<T****, Layout> x("X", count, p, p, p), y("Y", count, p, p, p);
  fill(m, uniform(-1.0, 1.0, 1));
  fill(x, uniform(-1.0, 1.0, 2));
  // The lines along the axis through each element's first point.
  const auto lines = [&](const auto& v) {
    const detail::Shape shape = detail::shape_of(v);
    return detail::Matrix<T>{v.data(), p, count, shape.strides[axis], shape.strides[0]};
  };
  const detail::GemmProblem<T> sample{1, detail::matrix_of<const T>(m),
                                      lines(x).template as<const T>(), 0, lines(y)};

  std::vector<Contender> contenders = {
      checked<Exec>({"viewkit", [&] { apply_matrix(1, m, x, along(axis), 0, y); }}, sample, y)};
  if (by_hand) {
    contenders.push_back(checked<Exec>(
        {"fixed loops", [&] { by_hand(m.data(), x.data(), y.data(), count); }}, sample, y));
  }
  contenders.push_back({"copy", [&] { Kokkos::deep_copy(Exec(), y, x); }});
  bench.race(Exec(), subject, contenders);
}

template <class T, int p>
void run_side(Bench& bench) {
  std::array<ByHand<T>, 3> by_hand = {};
  if constexpr (on_host)
    by_hand = {apply_by_hand<p, p * p>, apply_by_hand<p, p>, apply_by_hand<p, 1>};
  for (int axis = 1; axis <= 3; ++axis) {
    run_case<T, Kokkos::LayoutRight>(bench, p, axis, by_hand[axis - 1]);
    run_case<T, Kokkos::LayoutLeft>(bench, p, axis);
  }
}

template <class T, int... p>
void run_type(Bench& bench, std::integer_sequence<int, p...> /*sides*/) {
  (run_side<T, p + 3>(bench), ...);
}

const Suite suite("apply_matrix", [](Bench& bench) {
  run_type<float>(bench, std::make_integer_sequence<int, 10>());
  run_type<double>(bench, std::make_integer_sequence<int, 10>());
});

}  // namespace
}  // namespace viewkit::bench
