#include "backend/capture.hpp"

#include <unordered_set>

#include "backend/runtime.hpp"

#ifdef VIEWKIT_HAS_GPU

namespace viewkit::detail {
namespace {

using Node = VIEWKIT_GPU(GraphNode_t);

// From CUDA 12.3 on, edges carry data, and a query that would lose it fails. Programmatic dependent
// launches make such edges.
#if defined(KOKKOS_ENABLE_CUDA) && CUDART_VERSION >= 12030

#if CUDART_VERSION >= 13000
constexpr auto get_capture_info = cudaStreamGetCaptureInfo;
constexpr auto get_dependencies = cudaGraphNodeGetDependencies;
#else
constexpr auto get_capture_info = cudaStreamGetCaptureInfo_v3;
constexpr auto get_dependencies = cudaGraphNodeGetDependencies_v2;
#endif

auto query_capture(const Stream& stream, const Node** nodes, std::size_t* count) {
  cudaStreamCaptureStatus status{};
  const cudaGraphEdgeData* edges = nullptr;
  return get_capture_info(native(stream), &status, nullptr, nullptr, nodes, &edges, count);
}

auto query_dependencies(Node node, Node* nodes, std::size_t* count) {
  std::vector<cudaGraphEdgeData> edges(*count);
  return get_dependencies(node, nodes, nodes ? edges.data() : nullptr, count);
}

#else

auto query_capture(const Stream& stream, const Node** nodes, std::size_t* count) {
  VIEWKIT_GPU(StreamCaptureStatus) status{};
  return VIEWKIT_GPU(StreamGetCaptureInfo_v2)(native(stream), &status, nullptr, nullptr, nodes,
                                              count);
}

constexpr auto query_dependencies = VIEWKIT_GPU(GraphNodeGetDependencies);

#endif

std::vector<Node> dependencies_of(Node node) {
  std::size_t count = 0;
  check_gpu("viewkit::workspace", query_dependencies(node, nullptr, &count));
  std::vector<Node> nodes(count);
  if (count > 0) check_gpu("viewkit::workspace", query_dependencies(node, nodes.data(), &count));
  return nodes;
}

}  // namespace

std::vector<void*> last_captured_nodes(const Stream& stream) {
  const Node* nodes = nullptr;
  std::size_t count = 0;
  check_gpu("viewkit::workspace", query_capture(stream, &nodes, &count));
  return {nodes, nodes + count};
}

bool comes_after(const Stream& stream, const std::vector<void*>& nodes) {
  // Breadth first, since in a plain sequence of calls the nodes are close by.
  std::unordered_set<void*> missing(nodes.begin(), nodes.end()), seen;
  std::vector<void*> reached = last_captured_nodes(stream);
  for (std::size_t next = 0; next < reached.size() && !missing.empty(); ++next) {
    missing.erase(reached[next]);
    for (const Node earlier : dependencies_of(static_cast<Node>(reached[next]))) {
      if (seen.insert(earlier).second) reached.push_back(earlier);
    }
  }
  return missing.empty();
}

}  // namespace viewkit::detail

#endif
