// Every public function labels its work, and keeps to the instance that it is given.
#include <catch2/catch_test_macros.hpp>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <sstream>

#include <viewkit/viewkit.hpp>

#include "support/instance.hpp"
#include "support/scratch.hpp"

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

enum class Returns { at_once, a_result, a_new_view };

struct Call {
  std::string label;  ///< Of a region or kernel that it must show.
  Returns returns;
  std::function<void()> run;
};

std::vector<Call> every_function(const Exec& exec) {
  const Kokkos::View<float**> a("a", 16, 3000), b("b", 3000, 16), c("c", 16, 16);
  const Kokkos::View<float***> as("as", 64, 16, 16), cs("cs", 64, 16, 16);
  const Kokkos::View<float*> x("x", 300000), out("out", 16), empty;
  const Kokkos::View<float> result("result");
  const auto gappy = Kokkos::subview(as, Kokkos::ALL, 1, Kokkos::ALL);
  const auto host = Kokkos::create_mirror(a);
  const auto offsets = random_segments(300000, 16, 1);
  using Loaded = Kokkos::View<float**>;
  constexpr Returns at_once = Returns::at_once, a_result = Returns::a_result,
                    a_new_view = Returns::a_new_view;

  std::vector<Call> calls;
  const auto add = [&](const std::string& label, Returns returns, std::function<void()> run) {
    calls.push_back({"viewkit::" + label, returns, std::move(run)});
  };
  add("gemm::scale", at_once,
      [=] { gemm(exec, 1, Loaded(a.data(), 16, 0), Loaded(b.data(), 0, 16), 3, c); });
  add("gemm::tuned", at_once, [=] { gemm(exec, 1, a, b, 0, c); });
  for (const GemmPath path :
       {GemmPath::reduce, GemmPath::tiled, GemmPath::tuned, GemmPath::split}) {
    if (!has_gemm_path<float>(path)) continue;
    add(std::string("gemm::") + name(path), at_once, [=] { gemm(exec, 1, a, b, 0, c, path); });
  }
  add("batched_gemm", at_once, [=] { batched_gemm(exec, 1, as, as, 0, cs); });

  for (const Summation how : {Summation::fast, Summation::reproducible}) {
    add("dot", a_result, [=] { dot(exec, x, x, how); });
    add("dot", at_once, [=] { dot(exec, x, x, result, how); });
    add("dot", at_once, [=] { dot(exec, empty, empty, result, how); });
    add("sum", a_result, [=] { sum(exec, gappy, how); });
    add("batched_dot", at_once, [=] { batched_dot(exec, a, a, out, how); });
    add("segmented_dot", at_once, [=] { segmented_dot(exec, x, x, offsets, out, how); });
  }
  add("check_offsets", a_result, [=] { check_offsets(exec, offsets, 300000); });
  add("minmax", a_result, [=] { minmax(exec, gappy); });

  add("fill", at_once, [=] { fill(exec, gappy, uniform(0.0, 1.0, 1)); });
  add("fill", a_result, [=] { measure(exec, [&] { fill(exec, out, constant(1)); }, {1, 1, 1}); });
  add("random_segments", a_new_view, [=] { random_segments(exec, 1000, 10, 1); });
  add("compare", a_result, [=] { static_cast<void>(compare(exec, as, cs)); });
  add("compare", a_result, [=] { require_close(exec, a, host); });

  add("copy", at_once, [=] { copy(exec, cs, as); });
  add("to_host", a_new_view, [=] { to_host(exec, gappy); });
  add("to_device", a_new_view, [=] { to_device(exec, host); });
  // Unmanaged, because Kokkos 3.4 reads a device View's label on the default stream.
  add("print", a_result, [=] { to_string(exec, Loaded(a.data(), 16, 3000)); });
  static const Scratch scratch;
  const std::string npy = scratch.path("instances.npy"), csv = scratch.path("instances.csv");
  add("save_npy", a_result, [=] { save_npy(exec, npy, gappy); });
  add("load_npy", a_new_view, [=] { load_npy<Loaded>(exec, npy); });
  add("save_csv", a_result, [=] { save_csv(exec, csv, gappy); });
  add("load_csv", a_new_view, [=] { load_csv<Loaded>(exec, csv); });
  add("write_csv", a_result, [=] {
    std::ostringstream text;
    write_csv(exec, text, gappy);
  });
  Kokkos::fence();
  return calls;
}

bool is_ours(const std::string& label) { return label.rfind("viewkit::", 0) == 0; }

/// What Kokkos allocates for an instance when a kernel first needs it. On OpenMP it has no name.
bool is_kokkos_scratch(const std::string& label) {
  return label.rfind("Kokkos::", 0) == 0 || (detail::runs_on_host<Exec> && label == "[unlabeled]");
}

TEST_CASE("profilers see labelled work on the caller's instance, and no other fence") {
  const Instance instance;
  const Exec& exec = instance.exec();
  const std::uint32_t own =
      trace_of([&] { Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(exec, 0, 1), Idle()); })
          .kernels.at(0)
          .instance;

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
    if (call.returns == Returns::at_once) CHECK(trace.allocations.empty());
    for (const auto& [label, where] : trace.kernels) {
      INFO("kernel " << label);
      CHECK(is_ours(label));
      CHECK(where == own);
    }
    // Kokkos fences every instance when it frees a View, as it does here with the new one.
    if (call.returns == Returns::a_new_view) continue;
    for (const auto& [label, where] : trace.fences) {
      INFO("fence " << label);
      CHECK(where == own);
    }
  }
}

TEST_CASE("a call that throws closes its region") {
  const Kokkos::View<float*> x("x", 2), y("y", 3);
  const Trace trace = trace_of([&] { CHECK_THROWS_AS(dot(x, y), Error); });
  CHECK(trace.has("viewkit::dot"));
  CHECK(trace.open_regions == 0);
}

#ifdef KOKKOS_ENABLE_CUDA

// The callbacks of Kokkos 3.4 report neither fences nor instances, and no version's see a raw CUDA
// launch. A blocked stream shows both.

TEST_CASE("a call finishes while the default instance is blocked") {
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
}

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
