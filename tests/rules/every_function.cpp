#include "every_function.hpp"

#include <map>
#include <memory>
#include <sstream>

namespace viewkit::test {
namespace {

using Bytes = Kokkos::View<char*>;
using Loaded = Kokkos::View<float**>;

template <class View>
std::string bytes_of(const View& view) {
  const auto host = to_host(view);
  return {reinterpret_cast<const char*>(host.data()), host.span() * sizeof(*host.data())};
}

}  // namespace

/// What the last call has returned.
struct Returned {
  double number = 0;
  std::string text;
  Loaded view;
};

template <class Space>
std::vector<Call> every_function(const Space& exec) {
  const Kokkos::View<float**> a("a", 16, 3000), b("b", 3000, 16), c("c", 16, 16);
  const Kokkos::View<float***> as("as", 64, 16, 16), cs("cs", 64, 16, 16), ds("ds", 64, 16, 16);
  const Kokkos::View<float*> x("x", 300000), out("out", 16), empty;
  const Kokkos::View<float> result("result");
  const auto gappy = Kokkos::subview(as, Kokkos::ALL, 1, Kokkos::ALL);
  const auto host = Kokkos::create_mirror(a);
  const auto offsets = random_segments(300000, 16, 1);
  const Kokkos::View<detail::Float16**> narrow("narrow", 17, 3001), rounded("rounded", 17, 17);
  const Kokkos::View<Kokkos::complex<float>**> complex_b("complex b", 3000, 16),
      complex_c("complex c", 16, 16);
  const Kokkos::View<int**> pivots("pivots", 64, 16);
  const Kokkos::View<int*> status("status", 64);
  const Kokkos::View<float**> bs("bs", 64, 16);
  const Kokkos::View<int***> whole_numbers("whole numbers", 64, 16, 16);
  const auto last = std::make_shared<Returned>();
  static const Scratch scratch;
  const std::string npy = scratch.path("instances.npy"), csv = scratch.path("instances.csv");

  // Copying the drawn numbers back takes a fraction of the time to draw them again.
  const auto drawn = std::make_shared<std::map<double, std::vector<Bytes>>>();
  const auto refill = [=](double size) {
    std::vector<Bytes>& copies = (*drawn)[size];
    std::size_t number = 0;
    const auto draw = [&](const auto& view, double bound) {
      const Bytes bytes(reinterpret_cast<char*>(view.data()), view.span() * sizeof(*view.data()));
      if (number == copies.size()) {
        fill(view, uniform(-bound, bound, number + 1));
        Kokkos::deep_copy(copies.emplace_back("drawn", bytes.size()), bytes);
      }
      Kokkos::deep_copy(bytes, copies[number++]);
    };
    const auto draw_all = [&](const auto&... views) { (draw(views, size), ...); };
    draw_all(a, b, c, as, cs, ds, x, out, result, complex_b, complex_c, bs);
    draw(narrow, 1);
    const auto clear = [](const auto&... views) { (fill(views, constant(0)), ...); };
    clear(rounded, pivots, status, whole_numbers);
    copy(host, a);
    *last = {};
    Kokkos::fence();
  };
  const auto outcome = [=] {
    exec.fence();
    const auto join = [](const auto&... views) { return (bytes_of(views) + ...); };
    const Kokkos::View<double, Kokkos::HostSpace> number(&last->number);
    return join(c, as, cs, ds, x, out, result, rounded, complex_c, pivots, status, bs,
                whole_numbers, number, last->view) +
           last->text;
  };

  constexpr Returns at_once = Returns::at_once, a_result = Returns::a_result,
                    a_new_view = Returns::a_new_view;
  std::vector<Call> calls;
  const auto add = [&](const std::string& label, Returns returns, std::function<void()> run) {
    calls.push_back({"viewkit::" + label, returns, std::move(run), refill, outcome});
  };
  add("gemm::scale", at_once,
      [=] { gemm(exec, 1, Loaded(a.data(), 16, 0), Loaded(b.data(), 0, 16), 3, c); });
  add("gemm::tuned", at_once, [=] { gemm(exec, 1, a, b, 0, c); });
  for (const GemmPath path :
       {GemmPath::reduce, GemmPath::tiled, GemmPath::tuned, GemmPath::split}) {
    if (!has_gemm_path<float>(path)) continue;
    add(std::string("gemm::") + name(path), at_once, [=] { gemm(exec, 1, a, b, 0, c, path); });
  }
  add("gemm", at_once, [=] { gemm(exec, 0.1, a, b, 0.7, c, Arithmetic::reproducible); });
  add("gemv", at_once, [=] {
    gemv(exec, result, a, Kokkos::subview(b, Kokkos::ALL, 0), 0, out, Arithmetic::reproducible);
  });
  add("gemm::tuned", at_once, [=] { gemm(exec, 1, narrow, transposed(narrow), 0, rounded); });
  add("gemm::widen", at_once,
      [=] { gemm(exec, 1, narrow, transposed(narrow), 0, rounded, Arithmetic::reproducible); });
  add("gemm::finish", at_once,
      [=] { gemm(exec, Kokkos::complex<float>(0, 1), a, complex_b, 0, complex_c); });
  add("batched_gemm", at_once, [=] { batched_gemm(exec, 1, as, as, 0, cs); });
  add("batched_gemv", at_once, [=] {
    batched_gemv(exec, 1, as, Kokkos::subview(as, Kokkos::ALL, 0, Kokkos::ALL), 0,
                 Kokkos::subview(cs, Kokkos::ALL, 0, Kokkos::ALL));
  });
  add("apply_matrix", at_once, [=] {
    apply_matrix(exec, 1, Kokkos::subview(as, 0, Kokkos::ALL, Kokkos::ALL), as, along(1), 0, cs);
  });

  add("batched_solve", at_once, [=] { batched_solve(exec, as, bs, status); });
  add("batched_inverse", at_once, [=] { batched_inverse(exec, as, cs, status); });
  add("batched_lu", at_once, [=] { batched_lu(exec, cs, pivots, status); });
  add("batched_lu_solve", at_once, [=] { batched_lu_solve(exec, cs, pivots, bs); });
  add("batched_cholesky", at_once, [=] { batched_cholesky(exec, cs, status); });
  add("batched_cholesky_solve", at_once, [=] { batched_cholesky_solve(exec, cs, bs); });
  add("batched_least_squares", at_once, [=] { batched_least_squares(exec, as, as, cs, status); });
  add("batched_pseudo_inverse", at_once, [=] { batched_pseudo_inverse(exec, as, cs, status); });
  add("batched_triangular_solve", at_once,
      [=] { batched_triangular_solve(exec, as, bs, status, Triangle::upper); });
  add("batched_determinant", at_once,
      [=] { batched_determinant(exec, as, Kokkos::subview(bs, Kokkos::ALL, 0)); });
  add("batched_qr", at_once, [=] { batched_qr(exec, cs, bs, pivots); });
  add("batched_apply_q", at_once, [=] { batched_apply_q(exec, as, bs, cs); });
  add("batched_eigh", at_once, [=] { batched_eigh(exec, as, bs, cs, status); });
  add("batched_svd", at_once, [=] { batched_svd(exec, as, bs, status); });
  add("batched_polar", at_once, [=] { batched_polar(exec, as, cs, ds, status); });
  const Kokkos::View<float**, Kokkos::HostSpace> bands("bands", 16, 3);
  fill(bands, 0.25);
  fill(Kokkos::subview(bands, Kokkos::ALL, 1), 1);
  const auto lu = band_lu(exec, bands, 1);
  add("band_solve", at_once, [=] { band_solve(exec, lu, ds, along(1)); });
  add("tridiagonal_solve", at_once,
      [=] { tridiagonal_solve(exec, as, cs, as, ds, along(1), pivots); });

  for (const Summation how : {Summation::fast, Summation::reproducible}) {
    add("dot", a_result, [=] { last->number = dot(exec, x, x, how); });
    add("dot", at_once, [=] { dot(exec, x, x, result, how); });
    add("dot", at_once, [=] { dot(exec, empty, empty, result, how); });
    add("sum", a_result, [=] { last->number = sum(exec, gappy, how); });
    add("dot", a_result, [=] { last->number = dot(exec, gappy, gappy, how); });
    add("dot::along", at_once, [=] { dot(exec, b, b, along(0), out, how); });
    add("sum", at_once, [=] { sum(exec, x, result, how); });
    add("sum::along", at_once, [=] { sum(exec, as, along(0, 2), out, how); });
    add("norm", a_result, [=] { last->number = norm(exec, x, Norm::two, how); });
    add("norm", at_once, [=] { norm(exec, x, result, Norm::one, how); });
    add("norm::along", at_once, [=] { norm(exec, a, along(1), out, Norm::two, how); });
    add("inner_products", at_once, [=] { inner_products(exec, b, b, c, how); });
    add("batched_dot", at_once, [=] { batched_dot(exec, a, a, out, how); });
    add("segmented_dot", at_once, [=] { segmented_dot(exec, x, x, offsets, out, how); });
  }
  add("check_offsets", a_result, [=] { check_offsets(exec, offsets, 300000); });
  add("minmax", a_result, [=] { last->number = minmax(exec, gappy).max_index; });
  add("minmax::along", at_once,
      [=] { minmax(exec, a, along(1), out, Kokkos::subview(c, 0, Kokkos::ALL)); });
  add("scale", at_once, [=] { scale(exec, result, x); });
  add("axpby", at_once, [=] { axpby(exec, 0.1, as, result, cs); });
  add("gemv", at_once, [=] { gemv(exec, result, a, Kokkos::subview(b, Kokkos::ALL, 0), 0, out); });

  add("fill", at_once, [=] { fill(exec, gappy, uniform(0.0, 1.0, 1)); });
  add("fill", a_result, [=] { measure(exec, [&] { fill(exec, out, constant(1)); }, {1, 1, 1}); });
  add("random_segments", a_new_view, [=] { random_segments(exec, 1000, 10, 1); });
  add("compare", a_result, [=] { last->number = compare(exec, as, cs).relative_l2_error; });
  add("compare", a_result, [=] { require_close(exec, a, host); });

  add("convert", at_once, [=] { convert(exec, whole_numbers, as); });
  add("copy", at_once, [=] { copy(exec, cs, as); });
  add("copy", a_result, [=] {
    copy(exec, Kokkos::subview(host, 1, Kokkos::ALL), Kokkos::subview(a, 1, Kokkos::ALL));
  });
  add("to_host", a_new_view, [=] { to_host(exec, gappy); });
  add("to_device", a_new_view, [=] { to_device(exec, host); });
  // Unmanaged, because Kokkos 3.4 reads a device View's label on the default stream.
  add("print", a_result, [=] { last->text = to_string(exec, Loaded(a.data(), 16, 3000)); });
  add("save_npy", a_result, [=] { save_npy(exec, npy, gappy); });
  add("load_npy", a_new_view, [=] { last->view = load_npy<Loaded>(exec, npy); });
  add("load_npy", a_result, [=] { load_npy(exec, npy, gappy); });
  add("save_csv", a_result, [=] { save_csv(exec, csv, gappy); });
  add("load_csv", a_new_view, [=] { last->view = load_csv<Loaded>(exec, csv); });
  add("write_csv", a_result, [=] {
    std::ostringstream text;
    write_csv(exec, text, gappy);
    last->text = text.str();
  });
  Kokkos::fence();
  return calls;
}

template std::vector<Call> every_function(const Exec&);
#ifdef VIEWKIT_TEST_HAS_OTHER_SPACE
template std::vector<Call> every_function(const OwnExec&);
#endif

}  // namespace viewkit::test
