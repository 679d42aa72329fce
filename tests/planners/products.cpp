// Every product gets a plan that covers it and fits the GPU.
#include <set>

#include <catch2/catch_template_test_macros.hpp>

#include "cuda/gemm/gemm.hpp"
#include "cuda/tuning/table.hpp"

#include "gpus.hpp"

namespace viewkit::test {
namespace {

using namespace detail;
using namespace detail::cuda;

/// Only the GPU knows a kernel's registers, so how many blocks they allow is drawn, up to `most`.
template <class Operand, class T>
LoadedKernels described(const Gpu& gpu, std::mt19937& random, int most = 8) {
  const bool is_hopper = gpu.compute_capability == 90;
  LoadedKernels loaded{gpu, {}};
  for (const Kernel& kernel : planner<Operand, T>().kernels()) {
    const int threads = lesser<Index>(2048, kernel.most_threads * draw_size(random, 1, most));
    const int clustered = kernel.is_wgmma ? gpu.multiprocessors : 0;
    const Occupancy occupancy{threads, {clustered, clustered / 16 * 16}, is_hopper};
    loaded.rows.push_back(
        {&kernel, kernel.is_wgmma && !is_hopper ? Occupancy{} : occupancy, costs_on(gpu, kernel)});
  }
  return loaded;
}

const LoadedKernels* current = nullptr;

GemmPlan plan_on(const LoadedKernels& loaded, const GemmRequest& request) {
  current = &loaded;
  Machine machine{false, 0};
  machine.fastest_launch = [](const GemmRequest& r, int) -> std::shared_ptr<const KernelLaunch> {
    return std::make_shared<const Launch>(current->fastest(r));
  };
  return choose(request, machine);
}

/// Of dense matrices of Es and Ts, one after another or interleaved.
template <class Operand, class T, class E = Operand>
GemmRequest request_for(const GemmPiece& size, Arithmetic arithmetic, bool is_interleaved = false,
                        int beta = 0) {
  const auto [count, m, n, k] = size;
  const Index unit = is_interleaved ? count : 1;
  const auto step = [&](Index area) { return is_interleaved ? 1 : area; };
  const E* const nowhere = nullptr;
  const GemmBatch<Operand, T, T> batch{
      {T(1),
       {nowhere, m, k, unit * k, unit},
       {nowhere, k, n, unit * n, unit},
       T(beta),
       {nullptr, m, n, unit * n, unit}},
      {1, {{count, {step(size.m * size.k), step(size.k * size.n), step(size.m * size.n)}}}}};
  return request_of(canonical_form(batch, arithmetic), {"test", arithmetic});
}

void check_cover(const GemmRequest& r, const Launch& launch, const Schedule& schedule) {
  CHECK(schedule.grid.down == divide_up(r.m, launch.kernel->rows));
  CHECK(schedule.grid.across == divide_up(r.n, launch.kernel->columns));
  CHECK(schedule.grid.problems == r.count());
  CHECK(schedule.splits == divide_up(r.k, schedule.split_length));
  CHECK(launch.blocks == schedule.blocks());
  const Index tiles = Index{schedule.split_tiles()} * schedule.splits;
  CHECK(launch.workspace_bytes >=
        tiles * launch.kernel->rows * launch.kernel->columns * r.sum_bytes);
}

void check_cover(const GemmRequest& r, const Launch& launch, const TensorSchedule& schedule) {
  CHECK(schedule.grid.down == divide_up(r.m, schedule.cluster.down * launch.kernel->rows));
  CHECK(schedule.grid.across == divide_up(r.n, schedule.cluster.across * launch.kernel->columns));
  CHECK(schedule.stages == divide_up(r.k, launch.kernel->depth));
  CHECK(schedule.splits ==
        (launch.is_emulated ? 1 : divide_up(schedule.stages, schedule.split_stages)));
  CHECK(schedule.grid.problems == r.count() * launch.kernel->emulation.planes);
  CHECK(launch.blocks % schedule.cluster.size() == 0);
  if (schedule.splits > 1)
    CHECK(launch.workspace_bytes - launch.copy_bytes >= 4 * schedule.splits * r.c_elements());
}

template <class Geometry>
void check_cover(const GemmRequest& r, const Launch& launch, const Geometry& geometry) {
  const Box& box = geometry.grid.box;
  CHECK(launch.blocks == divide_up(r.problems, box.problems) * divide_up(r.m, box.rows) *
                             divide_up(r.n, box.columns));
}

template <class Operand, class T, class E = Operand>
void check_drawn_plans() {
  std::mt19937 random(sizeof(T) + sizeof(E));
  int launches = 0;
  for (int draw = 0; draw < 1200; ++draw) {
    const DescribedGpu& gpu = gpus[draw % std::size(gpus)];
    const auto arithmetic =
        std::is_same_v<E, T> ? static_cast<Arithmetic>(random() % 3) : Arithmetic::native;
    const Index count = random() % 2 == 0 ? 1 : draw_size(random, 1, 1e5);
    const double most = std::cbrt(1e13 / count);
    GemmPiece size{count, draw_size(random, 1, most), draw_size(random, 1, most),
                   draw_size(random, 1, draw % 7 == 0 ? 1e7 : most)};
    const bool is_interleaved = count >= 32 && random() % 2 == 0;
    const LoadedKernels loaded = described<Operand, T>(gpu, random);
    CAPTURE(gpu.name, arithmetic, size.count, size.m, size.n, size.k, is_interleaved);

    GemmRequest r{};
    GemmPlan plan{Route::pieces, size};
    for (int cuts = 0; plan.route == Route::pieces; ++cuts) {
      REQUIRE(cuts < 4);
      r = request_for<Operand, T, E>(plan.piece, arithmetic, is_interleaved, draw % 3 == 0);
      plan = plan_on(loaded, r);
    }
    if (plan.route != Route::cuda) continue;
    ++launches;
    const auto& launch = static_cast<const Launch&>(*plan.launch);
    CHECK(launch.blocks <= INT_MAX);
    CHECK(launch.threads <= launch.kernel->most_threads);
    CHECK(launch.shared_bytes <= gpu.shared_bytes);
    const Index mebibytes = launch.kernel->is_int8()              ? (is_complex<T> ? 6273 : 3009)
                            : launch.is_emulated && is_complex<T> ? 385
                                                                  : 257;
    CHECK(launch.copy_bytes <= mebibytes << 20);
    CHECK(launch.workspace_bytes - launch.copy_bytes <= 128 << 20);
    CHECK((launch.nanoseconds > 0 && std::isfinite(launch.nanoseconds)));
    CHECK((!launch.is_emulated || arithmetic == Arithmetic::emulated));
    const bool is_hopper = gpu.compute_capability == 90;
    CHECK((is_hopper || !launch.kernel->is_wgmma));
    if (r.is_reproducible())
      CHECK(launch.kernel->chains <= (is_hopper ? Chains::on_hopper : Chains::everywhere));
    std::visit([&](const auto& geometry) { check_cover(r, launch, geometry); }, launch.geometry);
  }
  CHECK(launches > 800);
}

TEMPLATE_TEST_CASE("a product's plan covers it and fits the GPU", "", float, double, Complex<float>,
                   Complex<double>) {
  check_drawn_plans<TestType, TestType>();
}

TEST_CASE("so does the plan for narrow operands") {
  check_drawn_plans<AnyNumber, float, Float16>();
  check_drawn_plans<float, double>();
}

TEST_CASE("halving an odd side leaves no sliver") {
  std::mt19937 random;
  const GemmPlan plan =
      plan_on(described<AnyNumber, float>(h100, random),
              request_for<AnyNumber, float, Float16>({1, 8191, 8193, 8189}, Arithmetic::native));
  REQUIRE(plan.route == Route::pieces);
  CHECK(divide_up(8191, plan.piece.m) * divide_up(8193, plan.piece.n) == 2);
}

TEMPLATE_TEST_CASE_SIG("each kernel has a name of its own, and has been tuned", "",
                       ((class Operand, class T, int n), Operand, T, n), (float, float, 0),
                       (double, double, 0), (float, double, 0), (AnyNumber, float, 0),
                       (Complex<float>, Complex<float>, 0), (Complex<double>, Complex<double>, 0)) {
  std::set<std::string> names;
  for (const Kernel& kernel : planner<Operand, T>().kernels()) {
    CAPTURE(kernel.name);
    CHECK(names.insert(kernel.name).second);
    CHECK(costs_on(h100, kernel).has_value());
  }
}

/// For a cube with sides of 4096.
template <class T>
Launch large_launch(const Gpu& gpu, Arithmetic arithmetic = Arithmetic::native) {
  std::mt19937 random;
  LoadedKernels loaded = described<T, T>(gpu, random, 1);
  for (auto& row : loaded.rows) row.occupancy.threads *= 2;
  return loaded.fastest(request_for<T, T>({1, 4096, 4096, 4096}, arithmetic));
}

TEMPLATE_TEST_CASE("a GPU with 99 KiB of shared memory still has large tiles", "", float, double,
                   Complex<float>, Complex<double>) {
  Gpu small = h100;
  small.shared_bytes = 99 << 10;
  const auto tile_bytes = [](const Kernel& kernel) {
    return kernel.rows * kernel.columns * sizeof(TestType);
  };
  CHECK(tile_bytes(*large_launch<TestType>(small).kernel) >= 32 << 10);

  // With its totals, a large reproducible tile may leave room for only one block, and need not win.
  small.compute_capability = 80;  // Whose tensor cores may not keep the order.
  std::mt19937 random;
  const auto request =
      request_for<TestType, TestType>({1, 4096, 4096, 4096}, Arithmetic::reproducible);
  std::size_t largest = 0;
  for (const auto& row : described<TestType, TestType>(small, random).rows) {
    for_each_candidate(request, *row.kernel, small, row.occupancy, [&](const Launch&) {
      largest = std::max(largest, tile_bytes(*row.kernel));
    });
  }
  CHECK(largest >= 16 << 10);
}

TEST_CASE("the rates of a GPU's units decide on emulation, and not its minor version") {
  Gpu b300 = b200;
  b300.compute_capability = 103;
  const auto emulated = [](const Gpu& gpu) {
    return large_launch<float>(gpu, Arithmetic::emulated);
  };
  CHECK(emulated(a100).is_emulated);
  CHECK(emulated(h100).is_emulated);
  CHECK(!emulated(l40s).is_emulated);
  CHECK(emulated(b200).is_emulated);
  CHECK(emulated(b300).is_emulated);
  CHECK(large_launch<double>(l40s, Arithmetic::emulated).is_emulated);
  CHECK(large_launch<Complex<double>>(h100, Arithmetic::emulated).is_emulated);
  CHECK(large_launch<double>(b300).nanoseconds > 10 * large_launch<double>(b200).nanoseconds);
}

}  // namespace
}  // namespace viewkit::test
