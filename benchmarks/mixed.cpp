// Products of narrow operands: on 16-bit tensor cores against cuBLAS, and elsewhere against the
// same call on operands that are wide already.
#include <viewkit/batched_gemm.hpp>
#include <viewkit/convert.hpp>
#include <viewkit/dot.hpp>
#include <viewkit/gemm.hpp>
#include <viewkit/gemv.hpp>

#include "vendor_gemm.hpp"

namespace viewkit::bench {
namespace {

using detail::BFloat16, detail::Float16;
using Complex = Kokkos::complex<double>;

template <class T>
std::string type_name() {
  if (detail::is_half<T>) return (std::is_same_v<T, Float16>) ? "half" : "bfloat16";
  return (detail::is_complex<T>) ? "complex" : sizeof(T) == 4 ? "float" : "double";
}

template <class Exec, class A, class B, class C>
Case case_of(const std::string& topic, const std::string& name, Unit unit, double work) {
  return {(detail::runs_on_host<Exec> ? "cpu/" : "gpu/") + topic + '/' + type_name<A>() + '-' +
              type_name<B>() + '-' + type_name<C>(),
          name, unit, work};
}

/// The operands of `count` products.
template <class Exec, class A, class B, class C>
struct Operands {
  Product product;
  Index count;
  Kokkos::View<A*, Exec> a = Kokkos::View<A*, Exec>("As", count* product.m* product.k);
  Kokkos::View<B*, Exec> b = Kokkos::View<B*, Exec>("Bs", count* product.k* product.n);
  Kokkos::View<C*, Exec> c = Kokkos::View<C*, Exec>("Cs", count* product.m* product.n);

  auto as() const {
    return stack(a, count, product.m, product.k, false, product.is_left != product.transposes_a);
  }
  auto bs() const {
    return stack(b, count, product.k, product.n, false, product.is_left != product.transposes_b);
  }
  auto cs() const { return stack(c, count, product.m, product.n, false, product.is_left); }

  const Operands& randomised() const {
    fill(a, uniform(-1.0, 1.0, 1));
    fill(b, uniform(-1.0, 1.0, 2));
    return *this;
  }

  template <bool is_gemv>
  std::function<void()> multiplication() const {
    const auto left = one_of(as(), 0);
    const auto right = one_of(bs(), 0);
    const auto out = one_of(cs(), 0);
    const int beta = product.beta;
    if constexpr (is_gemv) {
      return
          [=, x = Kokkos::subview(right, Kokkos::ALL, 0), y = Kokkos::subview(out, Kokkos::ALL, 0),
           exec = Exec()] { gemv(exec, 1, left, x, beta, y); };
    } else {
      if (count == 1) return [=, exec = Exec()] { gemm(exec, 1, left, right, beta, out); };
      return [beta, x = as(), y = bs(), z = cs(), exec = Exec()] {
        batched_gemm(exec, 1, x, y, beta, z);
      };
    }
  }
};

template <class Exec, class A, class B, class C, bool is_gemv = false>
void run_case(Bench& bench, const std::string& topic, const Product& product, Index count = 1) {
  const Case subject = case_of<Exec, A, B, C>(
      topic, product.name() + (count > 1 ? " count=" + std::to_string(count) : ""), Unit::flops,
      count * product.flops() * detail::reals_in<C>);
  if (!bench.wants(subject)) return;

  using Wide = detail::AccumulatorOf<C>;
  const Operands<Exec, A, B, C> narrow{product, count};
  const Operands<Exec, Wide, Wide, Wide> wide{product, count};
  convert(wide.a, narrow.randomised().a);
  convert(wide.b, narrow.b);
  const auto problem = batch_of(wide.as(), wide.bs(), product.beta, wide.cs())[count - 1];
  const auto checked_narrow = [&](Contender contender) {
    const auto widened = [&, run = contender.run] {
      fill(narrow.c, constant(product.beta == 0 ? NAN : 0));
      run();
      convert(wide.c, narrow.c);
    };
    contender.error = checked<Exec>({"", widened}, problem, wide.c).error;
    return contender;
  };

  std::vector<Contender> contenders{
      checked_narrow({"viewkit", narrow.template multiplication<is_gemv>()})};
  std::optional<Operands<Exec, double, double, double>> reals;
  if constexpr (detail::is_complex<C> && !is_gemv) {  // The real product with as many operations.
    Product doubled = product;
    doubled.n *= 2;
    reals = {doubled, count};
    contenders.push_back({"double", reals->randomised().template multiplication<false>()});
  }
  if constexpr (detail::is_half<A> && detail::is_cuda<Exec>) {
    contenders.push_back(checked_narrow(
        vendor_gemm<Exec>(bench, batch_of(narrow.as(), narrow.bs(), product.beta, narrow.cs()))));
  } else {
    contenders.push_back(checked<Exec>({type_name<Wide>(), wide.template multiplication<is_gemv>()},
                                       problem, wide.c));
  }
  bench.race(Exec(), subject, contenders);
}

/// Every type gets the same shapes.
template <class Exec, class A, class B, class C>
void run_types(Bench& bench) {
  constexpr bool host = detail::runs_on_host<Exec>, has_tensor_cores = !host && detail::is_half<A>;
  const auto run = [&](const char* topic, const Product& product, Index count = 1) {
    run_case<Exec, A, B, C>(bench, topic, product, count);
  };
  for (const Index n : {1024, 2048, 4096, 8192}) {
    if (host ? n > 2048 : has_tensor_cores ? n < 4096 : n > 4096) continue;
    for (int form = 0; form < 4; ++form)
      run("mixed large", {n, n, n, form == 2, form == 3, form % 2 == 1, form / 2});
  }
  if (has_tensor_cores) {
    run("mixed unaligned", {4095, 4097, 4093});
    run("mixed unaligned", {8191, 8193, 8189});
  }

  Draw draw(bench);
  for (int count = 0; count < (host ? 20 : 40); ++count) {
    Product product = host ? draw.product(16, 2000) : draw.product(256, 12000);
    run("mixed drawn", product);
    for (Index* side : {&product.m, &product.n, &product.k}) *side = detail::round_up(*side, 8);
    if (has_tensor_cores) run("mixed drawn aligned", product);
  }
  for (int count = 0; count < 12; ++count) {
    const Product product = draw.product(4, 256);
    run("mixed drawn batch", product, (host ? 2 << 20 : 32 << 20) / product.entries() + 2);
  }
}

template <class Exec, class A, class B, class C>
void run_vectors(Bench& bench) {
  constexpr bool host = detail::runs_on_host<Exec>;
  Draw draw(bench);
  for (int count = 0; count < 12; ++count) {
    Product product = draw.product(500, host ? 6000 : 20000);
    product.n = 1;
    run_case<Exec, A, B, C, true>(bench, "mixed gemv", product);
  }

  const Index n = Index{1} << (host ? 24 : 27);
  const Case subject = case_of<Exec, A, B, C>("mixed dot", std::to_string(n), Unit::flops,
                                              2.0 * n * detail::reals_in<C>);
  if (!bench.wants(subject)) return;
  const Operands<Exec, A, B, C> narrow{{1, 1, n}, 1};
  const Operands<Exec, C, C, C> wide{{1, 1, n}, 1};
  const Kokkos::View<C, Exec> result("result");
  const auto dot_of = [&](const auto& both) {
    return [&] { dot(Exec(), both.a, both.b, result); };
  };
  bench.race(
      Exec(), subject,
      {{"viewkit", dot_of(narrow.randomised())}, {type_name<C>(), dot_of(wide.randomised())}});
}

template <class Exec>
void run_space(Bench& bench) {
  run_types<Exec, Float16, Float16, Float16>(bench);
  run_types<Exec, Float16, Float16, float>(bench);
  run_types<Exec, BFloat16, BFloat16, BFloat16>(bench);
  run_types<Exec, BFloat16, BFloat16, float>(bench);
  run_types<Exec, float, float, double>(bench);
  run_types<Exec, double, Complex, Complex>(bench);
  run_vectors<Exec, float, double, double>(bench);
  run_vectors<Exec, double, Complex, Complex>(bench);
}

const Suite suite("mixed", [](Bench& bench) {
  run_space<Kokkos::DefaultHostExecutionSpace>(bench);
  if constexpr (!detail::runs_on_host<Kokkos::DefaultExecutionSpace>)
    run_space<Kokkos::DefaultExecutionSpace>(bench);
});

}  // namespace
}  // namespace viewkit::bench
