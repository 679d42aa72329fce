// batched_gemm against cuBLAS's strided batches and against a copy of as many bytes.
#include <viewkit/batched_gemm.hpp>
#include <viewkit/fill.hpp>

#include "gemm.hpp"

namespace viewkit::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

template <class T, class Layout>
void run_case(Bench& bench, int n) {
  constexpr bool interleaved = std::is_same_v<Layout, Kokkos::LayoutLeft>;
  constexpr bool host = detail::runs_on_host<Exec>;
  const int count = static_cast<int>((host ? 1 << 24 : 1 << 28) / sizeof(T)) / (n * n);
  const Case subject{(host ? "cpu/batched_gemm/" : "gpu/batched_gemm/") + type_name<T>(),
                     "n=" + std::to_string(n) + (interleaved ? " left" : " right"), Unit::bytes,
                     3.0 * count * n * n * sizeof(T)};
  if (!bench.wants(subject)) return;

  const Kokkos::View<T***, Layout> as("As", count, n, n), bs("Bs", count, n, n),
      cs("Cs", count, n, n);
  fill(as, uniform(-1.0, 1.0, 1));
  fill(bs, uniform(-1.0, 1.0, 2));
  using Batch = detail::GemmBatch<T>;
  const auto error_of_last = [=](const Batch& batch) {
    return [=] {
      const double error = GemmError<Exec, T>{batch[count - 1]}();
      fill(cs, constant(T(NAN)));
      return error;
    };
  };
  const Batch batch =
      detail::gemm_batch<T, T, T>(1, detail::strided_of<const T>(as),
                                  detail::strided_of<const T>(bs), 0, detail::strided_of<T>(cs));
  std::vector<Contender> contenders = {
      {"viewkit", [=] { batched_gemm(1, as, bs, 0, cs); }, error_of_last(batch)}};

#ifdef KOKKOS_ENABLE_CUDA
  // cuBLAS cannot read interleaved matrices, so it always takes the same memory as dense ones.
  const detail::Shape dense{3, {count, n, n}, {n * n, n, 1}};
  contenders.push_back({"cuBLAS",
                        [&] {
                          const T one = 1, zero = 0;
                          check_cublas(cublasGemmStridedBatchedEx(
                              bench.cublas(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, bs.data(),
                              cuda_type<T>, n, n * n, as.data(), cuda_type<T>, n, n * n, &zero,
                              cs.data(), cuda_type<T>, n, n * n, count, cuda_precision<T>,
                              CUBLAS_GEMM_DEFAULT));
                        },
                        error_of_last(detail::gemm_batch<T, T, T>(
                            1, {as.data(), dense}, {bs.data(), dense}, 0, {cs.data(), dense}))});
#endif
  contenders.push_back(
      {"copy", [=] { Kokkos::deep_copy(Exec(), cs, as); }, {}, subject.work * 2 / 3});
  bench.race(Exec(), subject, contenders);
}

template <class T>
void run_type(Bench& bench) {
  for (const int n : {4, 8, 16, 32}) {
    run_case<T, Kokkos::LayoutRight>(bench, n);
    run_case<T, Kokkos::LayoutLeft>(bench, n);
  }
}

const Suite suite("batched_gemm", [](Bench& bench) {
  run_type<float>(bench);
  run_type<double>(bench);
});

}  // namespace
}  // namespace viewkit::bench
