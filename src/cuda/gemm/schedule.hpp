// Which block of the grid computes which tile of C, over which part of k.
#pragma once

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail::cuda {

struct TilePosition {
  int down;
  int across;
};

/// Numbers tiles column by column within bands of rows, so that the blocks that run at the same
/// time cover a patch of C and share their operands in L2.
struct TileGrid {
  int down;
  int across;

  VIEWKIT_INLINE int count() const { return down * across; }
  VIEWKIT_INLINE TilePosition position(int tile) const {
    constexpr int band_height = 16;
    const int top = tile / across / band_height * band_height;
    const int height = lesser(band_height, down - top);
    const int within = tile - top * across;
    return {top + within % height, within / height};
  }
};

/// The first `whole_tiles` tiles get a block each. The rest, too few to fill the GPU, are cut into
/// slices of k, whose sums a second kernel adds in a fixed order.
struct Schedule {
  TileGrid grid;
  int whole_tiles;
  int slices;
  Index slice_length;

  VIEWKIT_INLINE int sliced_tiles() const { return grid.count() - whole_tiles; }
  VIEWKIT_INLINE int blocks() const { return whole_tiles + sliced_tiles() * slices; }
};

}  // namespace viewkit::detail::cuda
