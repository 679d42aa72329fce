// Every kernel for narrow operands, and every way to cut its work up, whatever a planner would
// choose.
#include <future>

#include <catch2/catch_template_test_macros.hpp>

#include <viewkit/compare.hpp>
#include <viewkit/convert.hpp>
#include <viewkit/fill.hpp>

#include "cuda_launches.hpp"
#include "mixed.hpp"

namespace viewkit::test {
namespace {

template <class T, class A, class B, class C>
auto mixed_batch(T alpha, const Stack<A>& as, const Stack<B>& bs, T beta, const Stack<C>& cs) {
  const auto step = [](const auto& x) { return static_cast<Index>(x.stride(0)); };
  return detail::MixedBatch<T, C>{
      detail::mixed_problem(alpha, detail::operand_of(first_of(as)),
                            detail::operand_of(first_of(bs)), beta, first_of(cs)),
      {1, {{static_cast<Index>(cs.extent(0)), {step(as), step(bs), step(cs)}}}}};
}

template <class Operand, class C>
void check_tensor_plans(std::mt19937& random, const MixedCase& given) {
  const cuda::LoadedKernels loaded = loaded_kernels<detail::AnyNumber, float>();
  const std::mt19937 start = random;
  // Each turn draws the same operands again, for the next plan.
  for (std::size_t turn = 0, turns = 1; turn < turns; turn += 1 + turn % 5) {
    random = start;
    MixedProducts<Operand, Operand, C>(random, given).check([&](const auto&... arguments) {
      run_picked(mixed_batch(arguments...), Arithmetic::native, loaded, [&](const auto& launches) {
        // The tensor kernels come first. They take no interleaved operands.
        turns = std::count_if(launches.begin(), launches.end(), [](const cuda::Launch& one) {
          return one.kernel->family == cuda::Family::tensor;
        });
        if (turns == 0) return launches[0];
        cuda::Launch launch = launches[(turn + given.k) % turns];
        launch.blocks = std::min<Index>(launch.blocks, 4);  // So that each takes several tasks.
        return launch;
      });
    });
  }
}

TEST_CASE("every plan for the 16-bit tensor cores is right", "[kernels]") {
  std::mt19937 random(1);
  for (int draw = 0; draw < 24; ++draw) {
    const Index unit = draw % 2 == 0 ? 8 : 1;
    const auto side = [&](Index most) {
      return detail::round_up(1 + static_cast<Index>(random() % most), unit);
    };
    const MixedCase given{draw % 5 == 0 ? 2 : 1, side(400), side(400), side(300)};
    if (draw % 3 == 0) check_tensor_plans<Float16, Float16>(random, given);
    if (draw % 3 == 1) check_tensor_plans<BFloat16, BFloat16>(random, given);
    if (draw % 3 == 2) check_tensor_plans<Float16, float>(random, given);
  }
  if (loaded_kernels<detail::AnyNumber, float>().rows[0].occupancy.threads == 0)
    SKIP("the wgmma kernels, which need machine code for Hopper");
}

template <class A, class B, class C>
void check_staged_plans(std::mt19937& random) {
  const cuda::LoadedKernels all = loaded_kernels<detail::AnyNumber, float>();
  REQUIRE(all.rows.back().kernel->family == cuda::Family::staged);
  for (const auto& row : all.rows) {
    if (row.kernel->family != cuda::Family::staged) continue;
    CAPTURE(row.kernel->name);
    for (int draw = 0; draw < 12; ++draw) {
      const MixedCase given{drawn_side(random, 150), drawn_side(random, 40), drawn_side(random, 40),
                            drawn_side(random, 200)};
      MixedProducts<A, B, C>(random, given).check([&](const auto&... arguments) {
        run_picked(mixed_batch(arguments...), Arithmetic::native, {all.gpu, {row}},
                   [&](const auto& launches) { return launches[random() % launches.size()]; });
      });
    }
  }
}

TEST_CASE("the staged kernels read and write 16-bit types as they are", "[kernels]") {
  std::mt19937 random(3);
  check_staged_plans<Float16, Float16, Float16>(random);
  check_staged_plans<BFloat16, Float16, float>(random);
  check_staged_plans<BFloat16, BFloat16, BFloat16>(random);
  check_staged_plans<float, Float16, float>(random);
}

TEST_CASE("every kernel for float into double is right", "[kernels]") {
  const cuda::LoadedKernels all = loaded_kernels<float, double>();
  std::mt19937 random(2);
  for (const auto& row : all.rows) {
    const cuda::Kernel& kernel = *row.kernel;
    const bool interleaves = kernel.family == cuda::Family::interleaved;
    CAPTURE(kernel.name);
    for (int draw = 0; draw < 6; ++draw) {
      const auto side = [&](int least) { return least + drawn_side(random, 24); };
      MixedProducts<float, float, double> products(
          random, {side(1), side(kernel.rows), side(kernel.columns), side(3 * kernel.depth)});
      if (interleaves) {
        const auto [count, m, n, k, a, b] = products.given;
        products.cs = {count, m, n, Storage::column_major, false};
        products.cs.values.randomise(random);
      }
      products.check([&](const auto&... arguments) {
        run_picked(detail::typed<float>(mixed_batch(arguments...)), Arithmetic::native,
                   {all.gpu, {row}},
                   [&](const auto& launches) { return launches[random() % launches.size()]; });
      });
    }
  }
}

TEST_CASE("a product of halves can be a thread's first use of the GPU") {
  const Kokkos::View<Float16**> a("a", 64, 64), c("c", 64, 64);
  fill(a, constant(1));
  gemm(1, a, a, 0, c);
  std::async(std::launch::async, [&] { gemm(1, a, a, 1, c); }).get();
  CHECK(compare(c, 128).ok());
}

TEST_CASE("unaligned operands that exceed the workspace are rounded into C once") {
  constexpr Index m = 4201, n = 4203, k = 17001;
  const Kokkos::View<Float16**> a("a", m, k), b("b", k, n), c("c", m, n), rounded("rounded", m, n);
  const Kokkos::View<float**> wide_a("wide a", m, k), wide_b("wide b", k, n), sums("sums", m, n),
      expected("expected", m, n);
  const Kokkos::View<int**> whole("whole", k, n);
  fill(whole, uniform(-8, 9, 1));
  convert(b, whole);
  convert(wide_b, whole);
  convert(a, as_matrix<Kokkos::CudaSpace>(whole.data(), m, k, k));
  convert(wide_a, a);
  gemm(1, wide_a, wide_b, 0, expected);
  gemm(1, a, b, 0, sums);
  CHECK(compare(sums, expected, Tolerance::exact()).ok());
  gemm(1, a, b, 0, c);
  convert(rounded, expected);
  CHECK(compare(c, rounded, Tolerance::exact()).ok());
}

TEMPLATE_TEST_CASE("tensor cores keep their bound where small terms follow large ones", "", Float16,
                   BFloat16) {
  constexpr Index side = 2048, k = 4096;
  const Kokkos::View<TestType**> a("a", side, k);
  const Kokkos::View<float**> c("c", side, side);
  const Kokkos::View<double**> exact("exact", side, side);
  // Each product lies just under a unit of the sum, which is where cutting it off loses most.
  for (const double small : {0x1p-11, 0x1p-12, 0x1p-13}) {
    fill(a, uniform(0.6 * small, 0.71 * small, 1));
    fill(Kokkos::subview(a, Kokkos::ALL, 0), constant(1));
    gemm(1, a, transposed(a), 0, c);
    gemm(1, a, transposed(a), 0, exact);
    const Kokkos::View<double**> wide("wide", side, side);
    convert(wide, c);
    CHECK(compare(wide, exact, Tolerance::relative((k / 2 + 2) * 0x1p-23)).ok());
  }
}

}  // namespace
}  // namespace viewkit::test
