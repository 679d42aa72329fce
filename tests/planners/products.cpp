// Every product gets a plan that covers it and fits the GPU.
#include <catch2/catch_template_test_macros.hpp>

#include "cuda/gemm/gemm.hpp"
#include "cuda/tensor/tensor.hpp"

#include "gpus.hpp"

namespace viewkit::test {
namespace {

using namespace detail;
using namespace detail::cuda;

/// Only the GPU knows a kernel's registers, so how many threads they allow is drawn.
std::vector<Capacity> capacities_of(const Gpu& gpu, const Planner& planner, std::mt19937& random) {
  std::vector<Capacity> capacities;
  for (const Kernel& kernel : planner.kernels()) {
    capacities.push_back({gpu.multiprocessors, gpu.block_bytes + Capacity::reserved_bytes,
                          lesser(2048, kernel.most_threads * draw_size(random, 8)), 32,
                          gpu.is_hopper});
  }
  return capacities;
}

/// Of dense matrices, one after another or interleaved.
template <class T>
BatchLayout draw_batch(std::mt19937& random, bool is_reproducible) {
  const Index count = random() % 2 == 0 ? 1 : draw_size(random, 1e5);
  const double most = std::cbrt(1e12 / count);
  const bool is_interleaved = count >= 32 && random() % 2 == 0;
  const Index m = draw_size(random, most), n = draw_size(random, most);
  const Index k = draw_size(random, !is_reproducible ? most
                                    : is_interleaved ? chain_terms<T>
                                                     : group_terms<T>);
  BatchLayout batch{m,
                    n,
                    k,
                    count,
                    1,
                    {},
                    {},
                    {},
                    sizeof(T),
                    sizeof(T),
                    Index(random() % 2),
                    is_interleaved,
                    is_reproducible ? chain_terms<T> : 0};
  const auto lay_out = [&](Index* strides, Index rows, Index columns) {
    strides[0] = is_interleaved ? 1 : rows * columns;
    strides[1] = is_interleaved ? count : columns;
    strides[2] = is_interleaved ? count * rows : 1;
  };
  lay_out(batch.a, m, k);
  lay_out(batch.b, k, n);
  lay_out(batch.c, m, n);
  return batch;
}

void check_cover(const BatchLayout& batch, const GemmPlan& plan, const Schedule& schedule) {
  CHECK(schedule.grid.down == divide_up(batch.m, plan.kernel->rows));
  CHECK(schedule.grid.across == divide_up(batch.n, plan.kernel->columns));
  CHECK(schedule.grid.problems == batch.problems);
  CHECK(schedule.slices == divide_up(batch.k, schedule.slice_length));
  CHECK(plan.blocks == schedule.blocks());
  const Index partial_sums =
      Index{schedule.sliced_tiles()} * schedule.slices * plan.kernel->rows * plan.kernel->columns;
  CHECK(static_cast<Index>(plan.workspace_bytes) >= partial_sums * batch.element_bytes);
}

template <class Geometry>
void check_cover(const BatchLayout& batch, const GemmPlan& plan, const Geometry& geometry) {
  const Box& box = geometry.grid.box;
  CHECK(plan.blocks == divide_up(batch.problems, box.problems) * divide_up(batch.m, box.rows) *
                           divide_up(batch.n, box.columns));
}

TEMPLATE_TEST_CASE("a product's plan covers it and fits the GPU", "", float, double, Complex<float>,
                   Complex<double>) {
  std::mt19937 random(1);
  const Planner& table = planner<TestType>();
  for (int draw = 0; draw < 900; ++draw) {
    const Gpu& gpu = gpus[draw % std::size(gpus)];
    const bool is_reproducible = random() % 3 == 0;
    const BatchLayout batch = draw_batch<TestType>(random, is_reproducible);
    CAPTURE(gpu.name, batch.problems, batch.m, batch.n, batch.k, batch.is_interleaved,
            is_reproducible);
    const GemmPlan plan = table.search(batch, capacities_of(gpu, table, random));
    REQUIRE(plan.kernel != nullptr);
    CHECK(plan.threads <= plan.kernel->most_threads);
    CHECK(plan.shared_bytes <= gpu.block_bytes);
    CHECK(plan.workspace_bytes <= 128 << 20);
    CHECK(plan.nanoseconds > 0);
    if (is_reproducible)
      CHECK(plan.kernel->chains <= (gpu.is_hopper ? Chains::on_hopper : Chains::everywhere));
    std::visit([&](const auto& geometry) { check_cover(batch, plan, geometry); }, plan.geometry);
  }
}

TensorCapacity capacity_of(const Gpu& gpu, const TensorPlanner& planner) {
  TensorCapacity capacity{gpu.multiprocessors, {}};
  for (const TensorKernel& kernel : planner.kernels()) {
    const int alone = kernel.is_wgmma && !gpu.is_hopper ? 0 : gpu.multiprocessors * kernel.resident;
    const int clustered = kernel.is_wgmma && kernel.resident == 1 ? alone : 0;
    capacity.places.push_back({alone, clustered, clustered / 16 * 16});
  }
  return capacity;
}

TEST_CASE("a plan for the 16-bit tensor cores covers its product and fits the GPU") {
  std::mt19937 random(2);
  for (int draw = 0; draw < 3000; ++draw) {
    const Gpu& gpu = gpus[draw % std::size(gpus)];
    const bool is_split = random() % 4 == 0;
    const TensorPlanner& table = is_split ? split_planner() : half_planner();
    const int m = draw_size(random, 2e4), n = draw_size(random, 2e4), k = draw_size(random, 1e5);
    const int count = draw_size(random, 20);
    CAPTURE(gpu.name, is_split, count, m, n, k);
    const TensorOperand operand{nullptr, round_up(k, 8), 0, false};
    const TensorProduct product{
        m, n, k, count, false, operand, operand, {nullptr, NumberType::float32, n, 1, {}, 1, 0}};
    const TensorPlan plan = table.search(product, capacity_of(gpu, table));
    REQUIRE(plan.kernel != nullptr);
    const auto& [grid, cluster, stages, slices, slice_stages] = plan.schedule;
    CHECK(grid.down == divide_up(m, cluster.down * plan.kernel->rows));
    CHECK(grid.across == divide_up(n, cluster.across * plan.kernel->columns));
    CHECK(stages == divide_up(k, slab_side));
    CHECK(slices == (is_split ? 1 : divide_up(stages, slice_stages)));
    CHECK(plan.blocks % cluster.size() == 0);
    CHECK(plan.kernel->shared_bytes <= gpu.block_bytes);
    CHECK(plan.partial_bytes <= 64 << 20);
    if (slices > 1) CHECK(plan.partial_bytes >= sizeof(float) * slices * count * m * n);
  }
}

}  // namespace
}  // namespace viewkit::test
