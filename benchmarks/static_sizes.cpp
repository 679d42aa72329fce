// serial:: calls on small operands with static extents, against plain loops on arrays and the
// faster of Kokkos Kernels' variants. Each thread loads one item onto its stack, makes the call and
// stores the result. The sides are those of the CMake option VIEWKIT_BENCH_SIDES.
#include "products.hpp"
#include "static_calls.hpp"

namespace viewkit::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

enum class Way { own, loops, unblocked, blocked };
enum class Held { arrays, views, subviews };

template <class T, int n>
struct Items {
  Kokkos::View<T* [3][n][n]> matrices, matrix_results;
  Kokkos::View<T* [2][n]> vectors, vector_results;
  T alpha;
};

template <class Call, Way way, Held held, class T, int n>
struct Kernel : Items<T, n> {
  static constexpr int skipped = held == Held::subviews ? n : 0;  // Columns beside a subview.
  using Matrix = T[n][skipped + n];
  using Vector = T[skipped + n];

  KOKKOS_INLINE_FUNCTION void operator()(int item) const {
    Matrix a, b, c;
    Vector x, y;
    move<Call::reads, false>(item, a, b, c, x, y);
    if constexpr (held == Held::arrays) {
      call(a, b, c, x, y);
    } else {
      const auto as = view_of(a), bs = view_of(b), cs = view_of(c);
      const auto xs = view_of(x), ys = view_of(y);
      call(as, bs, cs, xs, ys);
    }
    move<Call::writes, true>(item, a, b, c, x, y);
  }

  template <class... Operands>
  KOKKOS_FORCEINLINE_FUNCTION void call(Operands&... operands) const {
    if constexpr (way == Way::own) Call::template own<T, n>(this->alpha, operands...);
    if constexpr (way == Way::loops) Call::template loops<T, n>(this->alpha, operands...);
#if VIEWKIT_WITH_KOKKOS_KERNELS
    if constexpr (way == Way::unblocked || way == Way::blocked)
      Call::template peer<T, n, Algorithms<way == Way::blocked>>(this->alpha, operands...);
#endif
  }

  /// Flattened, because GCC stops inlining Kokkos's constructors in a file with so many kernels.
  template <class Array>
  [[gnu::flatten]] KOKKOS_INLINE_FUNCTION static auto view_of(Array& array) {
    Kokkos::View<Array, Kokkos::LayoutRight, Kokkos::MemoryTraits<Kokkos::Unmanaged>> whole(
        reinterpret_cast<T*>(&array));
    if constexpr (held == Held::views) {
      return whole;
    } else if constexpr (std::rank_v<Array> == 1) {
      return Kokkos::subview(whole, Kokkos::make_pair(n, 2 * n));
    } else {
      return Kokkos::subview(whole, Kokkos::make_pair(0, n), Kokkos::make_pair(n, 2 * n));
    }
  }

  template <unsigned which, bool stores>
  KOKKOS_FORCEINLINE_FUNCTION void move(int item, Matrix& a, Matrix& b, Matrix& c, Vector& x,
                                        Vector& y) const {
    if (which & of_a) move<stores>(item, 0, a);
    if (which & of_b) move<stores>(item, 1, b);
    if (which & of_c) move<stores>(item, 2, c);
    if (which & of_x) move<stores>(item, 0, x);
    if (which & of_y) move<stores>(item, 1, y);
  }
  template <bool stores>
  KOKKOS_FORCEINLINE_FUNCTION void move(int item, int place, Matrix& held_matrix) const {
    VIEWKIT_UNROLL_CONSTANT
    for (int i = 0; i < n; ++i) {
      VIEWKIT_UNROLL_CONSTANT
      for (int j = 0; j < n; ++j) {
        if (stores) this->matrix_results(item, place, i, j) = held_matrix[i][skipped + j];
        if (!stores) held_matrix[i][skipped + j] = this->matrices(item, place, i, j);
      }
    }
  }
  template <bool stores>
  KOKKOS_FORCEINLINE_FUNCTION void move(int item, int place, Vector& held_vector) const {
    VIEWKIT_UNROLL_CONSTANT
    for (int i = 0; i < n; ++i) {
      if (stores) this->vector_results(item, place, i) = held_vector[skipped + i];
      if (!stores) held_vector[skipped + i] = this->vectors(item, place, i);
    }
  }
};

template <class Call, Way way, Held held, class T, int n>
std::function<void()> run_of(const Items<T, n>& items) {
  const Kernel<Call, way, held, T, n> kernel{items};
  return [kernel] {
    Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(0, kernel.vectors.extent(0)), kernel);
  };
}

template <class T, int n>
Items<T, n> draw_items() {
  const Index count = detail::runs_on_host<Exec> ? (1 << 14) / (n * n) : (1 << 23) / (n * n);
  using Matrices = decltype(Items<T, n>::matrices);
  using Vectors = decltype(Items<T, n>::vectors);
  const Items<T, n> items{Matrices("matrices", count), Matrices("matrix results", count),
                          Vectors("vectors", count), Vectors("vector results", count), 0.75};
  fill(items.matrices, uniform(-1.0, 1.0, 1));
  fill(items.vectors, uniform(-1.0, 1.0, 2));
  // The lower triangle of a is that of a positive definite matrix.
  for (int i = 0; i < n; ++i)
    fill(Kokkos::subview(items.matrices, Kokkos::ALL, 0, i, i), uniform(n, n + 1, 3 + i));
  return items;
}

/// An error is how far the norms of the results are from those of the loops.
template <class T, int n>
void race(Bench& bench, const Case& subject, const Items<T, n>& items, const Runs& own,
          const Runs& loops, const Runs& peers) {
  const auto results = [&] {
    return std::vector<double>{norm(items.matrix_results), norm(items.vector_results)};
  };
  fill(items.matrix_results, 0);
  fill(items.vector_results, 0);
  loops[0]();
  const auto expected = results();
  const auto error = [&] {
    const auto found = results();
    return (std::abs(found[0] - expected[0]) + std::abs(found[1] - expected[1])) /
           (expected[0] + expected[1]);
  };
  std::vector<Contender> contenders{{"viewkit", own[0], error}, {"plain loops", loops[0]}};
  if (!peers.empty()) contenders.push_back({"Kokkos Kernels", fastest<Exec>(peers), error});
  bench.race(Exec(), subject, contenders);
}

template <class Call, Held held, class T, int n>
void run_case(Bench& bench, const Items<T, n>& items, const std::string& kind) {
  const Case subject{group_name<Exec, T>(std::string("static ") + Call::name),
                     std::to_string(n) + " " + kind, Unit::flops,
                     static_cast<double>(items.vectors.extent(0))};
  if (!bench.wants(subject)) return;
  Runs peers;
  if constexpr (Call::has_peer && held != Held::arrays)
    peers = {run_of<Call, Way::unblocked, held>(items), run_of<Call, Way::blocked, held>(items)};
  race(bench, subject, items, {run_of<Call, Way::own, held>(items)},
       {run_of<Call, Way::loops, Held::arrays>(items)}, peers);
}

template <class T, int n, class... Calls>
void run_calls(Bench& bench) {
  const auto items = draw_items<T, n>();
  (run_case<Calls, Held::arrays>(bench, items, "arrays"), ...);
  (run_case<Calls, Held::views>(bench, items, "Views"), ...);
  (run_case<Calls, Held::subviews>(bench, items, "subviews"), ...);
}

template <class T, int n>
void run_side(Bench& bench) {
  run_calls<T, n, Copy, Fill, Scale, Axpy, Dot, TwoNorm, Range, Gemv, Gemm, Apply, Chain,
            Triangular, Lu, Cholesky>(bench);
}

template <int... sides>
void run_sides(Bench& bench) {
  (run_side<float, sides>(bench), ...);
  (run_side<double, sides>(bench), ...);
}

const Suite suite("static_sizes", run_sides<VIEWKIT_BENCH_SIDES>);

}  // namespace
}  // namespace viewkit::bench
