// Every call that does not block can be captured into a graph.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <thread>

#include "every_function.hpp"

#if KOKKOS_VERSION >= 40700
#include <Kokkos_Graph.hpp>
#endif

namespace viewkit::test {
namespace {

/// What a call queues on an instance. Only the executable copy of the graph is kept.
class Replay {
 public:
  Replay(const Exec& exec, const std::function<void()>& call,
         cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
    cudaGraph_t graph{};
    REQUIRE(cudaStreamBeginCapture(exec.cuda_stream(), mode) == cudaSuccess);
    CHECK_NOTHROW(call());
    REQUIRE(cudaStreamEndCapture(exec.cuda_stream(), &graph) == cudaSuccess);
    REQUIRE(cudaGraphInstantiateWithFlags(&executable_, graph, 0) == cudaSuccess);
    cudaGraphDestroy(graph);
  }
  ~Replay() { cudaGraphExecDestroy(executable_); }

  void on(const Exec& exec) const {
    REQUIRE(cudaGraphLaunch(executable_, exec.cuda_stream()) == cudaSuccess);
  }

 private:
  cudaGraphExec_t executable_{};
};

/// Calls that all take workspace, and add to their results.
struct Step {
  static constexpr int k = 40000;

  Kokkos::View<float**> a{"a", 24, k}, c{"c", 24, 24};
  Kokkos::View<float*> rows{"rows", 24};
  Kokkos::View<float> total{"total"};

  void run(const Exec& exec) const {
    for (const GemmPath path : {GemmPath::automatic, GemmPath::reduce, GemmPath::split}) {
      gemm(exec, 1, a, transposed(a), 1, c, has_gemm_path<float>(path) ? path : GemmPath::tiled);
    }
    batched_dot(exec, a, a, rows);
    const Kokkos::View<float*> flat(a.data(), a.size());
    dot(exec, flat, flat, total);
  }
  void check(const Exec& exec, int value, int runs) const {
    CHECK(compare(exec, c, 3 * runs * k * value * value).ok());
    CHECK(compare(exec, rows, k * value * value).ok());
    CHECK(compare(exec, total, 24 * k * value * value).ok());
  }
};

TEST_CASE("every call that does not block can be captured, cold or warm") {
  const Instance instance;
  for (const Call& call : every_function(instance.exec())) {
    if (call.returns != Returns::at_once) continue;
    CAPTURE(call.label);
    for (int round = 0; round < 2; ++round) {
      Replay(instance.exec(), call.run).on(instance.exec());
      call.run();
    }
    CHECK(cudaStreamSynchronize(instance.exec().cuda_stream()) == cudaSuccess);
  }
}

TEST_CASE("a product by residues can be captured, and checks its input anew in each replay") {
  if (!has_gemm_path<double>(GemmPath::split)) SKIP("emulation needs compute capability 8.0");
  const Instance instance;
  const Exec& exec = instance.exec();
  const Kokkos::View<double**> a("a", 300, 300), c("c", 300, 300);
  Kokkos::fence();
  const Replay replay(exec, [&] { gemm(exec, 1, a, a, 0, c, GemmPath::split); });
  for (const double value : {2.0, double{INFINITY}, 3.0}) {
    fill(exec, a, constant(value));
    replay.on(exec);
    CHECK(compare(exec, c, 300 * value * value).ok());
  }
}

TEST_CASE("the cooperative kernel for long lines can be captured") {
  const Instance instance;
  const Exec& exec = instance.exec();
  const Kokkos::View<double*> beside("beside", 50'000), diagonal("diagonal", 50'000),
      b("b", 50'000);
  const Kokkos::View<int> status("status");
  fill(beside, -1);
  fill(diagonal, 1.5);
  Kokkos::fence();
  const Replay replay(exec, [&] {
    fill(exec, b, 1);
    tridiagonal_solve(exec, beside, diagonal, beside, b, along(0), status, Ends::periodic);
  });
  replay.on(exec);
  replay.on(exec);
  exec.fence();
  CHECK(compare(b, -2.0, Tolerance::relative(1e-8)).ok());
}

TEST_CASE("warm calls can be captured on a stream that blocks") {
  cudaStream_t stream{};
  REQUIRE(cudaStreamCreate(&stream) == cudaSuccess);
  {
    const Exec exec(stream);
    const Step step{};
    fill(exec, step.a, constant(1));
    step.run(exec);
    const Replay replay(exec, [&] { step.run(exec); });
    replay.on(exec);
    step.check(exec, 1, 2);
  }
  CHECK(cudaStreamDestroy(stream) == cudaSuccess);
}

TEST_CASE("a graph keeps its workspace, on any stream and beside other calls") {
  constexpr int runs = 20;
  const Instance first, second;
  const Step replayed{}, launched{};
  fill(replayed.a, constant(1));
  fill(launched.a, constant(2));
  Kokkos::fence();

  const Replay replay(first.exec(), [&] {
    replayed.run(first.exec());
    launched.run(second.exec());  // Not captured.
  });
  for (int run = 0; run < runs; ++run) {
    replay.on(second.exec());
    if (run == 0) second.exec().fence();
    launched.run(first.exec());
  }
  Kokkos::fence();
  replayed.check(second.exec(), 1, runs);
  launched.check(first.exec(), 2, runs + 1);
}

#if CUDART_VERSION >= 13000
TEST_CASE("parallel branches that one stream has captured share no workspace") {
  const bool is_resumed = GENERATE(false, true);
  const Instance instance;
  const Exec& exec = instance.exec();
  const cudaStream_t stream = exec.cuda_stream();
  const Step steps[2];
  for (int i = 0; i < 2; ++i) fill(steps[i].a, constant(i + 1));
  Kokkos::fence();

  cudaGraph_t graph{};
  REQUIRE(cudaGraphCreate(&graph, 0) == cudaSuccess);
  const auto begin = [&] {
    REQUIRE(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0,
                                          cudaStreamCaptureModeRelaxed) == cudaSuccess);
  };
  const auto next_workspace = [&] { return detail::Workspace(exec, 1).data<void>(); };
  begin();
  steps[0].run(exec);
  const void* const first = next_workspace();
  for (int i = 0; i < 3; ++i) Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(exec, 0, 1), Idle());
  CHECK(next_workspace() == first);  // Calls in sequence do share it.
  if (is_resumed) {
    REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
    begin();
  } else {
    REQUIRE(cudaStreamUpdateCaptureDependencies(stream, nullptr, nullptr, 0,
                                                cudaStreamSetCaptureDependencies) == cudaSuccess);
  }
  steps[1].run(exec);
  CHECK(next_workspace() != first);
  REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaSuccess);

  cudaGraphExec_t executable{};
  REQUIRE(cudaGraphInstantiateWithFlags(&executable, graph, 0) == cudaSuccess);
  constexpr int runs = 20;
  for (int run = 0; run < runs; ++run) REQUIRE(cudaGraphLaunch(executable, stream) == cudaSuccess);
  for (int i = 0; i < 2; ++i) steps[i].check(exec, i + 1, runs);
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}
#endif

TEST_CASE("the workspace of a graph that is gone is used again") {
  const Instance instance;
  const Step step{};
  Kokkos::fence();
  const auto address_in_new_graph = [&] {
    const void* address = nullptr;
    const auto borrow = [&] {
      step.run(instance.exec());
      address = detail::Workspace(instance.exec(), 500 << 20).data<void>();
    };
    // Only a public call relaxes the mode by itself.
    Replay(instance.exec(), borrow, cudaStreamCaptureModeRelaxed).on(instance.exec());
    instance.exec().fence();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));  // The driver lets go later.
    return address;
  };
  const void* const first = address_in_new_graph();
  CHECK(address_in_new_graph() == first);
}

TEST_CASE("calls can be a node of a Kokkos::Graph") {
#if KOKKOS_VERSION >= 40700
  const Instance instance;
  const Exec& exec = instance.exec();
  const Step step{};
  fill(step.a, constant(1));
  Kokkos::fence();
  const auto graph = Kokkos::Experimental::create_graph(exec, [&](const auto& root) {
    root.cuda_capture(exec, [&](const Exec& captured) { step.run(captured); });
  });
  for (int run = 0; run < 3; ++run) graph.submit(exec);
  step.check(exec, 1, 3);
#else
  SKIP("a node of a Kokkos::Graph, which needs Kokkos 4.7");
#endif
}

}  // namespace
}  // namespace viewkit::test
