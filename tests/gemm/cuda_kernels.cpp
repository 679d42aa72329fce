// Every row of the CUDA tuning tables, whether or not the planner would choose it for some other
// test. The products are small enough for compute-sanitizer's racecheck.
#include <catch2/catch_template_test_macros.hpp>

#include "cuda/gemm/gemm.hpp"

#include "reference.hpp"

namespace viewkit::test {
namespace {

namespace cuda = detail::cuda;

/// Two whole tiles and two sliced ones, three of them at an edge.
template <class T>
void check_kernel(const cuda::TileKernel& kernel, Storage a_storage, Storage b_storage) {
  const Index m = kernel.rows + 5, n = kernel.columns + 3, k = 9 * kernel.depth - 1;
  const cuda::Schedule schedule{{2, 2}, 2, 2, 5 * kernel.depth};
  CAPTURE(m, n, k, a_storage, b_storage);

  std::mt19937 random(1);
  TestMatrix<T> a(m, k, a_storage), b(k, n, b_storage), c(m, n, Storage::padded_rows);
  a.randomise(random, true);
  b.randomise(random, true);
  const Kokkos::View<T*> partials("partials", 4 * kernel.rows * kernel.columns);
  const auto problem = detail::gemm_problem(1, detail::gemm_operand(a.view()),
                                            detail::gemm_operand(b.view()), 0, c.view())
                           .template as<detail::Aligned<T>>();
  const Kokkos::Cuda exec;
  cuda::planner<detail::Aligned<T>>().plan(
      m, n, k, exec.cuda_device());  // Grants the kernels their shared memory.
  cuda::launch_gemm(problem, {&kernel, schedule, 0}, partials.data(), exec.cuda_stream());

  CHECK(c.download());
  Index wrong = 0;
  for (Index i = 0; i < m; ++i) {
    for (Index j = 0; j < n; ++j) wrong += widen(c(i, j)) != reference_entry(a, b, k, i, j).value;
  }
  CHECK(wrong == 0);
}

TEMPLATE_TEST_CASE("every CUDA kernel is exact", "[kernels]", float, double, Kokkos::complex<float>,
                   Kokkos::complex<double>) {
  using Element = detail::Aligned<TestType>;
  const Storage storages[] = {Storage::padded_rows, Storage::padded_columns, Storage::strided};
  for (const cuda::TileKernel& kernel : cuda::planner<Element>().kernels()) {
    if (kernel.shared_bytes > Kokkos::Cuda().cuda_device_prop().sharedMemPerBlockOptin) continue;
    for (const Storage a : storages) {
      for (const Storage b : storages) check_kernel<TestType>(kernel, a, b);
    }
  }
}

TEMPLATE_TEST_CASE("a GPU with 99 KiB of shared memory still gets large tiles", "[kernels]", float,
                   double, Kokkos::complex<float>, Kokkos::complex<double>) {
  constexpr std::size_t limit = 99 << 10;
  const cuda::Planner capped(cuda::planner<detail::Aligned<TestType>>().kernels(), limit);
  const cuda::TileKernel& kernel =
      *capped.plan(4096, 4096, 4096, Kokkos::Cuda().cuda_device()).kernel;
  CHECK(kernel.shared_bytes <= limit);
  CHECK(kernel.rows * kernel.columns * sizeof(TestType) >= 64 << 10);
  check_kernel<TestType>(kernel, Storage::padded_rows, Storage::padded_columns);
}

}  // namespace
}  // namespace viewkit::test
