// Twenty small calls replayed from a CUDA graph, against the same calls launched one by one.
#include <viewkit/dot.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/gemm.hpp>

#include "harness.hpp"

#ifdef KOKKOS_ENABLE_CUDA

namespace viewkit::bench {
namespace {

void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) throw Error(std::string("CUDA: ") + cudaGetErrorString(status));
}

void race_replay(Bench& bench, const Kokkos::Cuda& exec, int side) {
  constexpr int pairs = 10;
  const Case subject{"gpu/graph/float", "10 gemm and 10 dot of side " + std::to_string(side),
                     Unit::flops, pairs * 2.0 * side * side * (side + 1)};
  if (!bench.wants(subject)) return;

  const Kokkos::View<float**> a("a", side, side), c("c", side, side);
  const Kokkos::View<float*> entries(c.data(), c.size());
  const Kokkos::View<float> squares("squares");
  fill(a, uniform(-1, 1, 1));
  Kokkos::fence();
  const auto launch = [&] {
    for (int pair = 0; pair < pairs; ++pair) {
      gemm(exec, 1, a, a, 0, c);
      dot(exec, entries, entries, squares);
    }
  };

  launch();  // A blocking stream needs the warm-up: see docs/rules.md.
  cudaGraph_t graph{};
  cudaGraphExec_t executable{};
  check_cuda(cudaStreamBeginCapture(exec.cuda_stream(), cudaStreamCaptureModeGlobal));
  launch();
  check_cuda(cudaStreamEndCapture(exec.cuda_stream(), &graph));
  check_cuda(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  const auto replay = [&] { check_cuda(cudaGraphLaunch(executable, exec.cuda_stream())); };
  bench.race(exec, subject, {{"viewkit", replay}, {"launched", launch}});
  check_cuda(cudaGraphExecDestroy(executable));
  check_cuda(cudaGraphDestroy(graph));
}

const Suite suite("graphs", [](Bench& bench) {
  cudaStream_t stream{};  // The default one cannot be captured.
  check_cuda(cudaStreamCreate(&stream));
  for (const int side : {32, 128}) race_replay(bench, Kokkos::Cuda(stream), side);
  check_cuda(cudaStreamDestroy(stream));
});

}  // namespace
}  // namespace viewkit::bench

#endif
