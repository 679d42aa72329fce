// Every row of the CUDA tuning tables, whether or not the planner would choose it for some other
// test. The products are small enough for compute-sanitizer's racecheck.
#include <algorithm>

#include <catch2/catch_template_test_macros.hpp>

#include "cuda/gemm/gemm.hpp"

#include "stack.hpp"

namespace viewkit::test {
namespace {

namespace cuda = detail::cuda;

/// Runs one of the kernel's plans, drawn at random, on a batch with ragged edges.
template <class T>
void check_kernel(std::mt19937& random, const cuda::Kernel& kernel, const cuda::Capacity& gpu,
                  Storage storage) {
  const auto multiply = [&](const auto&... arguments) {
    const auto batch = batch_of<detail::Aligned<T>>(arguments...).with_row_major_c();
    std::vector<cuda::GemmPlan> plans;
    cuda::for_each_plan(cuda::BatchLayout::of(batch), kernel, gpu,
                        [&](const cuda::GemmPlan& plan) { plans.push_back(plan); });
    REQUIRE(!plans.empty());
    const cuda::GemmPlan& plan = plans[random() % plans.size()];
    const Kokkos::View<char*> workspace("workspace", plan.workspace_bytes);
    cuda::launch_gemm(batch, plan, workspace.data(), Kokkos::Cuda().cuda_stream());
    Kokkos::fence();
  };
  const auto side = [&](int least) { return least + 1 + static_cast<Index>(random() % 24); };
  const bool is_tiled = kernel.family == cuda::Family::tiled;
  check_batch<T>(random, is_tiled ? 2 : side(16), side(kernel.rows), side(kernel.columns),
                 side(is_tiled ? 5 * kernel.depth : 8), storage, multiply);
}

TEMPLATE_TEST_CASE("every CUDA kernel is exact", "[kernels]", float, double, Kokkos::complex<float>,
                   Kokkos::complex<double>) {
  const cuda::Planner& planner = cuda::planner<detail::Aligned<TestType>>();
  const auto capacities = planner.prepare(Kokkos::Cuda().cuda_device());
  std::mt19937 random(1);
  for (std::size_t row = 0; row < capacities.size(); ++row) {
    const cuda::Kernel& kernel = planner.kernels()[row];
    cuda::Capacity gpu = capacities[row];
    if (gpu.resident(kernel.most_threads, kernel.shared_bytes) == 0) continue;
    CAPTURE(row);
    for (int draw = 0; draw < 2 * storage_count; ++draw) {
      // On a GPU of few multiprocessors, some tiles are whole and some sliced.
      gpu.multiprocessors = draw % 2 == 0 ? 5 : 100;
      const bool interleaves = kernel.family == cuda::Family::interleaved;
      check_kernel<TestType>(random, kernel, gpu,
                             interleaves ? Storage::column_major : static_cast<Storage>(draw / 2));
    }
  }
}

TEMPLATE_TEST_CASE("a GPU with 99 KiB of shared memory still gets large tiles", "[kernels]", float,
                   double, Kokkos::complex<float>, Kokkos::complex<double>) {
  using T = detail::Aligned<TestType>;
  constexpr int limit = 99 << 10;
  const cuda::Planner capped(cuda::planner<T>().kernels(), limit);
  constexpr Index n = 4096;
  const cuda::BatchLayout square{n, n, n, 1, 1, {0, n, 1}, {0, n, 1}, {0, n, 1}, sizeof(T), 0, 0};
  const cuda::GemmPlan plan = capped.plan(square, Kokkos::Cuda().cuda_device());
  CHECK(plan.shared_bytes <= limit);
  const auto tile_bytes = [](const cuda::Kernel& kernel) {
    return kernel.rows * kernel.columns * sizeof(T);
  };
  CHECK(tile_bytes(*plan.kernel) >= 32 << 10);
  CHECK(std::any_of(capped.kernels().begin(), capped.kernels().end(),
                    [&](const cuda::Kernel& kernel) {
                      return kernel.shared_bytes <= limit && tile_bytes(kernel) >= 64 << 10;
                    }));
}

}  // namespace
}  // namespace viewkit::test
