// Where a stream that is being captured stands in its graph.
#pragma once

#include <vector>

#include <viewkit/detail/backend/gpu.hpp>

namespace viewkit::detail {

/// The nodes on which the next one that the stream captures will depend.
std::vector<void*> last_captured_nodes(const Stream& stream);

/// Whether that next node will depend on each of `nodes`, directly or not.
bool comes_after(const Stream& stream, const std::vector<void*>& nodes);

}  // namespace viewkit::detail
