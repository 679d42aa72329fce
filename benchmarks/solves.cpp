// The batched solves against the vendor's on dense matrices, and a copy of the matrices.
#include <viewkit/cholesky.hpp>
#include <viewkit/least_squares.hpp>
#include <viewkit/lu.hpp>

#include "vendor_solves.hpp"

namespace viewkit::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
constexpr bool on_host = detail::runs_on_host<Exec>;

/// One side's memory.
template <class T>
struct Systems {
  Restorable<T> as;
  Restorable<T> bs;
  Restorable<T> xs;
  Kokkos::View<int*> status;
  Kokkos::View<int*> pivot_memory;
  AnyStack<int> pivots;

  Systems(Index count, Index m, Index n, Storage storage, bool is_definite)
      : as(count, m, n, storage, is_definite),
        bs(count, m, 1, storage),
        xs(count, n, 1, storage),
        status("status", count),
        pivot_memory("pivots", count * n),
        pivots(stack_over(pivot_memory.data(), count, n, 1, storage)) {}

  Contender contender(const char* name, std::function<void()> run,
                      std::function<double()> error) const {
    return {name, std::move(run), std::move(error), 0, [this] { as.restore(), bs.restore(); }};
  }
  double solution_error() const {
    return residual(last_of(as.given), last_of(bs.work), last_of(bs.given));
  }
};

/// viewkit and the vendor.
template <class T, class Vendor>
std::vector<Contender> contenders_for(const std::string& call, const Systems<T>& own,
                                      const Systems<T>& dense, const Vendor& vendor) {
  if (call == "lu") {
    const auto pivots = Kokkos::subview(own.pivots, Kokkos::ALL, Kokkos::ALL, 0);
    return {own.contender(
                "viewkit", [&, pivots] { batched_lu(own.as.work, pivots, own.status); },
                [&] { return lu_error(own.as, own.pivots, 0); }),
            dense.contender(
                Vendor::name, [&] { vendor.lu(); },
                [&] { return lu_error(dense.as, dense.pivots, 1); })};
  }
  if (call == "solve") {
    return {own.contender(
                "viewkit", [&] { batched_solve(own.as.work, own.bs.work, own.status); },
                [&] { return own.solution_error(); }),
            dense.contender(
                Vendor::name, [&] { vendor.solve(); }, [&] { return dense.solution_error(); })};
  }
  if (call == "cholesky") {
    const auto triangle = [&](bool is_upper) {
      return dense.contender(
          Vendor::cholesky_name, [&vendor, is_upper] { vendor.cholesky(is_upper); },
          [&dense, is_upper] { return cholesky_error(dense.as, is_upper); });
    };
    return {own.contender(
                "viewkit", [&] { batched_cholesky(own.as.work, own.status); },
                [&] { return cholesky_error(own.as, false); }),
            vendor.exists() ? fastest_prepared({triangle(false), triangle(true)}) : Contender()};
  }
  return {own.contender(
              "viewkit",
              [&] { batched_least_squares(own.as.work, own.bs.work, own.xs.work, own.status); },
              [&] { return least_squares_error(own.as.given, own.xs.work, own.bs.given); }),
          dense.contender(
              Vendor::name, [&] { vendor.least_squares(); },
              [&] { return least_squares_error(dense.as.given, dense.bs.work, dense.bs.given); })};
}

/// The work is one read and one write of whole matrices. The count is no round number.
template <class T>
void run_case(Bench& bench, Draw& draw, const std::string& sizes, const std::string& call, Index m,
              Index n, Storage storage) {
  const Index wanted = std::min<Index>((on_host ? 32 << 20 : 400 << 20) / sizeof(T) / (m * n),
                                       on_host ? 1 << 17 : 1 << 22);
  const Index count = draw.side(wanted, wanted * 6 / 5);
  const Case subject{
      group_name<Exec, T>(call + ' ' + sizes + (storage == Storage::left ? " left" : " right")),
      std::to_string(m) + 'x' + std::to_string(n) + " count=" + std::to_string(count), Unit::bytes,
      2.0 * count * m * n * sizeof(T)};
  if (!bench.wants(subject)) return;

  const Systems<T> own(count, m, n, storage, call == "cholesky");
  const Systems<T> dense(count, m, n, Storage::dense_by_columns, call == "cholesky");
  const VendorSolves<Exec, T> vendor(bench, dense.as.work, dense.bs.work, dense.pivots);
  std::vector<Contender> contenders = contenders_for(call, own, dense, vendor);
  if (!vendor.exists()) contenders.pop_back();
  contenders.push_back({"copy", [&] { own.as.restore(); }});
  bench.race(Exec(), subject, contenders);
}

template <class T>
void run_type(Bench& bench) {
  for (const Storage storage : {Storage::right, Storage::left}) {
    for (const char* const call : {"lu", "cholesky", "solve"}) {
      Draw draw(bench);
      for (int round = 0; round < 20; ++round) {
        const Index n = draw.side(3, 128);
        run_case<T>(bench, draw, "drawn", call, n, n, storage);
      }
      for (Index n = 3; n <= (on_host ? 16 : 12); ++n)
        run_case<T>(bench, draw, "small", call, n, n, storage);
      for (const Index n : {32, 64, 128}) run_case<T>(bench, draw, "named", call, n, n, storage);
    }

    Draw draw(bench);
    run_case<T>(bench, draw, "named", "least squares", 20, 10, storage);
    run_case<T>(bench, draw, "named", "least squares", 60, 35, storage);
    for (int round = 0; round < 10; ++round) {  // cuBLAS takes no wide matrices.
      const Index one = draw.side(3, 128), other = draw.side(3, 128);
      run_case<T>(bench, draw, "drawn", "least squares", std::max(one, other), std::min(one, other),
                  storage);
    }
  }
}

const Suite suite("solves", [](Bench& bench) {
  run_type<float>(bench);
  run_type<double>(bench);
});

}  // namespace
}  // namespace viewkit::bench
