// Matrices that one thread holds in registers, batched and from serial:: calls. The decompositions
// race a copy of as many bytes, and inverses and determinants the closed formulas in a plain
// kernel.
#include <viewkit/eigh.hpp>
#include <viewkit/kernel_solve.hpp>
#include <viewkit/lu.hpp>
#include <viewkit/svd.hpp>

#include "systems.hpp"

namespace viewkit::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

enum class Call { eigh, svd, polar, inverse, determinant };

template <class T, int n, class Layout>
struct Items {
  Kokkos::View<T* [n][n], Layout> as, xs, ys;
  Kokkos::View<T* [n], Layout> values;
  Kokkos::View<T*> determinants;
  Kokkos::View<int*> status;
};

template <Call call, bool by_formulas, class T, int n, class Layout>
struct Kernel : Items<T, n, Layout> {
  KOKKOS_INLINE_FUNCTION void operator()(int item) const {
    T a[n][n], x[n][n], y[n][n], w[n];
    detail::unrolled(0, n * n, [&](int e) { a[e / n][e % n] = this->as(item, e / n, e % n); });
    if constexpr (call == Call::determinant) {
      this->determinants(item) =
          by_formulas ? detail::solve::determinant_by_formula(a) : serial::determinant(a);
    } else {
      if constexpr (by_formulas)
        detail::solve::inverse_by_formula(a, detail::solve::determinant_by_formula(a), x);
      if constexpr (call == Call::inverse && !by_formulas)
        this->status(item) = serial::inverse(a, x);
      if constexpr (call == Call::eigh) this->status(item) = serial::eigh(a, w, x);
      if constexpr (call == Call::svd) this->status(item) = serial::svd(a, w, x, y);
      if constexpr (call == Call::polar) this->status(item) = serial::polar(a, x, y);
      for (int i = 0; i < n; ++i) {
        for (int j = 0; j < n; ++j) this->xs(item, i, j) = x[i][j];
        for (int j = 0; j < n && (call == Call::svd || call == Call::polar); ++j)
          this->ys(item, i, j) = y[i][j];
        if (call == Call::eigh || call == Call::svd) this->values(item, i) = w[i];
      }
    }
  }
};

template <Call call, class T, int n, class Layout>
void run_case(Bench& bench, const std::string& topic) {
  constexpr bool has_formula = call == Call::inverse || call == Call::determinant;
  constexpr int entries = call == Call::determinant ? n * n + 1
                          : call == Call::inverse   ? 2 * n * n
                          : call == Call::eigh      ? 2 * n * n + n
                          : call == Call::svd       ? 3 * n * n + n
                                                    : 3 * n * n;
  const int count = detail::runs_on_host<Exec> ? 20'003 : 4'000'003;
  const std::string layout = std::is_same_v<Layout, Kokkos::LayoutLeft> ? " left" : " right";
  const auto subject = [&](const std::string& way) {
    return Case{group_name<Exec, T>("tiny " + way + topic + layout), std::to_string(n), Unit::bytes,
                1.0 * count * entries * sizeof(T)};
  };
  if (!bench.wants(subject("batched_")) && !bench.wants(subject("serial::"))) return;

  using Stack = Kokkos::View<T* [n][n], Layout>;
  const Items<T, n, Layout> items{Stack("as", count),
                                  Stack("xs", count),
                                  Stack("ys", count),
                                  Kokkos::View<T* [n], Layout>("values", count),
                                  Kokkos::View<T*>("determinants", count),
                                  Kokkos::View<int*>("status", count)};
  fill(items.as, uniform(-1.0, 1.0, n));
  const auto launch = [&](const auto& kernel) {
    Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(0, count), kernel);
  };
  const Contender batched{"viewkit", [&] {
                            if constexpr (call == Call::eigh)
                              batched_eigh(items.as, items.values, items.xs, items.status);
                            if constexpr (call == Call::svd)
                              batched_svd(items.as, items.values, items.xs, items.ys, items.status);
                            if constexpr (call == Call::polar)
                              batched_polar(items.as, items.xs, items.ys, items.status);
                            if constexpr (call == Call::inverse)
                              batched_inverse(items.as, items.xs, items.status);
                            if constexpr (call == Call::determinant)
                              batched_determinant(items.as, items.determinants);
                          }};
  const Contender in_kernel{"viewkit", [&] { launch(Kernel<call, false, T, n, Layout>{items}); }};

  const Kokkos::View<T*> from("from", has_formula ? 0 : Index{count} * entries / 2),
      to("to", from.size());
  Contender peer{"copy", [&] { Kokkos::deep_copy(Exec(), to, from); }};
  if constexpr (has_formula)
    peer = {"formulas", [&] { launch(Kernel<call, true, T, n, Layout>{items}); }};
  if (bench.wants(subject("batched_"))) bench.race(Exec(), subject("batched_"), {batched, peer});
  if (bench.wants(subject("serial::"))) bench.race(Exec(), subject("serial::"), {in_kernel, peer});
}

template <class T, class Layout, int... sides>
void run_layout(Bench& bench) {
  run_case<Call::eigh, T, 3, Layout>(bench, "eigh");
  run_case<Call::svd, T, 3, Layout>(bench, "svd");
  run_case<Call::polar, T, 3, Layout>(bench, "polar");
  (run_case<Call::inverse, T, sides, Layout>(bench, "inverse"), ...);
  (run_case<Call::determinant, T, sides, Layout>(bench, "determinant"), ...);
}

const Suite suite("tiny_factorisations", [](Bench& bench) {
  run_layout<float, Kokkos::LayoutRight, 2, 3, 4>(bench);
  run_layout<float, Kokkos::LayoutLeft, 2, 3, 4>(bench);
  run_layout<double, Kokkos::LayoutRight, 2, 3, 4>(bench);
  run_layout<double, Kokkos::LayoutLeft, 2, 3, 4>(bench);
});

}  // namespace
}  // namespace viewkit::bench
