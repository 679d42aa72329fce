// How the threads of a GPU share a reduction along axes. Needs no Kokkos.
//
// The terms of an output are runs of steps. A team takes a tile of outputs, and its threads are
// laid over outputs, runs and steps in the order of memory, so that a warp's loads are neighbours
// whichever of the three is contiguous. Where the tiles are too few, several teams take a part of
// each one's terms.
#pragma once

#include <viewkit/detail/reduce/axes_problem.hpp>
#include <viewkit/detail/reduce/tuning.hpp>

namespace viewkit::detail::reduce {

/// Some bits of a thread's rank in its team.
struct RankField {
  int shift = 0;
  int bits = 0;

  VIEWKIT_INLINE int count() const { return 1 << bits; }
  VIEWKIT_INLINE int of(int rank) const { return rank >> shift & (count() - 1); }
};

struct AxesPlan {
  /// A thread loads a batch of terms at once. Where an output has too few to fill it, the thread
  /// takes a group of `width` outputs, which lie `spread` apart.
  int width;
  Displacement spread;
  Axes groups;
  Index group_count;
  Index output_count;

  Axes runs;
  Index run_count;
  Axis steps;

  RankField group_lanes;
  RankField term_lanes;  ///< The next two together.
  RankField run_lanes;
  RankField step_lanes;

  Index tiles;
  int run_parts;
  int step_parts;

  VIEWKIT_INLINE int parts() const { return run_parts * step_parts; }
};

/// What a plan depends on besides the shapes.
struct AxesKernelTraits {
  int batch;            ///< The terms that a thread loads at once.
  int widest;           ///< The `width` that the kernel offers besides 1.
  bool has_cheap_join;  ///< As a fast sum has.
  Index resident_teams;
};

/// There is at least one output.
AxesPlan plan_axes(const Reduced& problem, const AxesKernelTraits& kernel,
                   const AxesTuning& tuning = {});

}  // namespace viewkit::detail::reduce
