// The batched eigensolver, SVD and QR against the vendor's on dense matrices, and the same from
// team:: calls on global memory. All compute vectors, and every matrix is another.
#include <viewkit/eigh.hpp>
#include <viewkit/kernel_solve.hpp>
#include <viewkit/qr.hpp>
#include <viewkit/svd.hpp>

#include "vendor_factorisations.hpp"

namespace viewkit::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Kokkos::ALL;
constexpr bool on_host = detail::runs_on_host<Exec>;

enum class Call { eigh, svd, qr };

/// One side's memory, for a tall matrix. The values are the taus of QR.
template <class T>
struct Factors {
  Restorable<T> as, values, us, vs;

  Factors(Index count, Index m, Index n, Index u_columns, Storage storage)
      : as(count, m, n, storage),
        values(count, n, 1, storage),
        us(count, m, u_columns, storage),
        vs(count, n, n, storage) {}

  /// Of A = U diag(values) V^T.
  double error(const HostMatrix& a, const AnyStack<T>& left, const HostMatrix& v) const {
    const HostMatrix w = last_of(values.work);
    const AnyStack<T> u = Kokkos::subview(left, ALL, ALL, std::pair(0, w.extent_int(0)));
    return residual(last_of(u, [&](int, int j, double x) { return x * w(j, 0); }), transposed(v),
                    a);
  }
  double eigh_error(const AnyStack<T>& vectors) const {
    const HostMatrix given = last_of(as.given);
    return error(
        last_of(as.given, [&](int i, int j, double x) { return j <= i ? x : given(j, i); }),
        vectors, last_of(vectors));
  }
  double svd_error(bool is_v_transposed) const {
    const HostMatrix stored = last_of(vs.work);
    return error(last_of(as.given), us.work, last_of(vs.work, [&](int i, int j, double x) {
                   return is_v_transposed ? stored(j, i) : x;
                 }));
  }
  /// Of A^T A = R^T R.
  double qr_error() const {
    const HostMatrix a = last_of(as.given), gram("gram", a.extent(1), a.extent(1));
    const HostMatrix r = last_of(as.work, [](int i, int j, double x) { return i <= j ? x : 0; });
    gemm(1, transposed(a), a, 0, gram);
    return residual(transposed(r), r, gram);
  }
};

template <Call call, class T>
struct ByTeams {
  using Stack = Kokkos::View<T***, Kokkos::LayoutRight>;
  Stack as, us, vs;
  Kokkos::View<T**, Kokkos::LayoutRight> values;

  KOKKOS_INLINE_FUNCTION void operator()(
      const Kokkos::TeamPolicy<Exec>::member_type& member) const {
    const int i = member.league_rank();
    const auto a = one_of(as, i);
    const auto w = one_of(values, i);
    if constexpr (call == Call::eigh) team::eigh(member, a, w, one_of(vs, i));
    if constexpr (call == Call::svd) team::svd(member, a, w, one_of(us, i), one_of(vs, i));
    if constexpr (call == Call::qr) team::qr(member, a, w);
  }
};

template <Call call, class T>
Contender by_teams(Contender like, const Factors<T>& own, Index count, Index m, Index n) {
  using Kernel = ByTeams<call, T>;
  const auto stack = [&](const Restorable<T>& x) {
    return typename Kernel::Stack(x.work.data(), count, x.work.extent(1), x.work.extent(2));
  };
  const Kernel kernel{stack(own.as), stack(own.us), stack(own.vs),
                      decltype(Kernel::values)(own.values.work.data(), count, n)};
  like.name = "team::";
  like.run = [=] {
    Kokkos::parallel_for(Kokkos::TeamPolicy<Exec>(count, on_host        ? 1
                                                         : m * n > 1024 ? 128
                                                                        : 32),
                         kernel);
  };
  return like;
}

template <Call call, class T>
void run_case(Bench& bench, const std::string& topic, Index m, Index n, Storage storage) {
  const Index most = call == Call::svd ? 1 << 15 : 1 << 19;  // The peer takes long.
  const Index count = std::clamp<Index>((on_host ? 1 << 17 : 1 << 24) / (m * n), 64, most) + 3;
  const Case subject{
      group_name<Exec, T>(topic + (storage == Storage::left ? " left" : " right")),
      std::to_string(m) + 'x' + std::to_string(n) + " count=" + std::to_string(count), Unit::bytes,
      2.0 * count * m * n * sizeof(T)};
  if (!bench.wants(subject)) return;

  using Vendor = VendorFactorisations<Exec, T>;
  const Index u_columns = call == Call::svd ? n : 1;
  const Factors<T> own(count, m, n, u_columns, storage);
  const Factors<T> dense(count, m, n, call == Call::svd && m <= 32 ? m : u_columns,
                         Storage::dense_by_columns);
  const Vendor vendor(bench, {dense.as.work, dense.values.work, dense.us.work, dense.vs.work});
  const Kokkos::View<int*> status("status", count);
  const auto values = Kokkos::subview(own.values.work, ALL, ALL, 0);

  Contender first{"viewkit", {}}, peer{call == Call::qr ? Vendor::qr_name : Vendor::name, {}};
  first.prepare = [&] { own.as.restore(); };
  peer.prepare = [&] { dense.as.restore(); };
  Runs routines;
  if constexpr (call == Call::eigh) {
    first.run = [&] { batched_eigh(own.as.work, values, own.vs.work, status); };
    first.error = [&] { return own.eigh_error(own.vs.work); };
    peer.error = [&] { return dense.eigh_error(dense.as.work); };
    routines = vendor.eigh();
  } else if constexpr (call == Call::svd) {
    first.run = [&] { batched_svd(own.as.work, values, own.us.work, own.vs.work, status); };
    first.error = [&] { return own.svd_error(false); };
    peer.error = [&] { return dense.svd_error(Vendor::transposes_v); };
    routines = vendor.svd();
  } else {
    first.run = [&] { batched_qr(own.as.work, values); };
    first.error = [&] { return own.qr_error(); };
    peer.error = [&] { return dense.qr_error(); };
    routines = vendor.qr();
  }

  std::vector<Contender> contenders{first}, ways;
  for (const auto& routine : routines) {
    peer.run = routine;
    ways.push_back(peer);
  }
  if (!ways.empty()) contenders.push_back(fastest_prepared(ways));
  if (storage == Storage::right) contenders.push_back(by_teams<call>(first, own, count, m, n));
  bench.race(Exec(), subject, contenders);
}

template <class T>
void run_type(Bench& bench) {
  for (const Storage storage : {Storage::right, Storage::left}) {
    Draw draw(bench);
    std::vector<Index> sides = {3, 4, 6, 8, 16, 24, 32, 48, 64};
    while (sides.size() < 12) sides.push_back(draw.side(5, 64));
    for (const Index n : sides) {
      run_case<Call::eigh, T>(bench, "eigh", n, n, storage);
      run_case<Call::svd, T>(bench, "svd", n, n, storage);
      run_case<Call::qr, T>(bench, "qr square", n, n, storage);
    }
    for (int round = 0; round < 12; ++round) {
      const Index n = draw.side(2, 16), m = draw.side(n + 1, 32);
      if (round < 6) run_case<Call::svd, T>(bench, "svd tall", m, n, storage);
      const Index columns = draw.side(3, 64);
      run_case<Call::qr, T>(bench, "qr drawn", draw.side(columns, 128), columns, storage);
    }
  }
}

const Suite suite("factorisations", [](Bench& bench) {
  run_type<float>(bench);
  run_type<double>(bench);
});

}  // namespace
}  // namespace viewkit::bench
