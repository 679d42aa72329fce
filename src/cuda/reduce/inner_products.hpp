// What the Kokkos side calls for the inner products of many columns with many.
#pragma once

#include <cuda_runtime_api.h>

#include <viewkit/detail/core/strided.hpp>
#include <viewkit/detail/reduce/fast_sums.hpp>

namespace viewkit::detail::cuda {

/// A matrix as columns of reals. The two parts of a complex column are neighbours.
template <class Real>
struct RealColumns {
  const Real* data;
  int count;
  int parts;
  Index row_stride;     ///< In reals.
  Index column_stride;  ///< In reals, between whole columns.
};

/// The dots of all columns of x with all of y, each as `splits` partial sums over some of the rows.
template <class Real>
struct InnerProducts {
  using Partial = reduce::CompensatedSum<double>;

  RealColumns<Real> x, y;
  Index rows;

  int warp_blocks;         ///< The side of a warp's tile, in the 16 x 8 blocks of an mma.
  int down, across, deep;  ///< A block's warps along the columns of x, those of y, and the rows.
  int terms;               ///< The rows in one stage of shared memory.
  int splits;

  InnerProducts(const RealColumns<Real>& left, const RealColumns<Real>& right, Index row_count,
                int multiprocessors);

  VIEWKIT_INLINE int tile_rows() const { return 16 * warp_blocks * down; }
  VIEWKIT_INLINE int tile_columns() const { return 8 * warp_blocks * across; }
  Index tiles() const {
    return divide_up(x.count, tile_rows()) * divide_up(y.count, tile_columns());
  }

  Index partial_count() const { return Index{splits} * x.count * y.count; }
  VIEWKIT_INLINE Index place_of(int i, int j, int split) const {
    return (Index{split} * x.count + i) * y.count + j;
  }

  void launch(Partial* partials, cudaStream_t stream) const;
};

}  // namespace viewkit::detail::cuda
