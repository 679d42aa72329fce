// How the interleaved kernel's threads and shared memory are laid out.
#pragma once

#include "cuda/gemm/box.hpp"

namespace viewkit::detail::cuda {

struct Interleaving {
  static constexpr int line_bytes = 128;  ///< One entry of all the problems in a box.
  static constexpr int depth = 4;
  static constexpr int stages = 3;

  BoxGrid grid;
  Divisor tiles_across;

  VIEWKIT_INLINE int stage_bytes() const {
    return (grid.box.rows + grid.box.columns) * depth * line_bytes;
  }
};

}  // namespace viewkit::detail::cuda
