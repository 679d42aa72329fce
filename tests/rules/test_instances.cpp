// Every public function labels its work, and keeps to the instance that it is given.
#include <catch2/catch_test_macros.hpp>

#include <algorithm>

#include "every_function.hpp"

namespace viewkit::test {
namespace {

/// What Kokkos Tools callbacks report during a call.
struct Trace {
  struct Event {
    std::string label;
    std::uint32_t instance;
  };
  std::vector<Event> kernels;
  std::vector<Event> fences;
  std::vector<std::string> regions;
  std::vector<std::string> allocations;
  int open_regions = 0;

  bool has(const std::string& label) const {
    return std::count(regions.begin(), regions.end(), label) > 0 ||
           std::any_of(kernels.begin(), kernels.end(),
                       [&](const Event& kernel) { return kernel.label == label; });
  }
};

Trace trace_of(const std::function<void()>& call) {
  namespace tools = Kokkos::Tools::Experimental;
  Trace result;
  static Trace* trace;  // Callbacks cannot capture.
  trace = &result;
  const auto on_kernel = [](const char* label, std::uint32_t instance, std::uint64_t*) {
    trace->kernels.push_back({label, instance});
  };
  const auto before = tools::get_callbacks();
  tools::set_begin_parallel_for_callback(on_kernel);
  tools::set_begin_parallel_reduce_callback(on_kernel);
  tools::set_begin_parallel_scan_callback(on_kernel);
  tools::set_begin_fence_callback([](const char* label, std::uint32_t instance, std::uint64_t*) {
    // Kokkos fences everything before it calls a tool.
    if (std::string(label).rfind("Kokkos::Tools::", 0) != 0)
      trace->fences.push_back({label, instance});
  });
  tools::set_push_region_callback([](const char* label) {
    trace->regions.emplace_back(label);
    ++trace->open_regions;
  });
  tools::set_pop_region_callback([] { --trace->open_regions; });
  tools::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
        // Kokkos 4 asks for no bytes of scratch with every team kernel.
        if (bytes > 0) trace->allocations.emplace_back(label);
      });
  CHECK_NOTHROW(call());
  tools::set_callbacks(before);
  return result;
}

bool is_ours(const std::string& label) { return label.rfind("viewkit::", 0) == 0; }

/// What Kokkos allocates for an instance when a kernel first needs it. On OpenMP it has no name.
bool is_kokkos_scratch(const std::string& label) {
  return label.rfind("Kokkos::", 0) == 0 || (detail::runs_on_host<Exec> && label == "[unlabeled]");
}

/// Tells from a profiler's events whether work kept to an instance.
class Place {
 public:
  explicit Place(const OwnExec& exec)
      : own_(number_of(exec)),
        packer_(detail::runs_on_host<OwnExec> ? own_
                                              : number_of(Kokkos::DefaultHostExecutionSpace())) {
    if (!std::is_same_v<OwnExec, Exec>) REQUIRE(own_ != number_of(Exec()));
  }

  bool holds(const Trace::Event& event) const {
    return event.instance == own_ || (event.instance == packer_ && event.label == "viewkit::copy");
  }

 private:
  template <class Space>
  static std::uint32_t number_of(const Space& space) {
    const Kokkos::RangePolicy<Space> policy(space, 0, 1);
    return trace_of([&] { Kokkos::parallel_for(policy, Idle()); }).kernels.at(0).instance;
  }

  std::uint32_t own_;
  std::uint32_t packer_;  // What a GPU copies to or from host memory with gaps, the host packs.
};

TEST_CASE("profilers see labelled work on the caller's instance") {
  const Instance instance;
  const OwnExec& exec = instance.exec();
  const Place place(exec);
  for (const Call& call : every_function(exec)) {
    CAPTURE(call.label);
    for (const std::string& label : trace_of(call.run).allocations) {
      CAPTURE(label);
      // A loaded View is named after its file.
      CHECK((is_ours(label) || is_kokkos_scratch(label) || label.rfind("instances.", 0) == 0));
    }

    const Trace trace = trace_of(call.run);
    CHECK(trace.has(call.label));
    CHECK(trace.open_regions == 0);
    CHECK(std::all_of(trace.regions.begin(), trace.regions.end(), is_ours));
    if (call.returns != Returns::a_new_view) CHECK(trace.allocations.empty());
    for (const Trace::Event& kernel : trace.kernels) {
      CAPTURE(kernel.label);
      CHECK(is_ours(kernel.label));
      CHECK(place.holds(kernel));
    }
  }
}

TEST_CASE("a call fences no instance but the caller's") {
  const Instance instance;
  if (trace_of([&] { instance.exec().fence(); }).fences.empty())
    SKIP("fences, of which this Kokkos reports none");
  const Place place(instance.exec());
  for (const Call& call : every_function(instance.exec())) {
    // Kokkos fences every instance when it frees a View, as it does here with the new one.
    if (call.returns == Returns::a_new_view) continue;
    call.run();
    for (const Trace::Event& fence : trace_of(call.run).fences) {
      CAPTURE(call.label, fence.label);
      CHECK(place.holds(fence));
    }
  }
}

TEST_CASE("a call that throws closes its region") {
  const Kokkos::View<float*> x("x", 2), y("y", 3);
  const Trace trace = trace_of([&] { CHECK_THROWS_AS(dot(x, y), Error); });
  CHECK(trace.has("viewkit::dot"));
  CHECK(trace.open_regions == 0);
}

// The callbacks of Kokkos 3.4 report neither fences nor instances, and no version's see a raw CUDA
// launch or tell two OpenMP instances apart. A blocked instance shows all of these.

TEST_CASE("a call finishes while the default instance is blocked") {
#ifdef VIEWKIT_TEST_HAS_ROADBLOCK
  const Instance instance;
  for (const Call& call : every_function(instance.exec())) {
    if (call.returns == Returns::a_new_view) continue;
    CAPTURE(call.label);
    call.run();
    const Roadblock roadblock{Exec()};
    call.run();
    instance.exec().fence();
    CHECK(roadblock.holds());
  }
#else
  SKIP("a blocked instance, which needs CUDA, or OpenMP on Kokkos 4.4");
#endif
}

#ifdef KOKKOS_ENABLE_CUDA

TEST_CASE("a call that writes to a View returns while its own instance is blocked") {
  const Instance instance;
  for (const Call& call : every_function(instance.exec())) {
    if (call.returns != Returns::at_once) continue;
    CAPTURE(call.label);
    call.run();
    const Roadblock roadblock(instance.exec());
    call.run();
    CHECK(roadblock.holds());
  }
}

TEST_CASE("two streams run products and reductions at once") {
  constexpr int k = 40000, rounds = 20;
  struct Lane {
    Instance instance;
    Kokkos::View<float**> a{"a", 24, k}, c{"c", 24, 24};
    Kokkos::View<float**> dots{"dots", rounds, 24};
    Kokkos::View<float*> totals{"totals", rounds};
  } lanes[2];
  Kokkos::fence();

  const GemmPath paths[] = {
      GemmPath::automatic, GemmPath::reduce,
      has_gemm_path<float>(GemmPath::split) ? GemmPath::split : GemmPath::tiled};
  for (int round = 0; round < rounds; ++round) {
    for (int number = 0; number < 2; ++number) {
      const Lane& lane = lanes[number];
      const Exec& exec = lane.instance.exec();
      fill(exec, lane.a, constant(number + 1));
      gemm(exec, 1, lane.a, transposed(lane.a), 1, lane.c, paths[round % 3]);
      batched_dot(exec, lane.a, lane.a, Kokkos::subview(lane.dots, round, Kokkos::ALL));
      const auto row = Kokkos::subview(lane.a, 0, Kokkos::ALL);
      dot(exec, row, row, Kokkos::subview(lane.totals, round), Summation::reproducible);
    }
  }
  for (int number = 0; number < 2; ++number) {
    const Lane& lane = lanes[number];
    const float one_product = k * (number + 1) * (number + 1);
    CHECK(compare(lane.instance.exec(), lane.c, rounds * one_product).ok());
    CHECK(compare(lane.instance.exec(), lane.dots, one_product).ok());
    CHECK(compare(lane.instance.exec(), lane.totals, one_product).ok());
  }
}

#endif

}  // namespace
}  // namespace viewkit::test
