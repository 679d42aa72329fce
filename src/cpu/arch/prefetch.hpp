// Hardware prefetchers stop at the end of each page, and lose track of runs that are read in turns.
#pragma once

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail::cpu {
namespace {

inline constexpr Index prefetch_bytes = 1024;

/// Asks for what lies `bytes` past an element. That need not exist.
VIEWKIT_INLINE void prefetch(const void* element, Index bytes = prefetch_bytes) {
  __builtin_prefetch(static_cast<const char*>(element) + bytes);
}

/// The same for more streams than the level 1 cache could hold.
VIEWKIT_INLINE void prefetch_to_level_2(const void* element, Index bytes) {
  __builtin_prefetch(static_cast<const char*>(element) + bytes, 0, 2);
}

/// How far to prefetch in `runs` runs of `length` that lie `stride` apart and are read in turns:
/// further along each if they are long, and else in the runs that come later.
template <class Real>
Index prefetch_distance(Index runs, Index length, Index stride) {
  constexpr Index size = sizeof(Real);
  if (length * size >= 4 * prefetch_bytes || stride == 0) return prefetch_bytes;
  return round_up(prefetch_bytes, runs * stride * size);
}

}  // namespace
}  // namespace viewkit::detail::cpu
