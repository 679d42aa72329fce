// axpby, scale, norm, gemv, inner_products and sums along axes, out of cache. Rates count every
// byte that a call must read or write.
#include <cmath>
#include <random>

#include <viewkit/viewkit.hpp>

#include "blas.hpp"
#include "products.hpp"

namespace viewkit::bench {
namespace {

constexpr Summation reproducible = Summation::reproducible;

template <class Exec, class T>
class Vectors {
 public:
  explicit Vectors(Bench& bench) : bench_(bench), blas_(bench) {}

  void run() {
    race_updates();
    race_norm();
    race_gemv("gemv", 8192, 8192);
    race_gemv("gemv", 4000000, 4);
    race_gemv("gemv", 4000000, 30);
    // Log-uniform: from 2^24 to 2^27 entries, with any side from 2 up.
    std::mt19937_64 random(bench_.seed());
    for (int draw = 0; draw < 30; ++draw) {
      const double bits = std::uniform_real_distribution(24.0, 27.0)(random);
      const double row_bits = std::uniform_real_distribution(1.0, bits - 1)(random);
      race_gemv("drawn gemv", std::llround(std::exp2(row_bits)),
                std::llround(std::exp2(bits - row_bits)));
    }
    race_in_layout<Kokkos::LayoutLeft>("column-major");
    race_in_layout<Kokkos::LayoutRight>("row-major");
  }

 private:
  template <class Data, class Layout = Kokkos::LayoutLeft>
  using View = Kokkos::View<Data, Layout, Exec, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

  static constexpr bool on_host = detail::runs_on_host<Exec>;
  static constexpr int length = on_host ? 1 << 26 : 1 << 27;
  static constexpr Index pool_size = Index{1} << 28;

  static Case case_of(const std::string& function, const std::string& name, Index elements) {
    return {group_name<Exec, T>(function), name, Unit::bytes,
            static_cast<double>(elements * sizeof(T))};
  }

  bool prepare(const Case& subject) {
    if (!bench_.wants(subject)) return false;
    if (pool_.size() == 0) {
      pool_ = Kokkos::View<T*, Exec>("pool", pool_size);
      outputs_ = Kokkos::View<T*, Exec>("outputs", pool_size / 4);
      fill(pool_, uniform(-1, 1, 1));
    }
    return true;
  }

  /// Each call gets the next stretch of the pool, so that none finds its operands in cache.
  T* fresh(Index count) {
    if (next_ + count > pool_size) next_ = 0;
    return pool_.data() + std::exchange(next_, next_ + detail::round_up(count, 64));
  }

  void race(const Case& subject, std::vector<Contender> contenders,
            const std::function<void()>& vendor = {}) {
    if (vendor && blas_.exists()) contenders.insert(contenders.begin() + 1, {blas_.name, vendor});
    bench_.race(Exec(), subject, contenders);
  }

  void race_updates() {
    const auto x = [&] { return View<T*>(pool_.data(), length); };
    const auto y = [&] { return View<T*>(pool_.data() + length, length); };
    const Contender copy{
        "copy", [&] { Kokkos::deep_copy(Exec(), y(), x()); }, {}, 2.0 * length * sizeof(T)};
    if (const Case subject = case_of("axpby", std::to_string(length), Index{3} * length);
        prepare(subject)) {
      race(subject, {{"viewkit", [&] { axpby(0.5, x(), 1, y()); }}, copy},
           [&] { blas_.axpy(length, 0.5, x().data(), y().data()); });
    }
    if (const Case subject = case_of("scale", std::to_string(length), Index{2} * length);
        prepare(subject)) {
      race(subject, {{"viewkit", [&] { scale(-1, y()); }}, copy},
           [&] { blas_.scal(length, -1, y().data()); });
    }
  }

  /// A dot that reads `count` elements in all.
  Contender flat_dot(Index count) {
    return {"dot", [this, count] {
              dot(View<T*>(fresh(count / 2), count / 2), View<T*>(fresh(count / 2), count / 2),
                  View<T>(outputs_.data()));
            }};
  }

  void race_norm() {
    constexpr int n = 2 * length;
    const Case subject = case_of("norm", std::to_string(n), n);
    if (!prepare(subject)) return;
    const View<T*> x(pool_.data(), n);
    race(subject,
         {{"viewkit", [&] { norm(x); }},
          {"dot", [&] { dot(View<T*>(x.data(), length), View<T*>(x.data() + length, length)); }},
          {"into a View", [&] { norm(x, View<T>(outputs_.data())); }},
          {"reproducible", [&] { norm(x, Norm::two, reproducible); }},
          {"one", [&] { norm(x, Norm::one); }},
          {"max", [&] { norm(x, Norm::max); }}},
         [&] { blas_.nrm2(n, x.data()); });
  }

  /// A row-major matrix is the transpose of a column-major one, so these are all four forms.
  void race_gemv(const char* function, int rows, int columns) {
    for (const bool is_row_major : {false, true}) {
      for (const bool transposes : {false, true}) {
        const Index size = Index{rows} * columns;
        const Case subject = case_of(function,
                                     std::to_string(rows) + 'x' + std::to_string(columns) +
                                         (is_row_major ? " row-major" : " column-major") +
                                         (transposes ? " T" : " N"),
                                     size + rows + columns);
        if (!prepare(subject)) continue;
        const View<T*> y(outputs_.data(), transposes ? columns : rows);
        const int k = transposes ? rows : columns;
        const auto ours = [&](T* data) {
          const auto a = as_matrix<typename Exec::memory_space>(
              data, rows, columns, is_row_major ? columns : 1, is_row_major ? 1 : rows);
          const View<T*> x(data + detail::round_up(size, 64), k);
          transposes ? gemv(Exec(), 1, transposed(a), x, 0, y) : gemv(Exec(), 1, a, x, 0, y);
        };
        const auto theirs = [&](T* data) {
          blas_.gemv(transposes != is_row_major, is_row_major ? columns : rows,
                     is_row_major ? rows : columns, data, data + detail::round_up(size, 64),
                     y.data());
        };
        const auto difference = [&] {
          const Kokkos::View<T*, Exec> first("first", y.size());
          ours(pool_.data());
          copy(first, y);
          theirs(pool_.data());
          return compare(y, first).relative_l2_error;
        };
        std::vector<Contender> contenders{{"viewkit", [&] { ours(fresh(size + 64 + k)); }}};
        if (blas_.exists())
          contenders.push_back({blas_.name, [&] { theirs(fresh(size + 64 + k)); }, difference});
        race(subject, contenders);
      }
    }
  }

  template <class Layout>
  void race_in_layout(const std::string& layout) {
    constexpr Index rows = 4000000, columns = 30;
    if (const Case subject =
            case_of("inner_products", "4000000x30 " + layout, rows * (columns + 1));
        prepare(subject)) {
      const auto run = [&](Summation how) {
        inner_products(View<T**, Layout>(fresh(rows * columns), rows, columns),
                       View<T*>(fresh(rows), rows), View<T*>(outputs_.data(), columns), how);
      };
      race(subject, {{"viewkit", [&] { run(Summation::fast); }},
                     flat_dot(rows * (columns + 1)),
                     {"reproducible", [&] { run(reproducible); }}});
    }
    for (const Index side : {8, 32, 64}) race_blocks<Layout>(layout, side);
    race_axes<Layout>(layout, 512, 512, 512);
    race_axes<Layout>(layout, 1 << 20, 5, 40);
  }

  /// Two blocks of vectors, as in a block Krylov method.
  template <class Layout>
  void race_blocks(const std::string& layout, Index side) {
    constexpr Index rows = on_host ? 200000 : 2000000;
    const std::string name = std::to_string(rows) + 'x' + std::to_string(side) + ' ' + layout;
    const Case subject = case_of("inner_products of blocks", name, 2 * rows * side);
    if (!prepare(subject)) return;
    const auto block = [&] { return View<T**, Layout>(fresh(rows * side), rows, side); };
    const View<T**, Layout> out(outputs_.data(), side, side);
    race(subject, {{"viewkit", [&] { inner_products(block(), block(), out); }},
                   {"gemm", [&] { gemm(1, adjoint(block()), block(), 0, out); }}});
  }

  template <class Layout>
  void race_axes(const std::string& layout, Index a, Index b, Index c) {
    const auto race_along = [&](const Along& axes, auto out, auto... extents) {
      const Case subject =
          case_of("along",
                  std::to_string(a) + 'x' + std::to_string(b) + 'x' + std::to_string(c) + ' ' +
                      layout + ' ' + detail::tuple_text({axes.axes, axes.axes + axes.count}),
                  a * b * c + (extents * ... * 1));
      if (!prepare(subject)) return;
      const View<T***, Layout> v(pool_.data(), a, b, c);
      out = decltype(out)(outputs_.data(), extents...);
      race(subject, {{"viewkit", [&] { sum(v, axes, out); }},
                     {"flat sum", [&] { sum(v); }, {}, static_cast<double>(v.size() * sizeof(T))},
                     {"reproducible", [&] { sum(v, axes, out, reproducible); }}});
    };
    race_along(along(0), View<T**, Layout>(), b, c);
    race_along(along(1), View<T**, Layout>(), a, c);
    race_along(along(2), View<T**, Layout>(), a, b);
    race_along(along(0, 1), View<T*, Layout>(), c);
    race_along(along(0, 2), View<T*, Layout>(), b);
    race_along(along(1, 2), View<T*, Layout>(), a);
    race_along(along(0, 1, 2), View<T, Layout>());
  }

  Bench& bench_;
  Blas<Exec, T> blas_;
  Kokkos::View<T*, Exec> pool_, outputs_;
  Index next_ = 0;
};

const Suite suite("vectors", [](Bench& bench) {
  Vectors<Kokkos::DefaultExecutionSpace, float>(bench).run();
  Vectors<Kokkos::DefaultExecutionSpace, double>(bench).run();
  if constexpr (!detail::runs_on_host<Kokkos::DefaultExecutionSpace>) {
    Vectors<Kokkos::DefaultHostExecutionSpace, float>(bench).run();
    Vectors<Kokkos::DefaultHostExecutionSpace, double>(bench).run();
  }
});

}  // namespace
}  // namespace viewkit::bench
