// fill against Kokkos::fill_random and cuRAND, and compare against a copy of as many bytes.
#include <memory>

#include <Kokkos_Random.hpp>

#include <viewkit/compare.hpp>
#include <viewkit/fill.hpp>

#include "harness.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <curand.h>
#endif

namespace viewkit::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
constexpr bool on_host = detail::runs_on_host<Exec>;
constexpr std::size_t side = on_host ? 1 << 12 : 1 << 14;

template <class T>
Case make_case(const char* function, const std::string& name, double elements) {
  return {std::string(on_host ? "cpu/" : "gpu/") + function +
              (std::is_same_v<T, float> ? "/float" : "/double"),
          name, Unit::bytes, elements * sizeof(T)};
}

#ifdef KOKKOS_ENABLE_CUDA
void check_curand(curandStatus_t status) {
  if (status != CURAND_STATUS_SUCCESS) detail::fail("viewkit-bench", "cuRAND reports ", status);
}

/// cuRAND knows no layouts and no bounds but (0, 1]; it only ever writes one run of memory.
template <class T>
void add_curand(std::vector<Contender>& contenders, T* data, std::size_t size, bool is_normal) {
  for (const curandRngType_t type : {CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_XORWOW}) {
    curandGenerator_t handle{};
    check_curand(curandCreateGenerator(&handle, type));
    const std::shared_ptr<curandGenerator_st> generator(handle, curandDestroyGenerator);
    check_curand(curandSetStream(handle, Exec().cuda_stream()));
    const auto run = [=] {
      if constexpr (std::is_same_v<T, float>) {
        check_curand(is_normal ? curandGenerateNormal(generator.get(), data, size, 0, 1)
                               : curandGenerateUniform(generator.get(), data, size));
      } else {
        check_curand(is_normal ? curandGenerateNormalDouble(generator.get(), data, size, 0, 1)
                               : curandGenerateUniformDouble(generator.get(), data, size));
      }
    };
    contenders.push_back(
        {type == CURAND_RNG_PSEUDO_XORWOW ? "cuRAND XORWOW" : "cuRAND Philox", run});
  }
}
#endif

/// Kokkos has no fill for normal numbers. This takes a state for a few at a time, as its fill does.
template <class T>
struct KokkosNormal {
  static constexpr std::size_t run = 128;

  T* data;
  Kokkos::Random_XorShift64_Pool<Exec> pool;

  KOKKOS_FUNCTION void operator()(std::size_t number) const {
    auto state = pool.get_state();
    for (std::size_t i = 0; i < run; ++i) data[number * run + i] = static_cast<T>(state.normal());
    pool.free_state(state);
  }
};

template <class View, class Generator>
void race_fill(Bench& bench, const std::string& name, const Generator& generator,
               std::size_t columns) {
  using T = typename View::value_type;
  constexpr bool is_normal = std::is_same_v<Generator, decltype(normal(0, 1, 1))>;
  const Case subject = make_case<T>("fill", name, side * columns);
  if (!bench.wants(subject)) return;

  const View matrix("matrix", side, columns);
  std::vector<Contender> contenders = {{"viewkit", [&] { fill(matrix, generator); }}};
  const Kokkos::View<T*> flat(matrix.data(), matrix.size());
  const Kokkos::Random_XorShift64_Pool<Exec> pool(1);
  if (is_normal) {
    const KokkosNormal<T> kernel{flat.data(), pool};
    const Kokkos::RangePolicy<Exec> runs(0, flat.size() / KokkosNormal<T>::run);
    contenders.push_back({"Kokkos normal", [=] { Kokkos::parallel_for(runs, kernel); }});
  } else {
    contenders.push_back({"Kokkos::fill_random", [&] { Kokkos::fill_random(flat, pool, 0, 1); }});
  }
#ifdef KOKKOS_ENABLE_CUDA
  add_curand(contenders, flat.data(), flat.size(), is_normal);
#endif
  bench.race(Exec(), subject, contenders);
}

/// With `error`, no element is equal to its reference, and all are within the tolerance.
template <class Actual, class Expected>
void race_compare(Bench& bench, const std::string& name, double error) {
  using T = typename Actual::value_type;
  const Case subject = make_case<T>("compare", name, 2.0 * side * side);
  if (!bench.wants(subject)) return;

  const Actual actual("actual", side, side);
  const Expected expected("expected", side, side);
  const Actual target("target", side, side);
  fill(actual, uniform(1, 2 - error, 1));
  fill(expected, uniform(1 + error, 2, 1));
  const Tolerance tolerance = error == 0 ? Tolerance::exact() : Tolerance::relative(2 * error);
  bench.race(Exec(), subject,
             {{"viewkit", [&] { require_close(actual, expected, tolerance); }},
              {"copy", [&] { Kokkos::deep_copy(Exec(), target, actual); }}});
}

template <class T>
void run_type(Bench& bench) {
  using Right = Kokkos::View<T**, Kokkos::LayoutRight>;
  using Left = Kokkos::View<T**, Kokkos::LayoutLeft>;
  race_fill<Right>(bench, "uniform", uniform(0, 1, 1), side);
  race_fill<Left>(bench, "uniform, left", uniform(0, 1, 1), side);
  race_fill<Left>(bench, "uniform, left, odd width", uniform(0, 1, 1), side - 1);
  race_fill<Right>(bench, "normal", normal(0, 1, 1), side);

  race_compare<Right, Right>(bench, "equal", 0);
  race_compare<Right, Right>(bench, "close", 1e-5);
  race_compare<Left, Left>(bench, "close, left", 1e-5);
  race_compare<Left, Right>(bench, "close, left with right", 1e-5);
}

const Suite suite("tools", [](Bench& bench) {
  run_type<float>(bench);
  run_type<double>(bench);
});

}  // namespace
}  // namespace viewkit::bench
