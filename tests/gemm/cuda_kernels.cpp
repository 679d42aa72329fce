// Every row of the CUDA tuning tables, whether or not the planner would choose it for some other
// test. The products are small enough for compute-sanitizer's racecheck.
#include <algorithm>

#include <catch2/catch_template_test_macros.hpp>

#include <viewkit/batched_gemm.hpp>
#include <viewkit/compare.hpp>
#include <viewkit/fill.hpp>

#include "cuda/gemm/gemm.hpp"
#include "cuda/tensor/tensor.hpp"

#include "written_order.hpp"

namespace viewkit::test {
namespace {

namespace cuda = detail::cuda;

/// Runs one of the kernel's plans, drawn at random, on a batch with ragged edges.
template <class T>
void check_kernel(std::mt19937& random, const cuda::Kernel& kernel, const cuda::Capacity& gpu,
                  Storage storage, bool in_order) {
  const auto multiply = [&](const auto&... arguments) {
    auto batch = batch_of<detail::Aligned<T>>(arguments...);
    if (batch.first.alpha == detail::Aligned<T>(0))
      return batched_gemm(arguments..., Arithmetic::reproducible);
    batch.first.is_reproducible = in_order;
    batch = batch.with_row_major_c();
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
  Sides sides{is_tiled ? 2 : side(16), side(kernel.rows), side(kernel.columns),
              side(is_tiled ? 5 * kernel.depth : 8)};
  if (!in_order)
    return check_batch<T>(random, sides.count, sides.m, sides.n, sides.k, storage, multiply);
  if (kernel.bytes_with_totals > 0) sides.k += random() % 3 * detail::chain_terms<T>;
  check_order<T>(random, sides, storage, multiply);
}

TEMPLATE_TEST_CASE("every CUDA kernel is exact, and has the written order if it may", "[kernels]",
                   float, double, Kokkos::complex<float>, Kokkos::complex<double>) {
  const cuda::Planner& planner = cuda::planner<detail::Aligned<TestType>>();
  const auto capacities = planner.prepare(Kokkos::Cuda().cuda_device());
  std::mt19937 random(1);
  bool has_run_all = true;
  for (std::size_t row = 0; row < capacities.size(); ++row) {
    const cuda::Kernel& kernel = planner.kernels()[row];
    cuda::Capacity gpu = capacities[row];
    if (gpu.resident(kernel.most_threads,
                     std::max(kernel.shared_bytes, kernel.bytes_with_totals)) == 0) {
      has_run_all = false;
      continue;
    }
    CAPTURE(row);
    for (int draw = 0; draw < 2 * storage_count; ++draw) {
      // On a GPU of few multiprocessors, some tiles are whole and some sliced.
      gpu.multiprocessors = draw % 2 == 0 ? 5 : 100;
      const bool interleaves = kernel.family == cuda::Family::interleaved;
      const Storage storage = interleaves ? Storage::column_major : static_cast<Storage>(draw / 2);
      if (kernel.bytes_with_totals == 0)
        check_kernel<TestType>(random, kernel, gpu, storage, false);
      if (gpu.has_chains_in(kernel)) check_kernel<TestType>(random, kernel, gpu, storage, true);
    }
  }
  if (!has_run_all || !capacities[0].is_hopper) SKIP("the kernels and the order that need Hopper");
}

TEMPLATE_TEST_CASE("a GPU with 99 KiB of shared memory still gets large tiles", "[kernels]", float,
                   double, Kokkos::complex<float>, Kokkos::complex<double>) {
  using T = detail::Aligned<TestType>;
  constexpr int limit = 99 << 10;
  const cuda::Planner capped(cuda::planner<T>().kernels(), limit);
  constexpr Index n = 4096;
  const cuda::BatchLayout square{n,         n,         n,         1, 1, {0, n, 1}, {0, n, 1},
                                 {0, n, 1}, sizeof(T), sizeof(T), 0, 0, 0};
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

TEMPLATE_TEST_CASE("another GPU keeps the order without tensor cores, in 99 KiB", "[kernels]",
                   double, Kokkos::complex<double>) {
  using T = detail::Aligned<TestType>;
  const cuda::Planner capped(cuda::planner<T>().kernels(), 99 << 10);
  auto capacities = capped.prepare(Kokkos::Cuda().cuda_device());
  constexpr Index n = 4096;
  cuda::BatchLayout square{n,
                           n,
                           n,
                           1,
                           1,
                           {0, n, 1},
                           {0, n, 1},
                           {0, n, 1},
                           sizeof(T),
                           sizeof(T),
                           0,
                           0,
                           detail::chain_terms<T>};
  Index largest = 0;
  for (std::size_t row = 0; row < capacities.size(); ++row) {
    capacities[row].is_hopper = false;
    cuda::for_each_plan(
        square, capped.kernels()[row], capacities[row], [&](const cuda::GemmPlan& plan) {
          CHECK(plan.kernel->chains == cuda::Chains::everywhere);
          largest = std::max<Index>(largest, plan.kernel->rows * plan.kernel->columns * sizeof(T));
        });
  }
  CHECK(largest >= 16 << 10);
}

TEST_CASE("on Hopper, a large emulated product takes the split path", "[split]") {
  // Code that the driver compiles from PTX lacks wgmma, without which FP32 is as fast.
  if (cuda::split_planner().prepare(Kokkos::Cuda().cuda_device()).places[0][0] == 0)
    SKIP("the wgmma kernels, which need machine code for Hopper");
  constexpr Index n = 2500;
  const Kokkos::View<float***, Kokkos::LayoutRight> as("as", 2, n, n), cs("cs", 2, n, n);
  const Kokkos::View<float**, Kokkos::LayoutRight> expected("expected", n, n), c("c", n, n);
  fill(as, uniform(-1.0, 1.0, 1));
  const auto a = Kokkos::subview(as, 1, Kokkos::ALL, Kokkos::ALL);
  gemm(1, a, a, 0, expected, GemmPath::split);
  gemm(1, a, a, 0, c, Arithmetic::emulated);
  batched_gemm(1, as, as, 0, cs, Arithmetic::emulated);
  CHECK(compare(c, expected, Tolerance::exact()).ok());
  CHECK(
      compare(Kokkos::subview(cs, 1, Kokkos::ALL, Kokkos::ALL), expected, Tolerance::exact()).ok());
}

}  // namespace
}  // namespace viewkit::test
