// How the staged kernel lays a box out in shared memory, and gets it there. The size of a box is
// chosen at run time, so one kernel fits every shape and layout with next to no padding.
#pragma once

#include <viewkit/detail/gemm/plan.hpp>

#include "cuda/gemm/box.hpp"
#include "cuda/gemm/kernel.hpp"

namespace viewkit::detail::cuda {

enum class Dimension { problems, rows, columns, terms };

/// One of the three nested loops in which a block's threads copy a box of one operand.
struct Sweep {
  Dimension dimension;
  int extent;     ///< Of the batch.
  int size;       ///< Of the box.
  Divisor below;  ///< How many consecutive threads have the same index in this loop.
  Divisor width;  ///< How many indices the threads cover in one iteration.

  // In bytes, in shared and in global memory: from one place to the next, and for a whole width.
  int pitch;
  int pitch_step;
  Index stride;
  Index stride_step;
};

/// Where an operand's box lies in shared memory, in bytes, and how it gets there.
struct OperandBox {
  int start;
  int problem_pitch;  ///< 0 if the problems share the operand.
  int row_pitch;      ///< A is held transposed, so a row is a term of A or B.
  int threads;        ///< Those that copy.
  NumberType type;    ///< Of the elements in global memory.
  Index next_terms;   ///< In global memory, from the box to the next one along k.
  Sweep sweeps[3];    ///< The innermost first.
};

struct Staging {
  BoxGrid grid;
  int shared_bytes;

  // The tiles of a box.
  Divisor tiles_down;
  Divisor tiles_across;
  int tile_threads;  ///< Threads that it would take to hold them all at once.

  OperandBox a;
  OperandBox b;
  OperandBox c;
  int stage_bytes;  ///< Where k takes several boxes, two copies of A and B lie this far apart.
  bool c_overlays;  ///< Whether C reuses the shared memory of A and B.
};

/// Of an element of A or B in shared memory.
inline int staged_bytes(const GemmRequest& request) {
  return has_narrow_types(request) ? request.sum_bytes : request.a.bytes;
}

/// The sides of `box` are multiples of the kernel's tile. If it has fewer terms than k, there must
/// be threads for all its tiles.
Staging stage(const GemmRequest& request, const Kernel& kernel, const Box& box, int threads);

}  // namespace viewkit::detail::cuda
