// batched_gemm against the vendor on dense matrices, libxsmm, and a copy of as many bytes.
#include <viewkit/batched_gemm.hpp>

#include "vendor_gemm.hpp"

#ifdef VIEWKIT_BENCH_WITH_LIBXSMM
#include <libxsmm.h>
#endif

namespace viewkit::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
constexpr bool on_host = detail::runs_on_host<Exec>;

/// A kernel made beforehand, with its best kind of prefetching, for a line of row-major problems.
template <class T>
Contender libxsmm_gemm([[maybe_unused]] const detail::GemmBatch<T>& batch) {
#ifdef VIEWKIT_BENCH_WITH_LIBXSMM
  const detail::GemmProblem<T> p = batch.first;
  if (p.a.column_stride != 1 || p.b.column_stride != 1 || p.c.column_stride != 1) return {};
  Runs runs;
  for (const int prefetch : {int{LIBXSMM_PREFETCH_NONE}, int{LIBXSMM_PREFETCH_AUTO},
                             int{LIBXSMM_GEMM_PREFETCH_AL2BL2_VIA_C}}) {
    const libxsmm_mmfunction<T> kernel(0, p.n(), p.m(), p.k(), p.alpha, p.beta, prefetch);
    runs.emplace_back([=, count = batch.count(), step = batch.line().step] {
      Kokkos::parallel_for(HostRange(0, count), [=](Index i) {
        const T *a = p.a.data + i * step.x, *b = p.b.data + i * step.y;
        T* const c = p.c.data + i * step.out;
        kernel(b, a, c, b + step.y, a + step.x, c + step.out);
      });
    });
  }
  return {"libxsmm", fastest<Exec>(runs)};
#else
  return {};
#endif
}

/// Takes up to a fifth more than `bytes`, so that the count is no round number.
template <class T>
void run_case(Bench& bench, Draw& draw, const std::string& topic, const Product& product,
              Index bytes) {
  const Index count = draw.side(bytes, bytes * 6 / 5) / sizeof(T) / product.entries() + 2;
  const Index m = product.m, n = product.n, k = product.k;
  const Case subject{group_name<Exec, T>(topic + (product.is_left ? " left" : " right")),
                     product.name() + " count=" + std::to_string(count), Unit::bytes,
                     1.0 * count * (product.entries() + product.beta * m * n) * sizeof(T)};
  if (!bench.wants(subject)) return;

  const Kokkos::View<T*> a("As", count * m * k), b("Bs", count * k * n), c("Cs", count * m * n);
  fill(a, uniform(-1.0, 1.0, 1));
  fill(b, uniform(-1.0, 1.0, 2));
  const auto stacks = [&](bool is_interleaved) {
    return std::array{
        stack(a, count, m, k, is_interleaved, product.is_left != product.transposes_a),
        stack(b, count, k, n, is_interleaved, product.is_left != product.transposes_b),
        stack(c, count, m, n, is_interleaved, product.is_left)};
  };
  const auto own = stacks(product.is_left), dense = stacks(false);
  std::vector<Contender> contenders = {
      checked<Exec>({"viewkit", [&] { batched_gemm(1, own[0], own[1], product.beta, own[2]); }},
                    batch_of(own[0], own[1], product.beta, own[2])[count - 1], c)};

  // The peers cannot read interleaved matrices, so they take the same memory as dense ones.
  const auto batch = batch_of(dense[0], dense[1], product.beta, dense[2]);
  for (const Contender& peer : {vendor_gemm<Exec>(bench, batch), libxsmm_gemm(batch)}) {
    if (peer.run) contenders.push_back(checked<Exec>(peer, batch[count - 1], c));
  }
  const auto half = static_cast<Index>(subject.work / 2 / sizeof(T));
  const Kokkos::View<T*> from("from", half), to("to", half);
  contenders.push_back({"copy", [=] { Kokkos::deep_copy(Exec(), to, from); }});
  bench.race(Exec(), subject, contenders);
}

template <class T>
void run_type(Bench& bench) {
  constexpr Index bytes = on_host ? 48 << 20 : 768 << 20;
  for (const bool is_left : {false, true}) {
    Draw draw(bench);
    for (Index n = 2; n <= (on_host ? 64 : 32); ++n) {
      const Product square{n, n, n, false, false, is_left};
      run_case<T>(bench, draw, "square batch", square, bytes);
      if (on_host) run_case<T>(bench, draw, "cached square batch", square, 384 << 10);
    }
    for (int count = 0; count < 60; ++count) {
      Product product = draw.product(1, 256);
      product.is_left = is_left;
      run_case<T>(bench, draw, "drawn batch", product, bytes);
    }
  }
}

const Suite suite("batched_gemm", [](Bench& bench) {
  run_type<float>(bench);
  run_type<double>(bench);
});

}  // namespace
}  // namespace viewkit::bench
