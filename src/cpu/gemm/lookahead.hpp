// What microkernels ask for ahead of its use, where the hardware would not guess it in time.
#pragma once

#include "cpu/gemm/kernels.hpp"

namespace viewkit::detail::cpu {

/// Problems, or tiles, with the same shape.
struct Run {
  Axis axis;
  Lookahead ahead = {};       ///< For the first tile of the first member.
  bool is_shared_out = true;  ///< Whether each tile goes on from where the one before has stopped.
  /// Where terms are too few to ask for C a line at a time, each tile first asks for so many bytes
  /// for each of its terms.
  Index c_burst = 0;
};

/// Whether a run is too long for the caches to hold.
template <class T>
VIEWKIT_INLINE bool streams(const Axis& run) {
  return run.extent * (run.step.x + run.step.y + run.step.out) * Index{sizeof(T)} > 512 << 10;
}

/// A run whose members ask for later ones, evenly over the `terms` of all their tiles.
template <class T>
Run looking_along(const Axis& axis, const void* a, const void* b, const T* c, Index terms) {
  constexpr Index least_distance = 1024;  // In bytes.
  const void* const starts[] = {a, b, c};
  const Index steps[] = {axis.step.x, axis.step.y, axis.step.out};
  const float share = 1 / static_cast<float>(terms);
  Run run{axis};
  for (int s = 0; s < 3; ++s) {
    const Index bytes = steps[s] * Index{sizeof(T)};
    run.ahead.first[s] = reinterpret_cast<std::uintptr_t>(starts[s]) +
                         (bytes == 0 ? 0 : greater(bytes, least_distance));
    run.ahead.pace[s] = static_cast<Index>(lesser<float>(bytes * share + 1, 4 * cache_line));
  }
  if (run.ahead.pace[2] > 2 * cache_line) {
    run.c_burst = static_cast<Index>(steps[2] * Index{sizeof(T)} * share) + 1;
    for (Index& pace : run.ahead.pace) pace = 0;
  }
  return run;
}

/// A run of tiles down a column-major A, each of which asks for lines further down its columns.
template <class T>
Run looking_down(const Axis& axis, const Matrix<const T>& a, const void* c) {
  const std::uintptr_t line = reinterpret_cast<std::uintptr_t>(a.data) + 2 * cache_line;
  const auto entry = reinterpret_cast<std::uintptr_t>(c);
  return {axis, {{line, entry, entry}, {a.column_stride * Index{sizeof(T)}, 0, 1}}};
}

/// For so many tiles that share two blocks of contiguous rows, and ask for the rows after them. Y
/// has two of the three streams, half a step apart.
template <class T>
Lookahead looking_past(const Matrix<const T>& x, const Matrix<const T>& y, Index tiles) {
  Lookahead ahead{};
  for (int s = 0; s < 3; ++s) {
    const Matrix<const T>& block = s == 0 ? x : y;
    const Index bytes = block.row_stride * Index{sizeof(T)};
    ahead.pace[s] = divide_up(bytes, tiles);
    ahead.first[s] = reinterpret_cast<std::uintptr_t>(block.data) + block.rows * bytes;
  }
  ahead.first[2] += ahead.pace[2] / 2;
  return ahead;
}

/// One block, whose tiles each ask for three lines of every row of B from `next` on.
template <class Real>
Run looking_across(const Real* next, Index row_stride) {
  const std::uintptr_t line = reinterpret_cast<std::uintptr_t>(next) + cache_line - 1;
  const Index pace = row_stride * Index{sizeof(Real)};
  return {{}, {{line, line + cache_line, line + 2 * cache_line}, {pace, pace, pace}}, false};
}

}  // namespace viewkit::detail::cpu
