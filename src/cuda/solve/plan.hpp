// Which kernel takes a batch of systems, and where a block keeps its problems in shared memory.
#pragma once

#include <optional>
#include <vector>

#include <viewkit/detail/solve/batch.hpp>

#include "cuda/solve/transfer.hpp"
#include "cuda/solve/tuning.hpp"

namespace viewkit::detail::cuda {

/// A row of a type's table.
struct SolveKernel {
  solve::Method method;
  int lanes;  ///< The threads of one problem. 0 stands for whole warps, one thread for each row.
  int side;   ///< Of the matrix that it holds in registers, or 0.
  const void* entry;
};

/// The matrices of one argument in shared memory. Strides are in elements, and columns adjoin.
struct Shelf {
  int offset = 0;  ///< In bytes.
  int rows = 0;
  int columns = 0;
  int pitch = 0;
  int step = 0;
  Transfer transfer;
};

/// A kernel's argument beside the batch.
struct Shelves {
  int problems;  ///< In a block.
  int group;     ///< The threads of each.
  Shelf a;
  Shelf b;  ///< As many right-hand sides as are solved for together.
  Shelf x;  ///< Is b, except for least squares.
  Shelf pivots;
  int notices;  ///< The offset of what a group's warps tell each other: see rows.cuh.
};

/// For one warp at one step.
template <class T>
inline constexpr int notice_bytes = row_panel * sizeof(T) + 16;

struct SolvePlan {
  const void* entry;
  Shelves shelves;
  int shared_bytes;
};

/// Nothing if a problem needs more than `shared_limit` bytes. The table lists smaller kernels
/// first.
template <class T>
std::optional<SolvePlan> plan_solve(const solve::Batch<T>& batch,
                                    const std::vector<SolveKernel>& table, int shared_limit,
                                    const SolveTuning& tuning);

}  // namespace viewkit::detail::cuda
