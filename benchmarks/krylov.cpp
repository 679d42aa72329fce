// One cycle of GMRES(30) as in examples/gmres.cpp, on viewkit and on Kokkos Kernels. The stencil,
// the waits and the copies to the host are the same; the host's small triangular solve is left out.
#include <viewkit/viewkit.hpp>

#if VIEWKIT_WITH_KOKKOS_KERNELS
#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_nrm2.hpp>
#include <KokkosBlas1_scal.hpp>
#include <KokkosBlas2_gemv.hpp>

#include "products.hpp"

namespace viewkit::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
constexpr int restart = 30;

struct Ours {
  template <class Basis, class Vector>
  static void project(const Basis& basis, const Vector& w, const Vector& weights) {
    inner_products(basis, w, weights);
  }
  template <class Basis, class Vector>
  static void add(int sign, const Basis& basis, const Vector& weights, const Vector& w) {
    gemv(sign, basis, weights, 1, w);
  }
  template <class Vector>
  static void add(const Vector& x, const Vector& y) {
    axpby(1, x, 1, y);
  }
  template <class Vector>
  static void normalise(const Vector& w) {
    scale(1 / norm(w), w);
  }
};

struct Theirs {
  template <class Basis, class Vector>
  static void project(const Basis& basis, const Vector& w, const Vector& weights) {
    KokkosBlas::gemv("T", 1, basis, w, 0, weights);
  }
  template <class Basis, class Vector>
  static void add(int sign, const Basis& basis, const Vector& weights, const Vector& w) {
    KokkosBlas::gemv("N", sign, basis, weights, 1, w);
  }
  template <class Vector>
  static void add(const Vector& x, const Vector& y) {
    KokkosBlas::axpy(typename Vector::value_type(1), x, y);
  }
  template <class Vector>
  static void normalise(const Vector& w) {
    KokkosBlas::scal(w, 1 / KokkosBlas::nrm2(w), w);
  }
};

template <class T>
struct Stencil {
  T* out;
  const T* in;
  int n;

  KOKKOS_FUNCTION void operator()(int i) const {
    out[i] = 4 * in[i] - T(1.1) * (i % n > 0 ? in[i - 1] : 0) -
             T(0.9) * (i % n < n - 1 ? in[i + 1] : 0) - (i >= n ? in[i - n] : 0) -
             (i < n * n - n ? in[i + n] : 0);
  }
};

template <class T>
class Cycle {
 public:
  explicit Cycle(int n) : n_(n), basis_("basis", n * n, restart + 2) {
    fill(column(0), uniform(-1, 1, 1));
  }

  template <class Library>
  void run() const {
    const auto first_columns = [&](int count) { return Basis(basis_.data(), n_ * n_, count); };
    Library::normalise(column(0));
    for (int j = 0; j < restart; ++j) {
      const Vector w = column(j + 1);
      const Vector passes[] = {Vector(weights_.data(), j + 1),
                               Vector(weights_.data() + restart, j + 1)};
      Kokkos::parallel_for("bench::stencil", n_ * n_, Stencil<T>{w.data(), column(j).data(), n_});
      for (const Vector& pass : passes) {
        Library::project(first_columns(j + 1), w, pass);
        Library::add(-1, first_columns(j + 1), pass, w);
      }
      Library::add(passes[1], passes[0]);
      Library::normalise(w);
      Kokkos::deep_copy(on_host_, weights_);
    }
    Library::add(1, first_columns(restart), Vector(weights_.data(), restart), column(restart + 1));
  }

  /// How far the last vector of the basis is from being orthogonal to the first.
  double error() const { return std::abs(dot(column(0), column(restart))); }

 private:
  using Basis = Kokkos::View<T**, Kokkos::LayoutLeft>;
  using Vector = Kokkos::View<T*, Kokkos::LayoutLeft>;

  Vector column(int j) const { return Vector(basis_.data() + Index{j} * n_ * n_, n_ * n_); }

  int n_;
  Basis basis_;
  Vector weights_{"weights", 2 * restart};
  Kokkos::View<T*, Kokkos::HostSpace> on_host_{"on_host", 2 * restart};
};

template <class T>
void race_cycle(Bench& bench, int n) {
  const Case subject{group_name<Exec, T>("gmres"), std::to_string(n * n) + " unknowns", Unit::flops,
                     4.0 * n * n * restart * restart};
  if (!bench.wants(subject)) return;
  const Cycle<T> cycle(n);
  const auto error = [&] { return cycle.error(); };
  const bool has_vendor = detail::kokkos_kernels_has_vendor_blas(detail::runs_on_host<Exec>);
  bench.race(Exec(), subject,
             {{"viewkit", [&] { cycle.template run<Ours>(); }, error},
              {has_vendor ? "Kokkos Kernels+BLAS" : "Kokkos Kernels",
               [&] { cycle.template run<Theirs>(); }, error}});
}

const Suite suite("krylov", [](Bench& bench) {
  for (const int n : {316, 3162}) {
    race_cycle<float>(bench, n);
    race_cycle<double>(bench, n);
  }
});

}  // namespace
}  // namespace viewkit::bench

#endif
