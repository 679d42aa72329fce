// dot, sum, batched_dot, segmented_dot and minmax against cuBLAS, CUB, Kokkos Kernels and the
// loaded BLAS. Rates count the bytes of x and y alone, and errors are relative to the reproducible
// result.
#include <cmath>
#include <random>

#include <viewkit/compare.hpp>
#include <viewkit/config.hpp>
#include <viewkit/dot.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/minmax.hpp>
#include <viewkit/mirror.hpp>

#if VIEWKIT_WITH_KOKKOS_KERNELS
#include <KokkosBlas1_dot.hpp>
#endif

#include "harness.hpp"
#include "reduction_peers.hpp"

namespace viewkit::bench {
namespace {

using detail::Index;

constexpr Summation reproducible = Summation::reproducible;

std::string count_text(Index n) {
  const bool is_large_power = n > 4096 && (n & (n - 1)) == 0;
  return is_large_power ? "2^" + std::to_string(std::ilogb(n)) : std::to_string(n);
}

/// Lengths that are uniform from 0 to twice the mean, or Pareto with shape 1.2: half of them are
/// then below a third of the mean, and the longest is about a hundredth of the whole or more.
std::vector<Index> segment_offsets(Index size, Index mean, bool is_power_law) {
  constexpr double shape = 1.2;
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> unit;
  std::vector<Index> offsets{0};
  while (offsets.back() < size) {
    const double u = unit(random);
    const double ratio = is_power_law ? (shape - 1) / shape * std::pow(1 - u, -1 / shape) : 2 * u;
    offsets.push_back(std::min<Index>(size, offsets.back() + std::llround(ratio * mean)));
  }
  return offsets;
}

/// How often a call that has run before asks Kokkos for memory.
double allocations_in(const std::function<void()>& call) {
  static int count;
  call();
  count = 0;
  Kokkos::Tools::Experimental::set_allocate_data_callback(
      [](Kokkos::Profiling::SpaceHandle, const char*, const void*, std::uint64_t bytes) {
        count += bytes > 0;  // Kokkos 4 asks for no bytes of scratch with every team kernel.
      });
  call();
  Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
  return count;
}

template <class Exec, class T>
class Reductions {
 public:
  explicit Reductions(Bench& bench) : bench_(bench) {}

  void run() {
    for (const Index n : {large, Index{1} << 20, Index{1} << (on_host ? 14 : 12)}) {
      race_dot(n);
      if constexpr (!on_host) race_queued_dot(n);
    }
    race_sum();
    race_minmax();
    for (const Index columns : {Index{16}, Index{256}, Index{4096}, large / 4}) {
      race_batched<Kokkos::LayoutRight>(large / columns, columns, "row-major");
      race_batched<Kokkos::LayoutLeft>(large / columns, columns, "column-major");
    }
    race_batched<Kokkos::LayoutRight>(256, 4096, "row-major");
    for (const Index mean : {16, 256, 4096}) {
      race_segmented(mean, false);
      race_segmented(mean, true);
    }
    count_allocations();
  }

 private:
  using Vector = Kokkos::View<T*, Exec>;

  static constexpr bool on_host = detail::runs_on_host<Exec>;
  static constexpr Index large = on_host ? (Index{1} << 29) / sizeof(T) : Index{1} << 28;

  static Case case_of(const std::string& function, const std::string& name, Index elements) {
    const char* const type = std::is_same_v<T, float> ? "/float" : "/double";
    return {(on_host ? "cpu/" : "gpu/") + function + type, name, Unit::bytes,
            static_cast<double>(elements * sizeof(T))};
  }

  /// Whether the case is wanted, and if so points x_ and y_ at `size` random numbers each.
  bool prepare(const Case& subject, Index size) {
    if (!bench_.wants(subject)) return false;
    if (all_x_.size() == 0) {
      all_x_ = Vector("x", large);
      all_y_ = Vector("y", large);
      fill(all_x_, uniform(0, 1, 1));
      fill(all_y_, uniform(0, 1, 2));
    }
    x_ = Vector(all_x_.data(), size);
    y_ = Vector(all_y_.data(), size);
    return true;
  }

  /// A contender that returns its result, `calls` times a run.
  static Contender returning(const std::string& name, T expected, const std::function<T()>& call,
                             int calls = 1) {
    return {name,
            [=] {
              for (int i = 0; i < calls; ++i) call();
            },
            [=] { return std::abs(static_cast<double>(call()) - expected) / expected; }};
  }

  /// A contender that writes `out`.
  static Contender writing(const std::string& name, const Vector& out, const Vector& expected,
                           const std::function<void()>& call) {
    return {name, call, [=] {
              const double error = compare(out, expected).max_rel_error;
              fill(out, constant(-1));
              return error;
            }};
  }

  Contender flat_dot() const {
    const Kokkos::View<T, Exec> result("result");
    return {"flat dot", [this, result] { dot(x_, y_, result); }};
  }

  void race_dot(Index n) {
    // One call in a CPU's cache is too short for the clock.
    const int calls = on_host && n < 100000 ? 100 : 1;
    const Case subject = case_of("dot", count_text(n), 2 * n * calls);
    if (!prepare(subject, n)) return;
    const T expected = dot(x_, y_, reproducible);
    std::vector contenders{returning("viewkit", expected, [&] { return dot(x_, y_); }, calls)};
    if (const auto vendor = Peers<Exec, T>{bench_}.dot(x_, y_)) {
      contenders.push_back(returning(on_host ? "BLAS" : "cuBLAS", expected, vendor, calls));
    }
#if VIEWKIT_WITH_KOKKOS_KERNELS
    contenders.push_back(
        returning("Kokkos Kernels", expected, [&] { return KokkosBlas::dot(x_, y_); }, calls));
#endif
    contenders.push_back(
        returning("reproducible", expected, [&] { return dot(x_, y_, reproducible); }, calls));
    bench_.race(Exec(), subject, contenders);
  }

  void race_queued_dot(Index n) {
    const Case subject = case_of("dot", count_text(n) + " into a View", 2 * n);
    if (!prepare(subject, n)) return;
    const Vector out("out", 1);
    const Vector expected("expected", 1);
    const auto result = Kokkos::subview(out, 0);
    dot(x_, y_, Kokkos::subview(expected, 0), reproducible);
    bench_.race(
        Exec(), subject,
        {writing("viewkit", out, expected, [&] { dot(x_, y_, result); }),
         writing("cuBLAS", out, expected, Peers<Exec, T>{bench_}.queued_dot(x_, y_, out)),
         writing("reproducible", out, expected, [&] { dot(x_, y_, result, reproducible); })});
  }

  void race_sum() {
    const Case subject = case_of("sum", count_text(large), large);
    if (!prepare(subject, large)) return;
    const T expected = sum(x_, reproducible);
    std::vector contenders{returning("viewkit", expected, [&] { return sum(x_); })};
    if constexpr (!on_host)
      contenders.push_back(returning("CUB", expected, Peers<Exec, T>::sum(x_)));
    contenders.push_back(
        returning("reproducible", expected, [&] { return sum(x_, reproducible); }));
    bench_.race(Exec(), subject, contenders);
  }

  void race_minmax() {
    const Case subject = case_of("minmax", count_text(large), large);
    if (!prepare(subject, large)) return;
    const std::function<T()> peer = Peers<Exec, T>::max(x_);
    const T expected = peer();
    bench_.race(Exec(), subject,
                {returning("viewkit", expected, [&] { return minmax(x_).max; }),
                 returning(on_host ? "Kokkos::Max" : "CUB max", expected, peer)});
  }

  template <class Layout>
  void race_batched(Index rows, Index columns, const std::string& layout) {
    const Case subject =
        case_of("batched_dot", count_text(rows) + 'x' + count_text(columns) + ' ' + layout,
                2 * rows * columns);
    if (!prepare(subject, rows * columns)) return;
    const Kokkos::View<T**, Layout, Exec> xs(x_.data(), rows, columns);
    const Kokkos::View<T**, Layout, Exec> ys(y_.data(), rows, columns);
    const Vector out("out", rows);
    const Vector expected("expected", rows);
    batched_dot(xs, ys, expected, reproducible);
    std::vector contenders{
        writing("viewkit", out, expected, [&] { batched_dot(xs, ys, out); }), flat_dot(),
        writing("reproducible", out, expected, [&] { batched_dot(xs, ys, out, reproducible); })};
    if constexpr (!on_host && std::is_same_v<Layout, Kokkos::LayoutRight>) {
      const Kokkos::View<Index*, Exec> offsets("offsets", rows + 1);
      Kokkos::parallel_for("bench::offsets", detail::Range<Exec>(0, rows + 1),
                           RowOffsets{offsets.data(), columns});
      contenders.push_back(
          writing("CUB", out, expected, Peers<Exec, T>::segmented_dot(x_, y_, offsets, out)));
    }
    bench_.race(Exec(), subject, contenders);
  }

  void race_segmented(Index mean, bool is_power_law) {
    const std::string lengths = is_power_law ? "power-law" : "uniform";
    const Case subject = case_of("segmented_dot", lengths + " mean " + count_text(mean), 2 * large);
    if (!prepare(subject, large)) return;
    std::vector<Index> ends = segment_offsets(large, mean, is_power_law);
    const Kokkos::View<Index*, Exec> offsets("offsets", ends.size());
    copy(offsets, Kokkos::View<Index*, Kokkos::HostSpace>(ends.data(), ends.size()));
    const Vector out("out", ends.size() - 1);
    const Vector expected("expected", out.size());
    segmented_dot(x_, y_, offsets, expected, reproducible);
    std::vector contenders{
        writing("viewkit", out, expected, [&] { segmented_dot(x_, y_, offsets, out); }), flat_dot(),
        writing("reproducible", out, expected,
                [&] { segmented_dot(x_, y_, offsets, out, reproducible); })};
    if constexpr (!on_host) {
      contenders.push_back(
          writing("CUB", out, expected, Peers<Exec, T>::segmented_dot(x_, y_, offsets, out)));
    }
    bench_.race(Exec(), subject, contenders);
  }

  void count_allocations() {
    constexpr Index n = 1 << 22;
    const Case subject = case_of("reductions", "one call of each", 10 * n);
    if (!prepare(subject, n)) return;
    const Kokkos::View<T**, Exec> xs(x_.data(), 4, n / 4);
    const auto offsets = random_segments(Exec(), n, 4, 1);
    const Vector out("out", 4);
    const auto each = [&] {
      dot(x_, y_);
      dot(x_, y_, Kokkos::subview(out, 0), reproducible);
      batched_dot(xs, xs, out);
      segmented_dot(x_, y_, offsets, out);
      sum(x_);
      minmax(x_);
    };
    const double seconds = measure(Exec(), each).median;
    Result result{subject, {Entry{"viewkit", seconds, subject.work}}};
    result.notes["allocations once warm"] = allocations_in(each);
    bench_.record(result);
  }

  Bench& bench_;
  Vector all_x_, all_y_, x_, y_;
};

template <class Exec>
void run_on(Bench& bench) {
  Reductions<Exec, float>(bench).run();
  Reductions<Exec, double>(bench).run();
}

const Suite suite("reductions", [](Bench& bench) {
#ifdef KOKKOS_ENABLE_CUDA
  run_on<Kokkos::Cuda>(bench);
#endif
  run_on<Kokkos::DefaultHostExecutionSpace>(bench);
});

}  // namespace
}  // namespace viewkit::bench
