// GemmPath::tiled: a team stages panels of A and B in scratch, and its threads multiply them into
// register tiles.
#pragma once

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/gemm/batch.hpp>
#include <viewkit/detail/gemm/register_tile.hpp>

namespace viewkit::detail {

/// A team computes a side x side block of C in register tiles, `depth` terms at a time. On the
/// host, one thread has all the tiles.
template <class Exec, class T>
struct TiledTuning {
  static constexpr bool host = runs_on_host<Exec>;
  static constexpr int side = !host && sizeof(T) <= 8 ? 128 : 64;
  /// On the host, both panels fit in 32 KiB.
  static constexpr int depth = host ? lesser(16, 128 / int{sizeof(T)}) : 8;
  static constexpr int threads = host ? 1 : 256;
  static constexpr int tile_height = host || sizeof(T) <= 4 ? 4 : 2;
  static constexpr int tile_width = host && sizeof(T) <= 4 ? 8 : tile_height;
};

template <class Exec, class Problem, class T = typename Problem::Accumulator>
struct TiledKernel : TiledTuning<Exec, T> {
  using Operand = typename Problem::Operand;
  using Tuning = TiledTuning<Exec, T>;
  using Tuning::depth, Tuning::side, Tuning::threads, Tuning::tile_height, Tuning::tile_width;
  using Tile = RegisterTile<T, tile_height, tile_width>;
  using Bounds = Kokkos::LaunchBounds<256, sizeof(T) <= 4 ? 2 : 1>;

  /// The threads form a square grid, which repeats across the block.
  static constexpr int grid = threads == 1 ? 1 : 16;
  static constexpr int tiles_down = side / (grid * tile_height);
  static constexpr int tiles_across = side / (grid * tile_width);

  /// `depth` columns of a block of A, or rows of a block of B. The padding spreads the writes of
  /// threads that read along k over the memory banks.
  struct alignas(16) Panel {
    T at[depth][side + 4];

    template <int count>
    KOKKOS_FORCEINLINE_FUNCTION RegisterTile<T, 1, count> read(int term, unsigned first) const {
      return RegisterTile<T, 1, count>::template load<Blocks::packed>(
          Matrix<const T>{at[term] + first, 1, count, 0, 1}, 0, 0, false);
    }
  };
  struct Scratch {
    Panel panels[2];
  };

  /// One thread's share of a panel on its way from memory to scratch.
  struct Share {
    static constexpr int size = side * depth / threads;
    T elements[size];

    /// Calls visit(element, row, term), such that neighbouring threads touch neighbouring memory.
    template <class Visit>
    KOKKOS_FORCEINLINE_FUNCTION void for_each(const Matrix<const Operand>& x, unsigned thread,
                                              const Visit& visit) {
      const bool along_k = x.column_stride < x.row_stride;
      VIEWKIT_UNROLL
      for (int e = 0; e < size; ++e) {
        const unsigned place = thread + e * threads;
        visit(elements[e], along_k ? place / depth : place % side,
              along_k ? place % depth : place / side);
      }
    }
    KOKKOS_FORCEINLINE_FUNCTION void read(const Matrix<const Operand>& x, unsigned thread, Index i,
                                          Index p) {
      for_each(x, thread, [&](T& element, unsigned row, unsigned term) {
        element =
            i + row < x.rows && p + term < x.columns ? convert<T>(x(i + row, p + term)) : T(0);
      });
    }
    KOKKOS_FORCEINLINE_FUNCTION void write(const Matrix<const Operand>& x, unsigned thread,
                                           bool conjugated, Panel& panel) {
      for_each(x, thread, [&](T& element, unsigned row, unsigned term) {
        panel.at[term][row] = conjugate_if(conjugated, element);
      });
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION static void add_term(Tile& tile, const Panel* panels, int term,
                                                   unsigned row, unsigned column) {
    const auto left = panels[0].template read<tile_height>(term, row);
    const auto right = panels[1].template read<tile_width>(term, column);
    tile.for_each(
        [&](int r, int c, T& entry) { add_product(entry, left.at[0][r], right.at[0][c]); });
  }

  GemmBatch<Operand, T, typename Problem::Result> batch;
  Index blocks;  ///< Of each C.

  KOKKOS_INLINE_FUNCTION void operator()(const Team<Exec>& team) const {
    Panel* const panels = scratch_of<Scratch>(team).panels;
    const Problem problem = batch[team.league_rank() / blocks];
    const Index across = divide_up(problem.n(), side);
    const Index i = team.league_rank() % blocks / across * side;
    const Index j = team.league_rank() % across * side;
    const bool is_at_edge = i + side > problem.m() || j + side > problem.n();
    const auto thread = static_cast<unsigned>(team.team_rank());
    const Matrix<const Operand> a = problem.a;
    const Matrix<const Operand> b = problem.b.transposed();

    Tile tiles[tiles_down][tiles_across];
    const auto for_each_tile = [&](const auto& visit) {
      VIEWKIT_UNROLL
      for (int y = 0; y < tiles_down; ++y) {
        VIEWKIT_UNROLL
        for (int x = 0; x < tiles_across; ++x) {
          visit(tiles[y][x], (y * grid + thread / grid) * tile_height,
                (x * grid + thread % grid) * tile_width);
        }
      }
    };

    Share next_a, next_b;
    next_a.read(a, thread, i, 0);
    next_b.read(b, thread, j, 0);
    for (Index p = 0; p < problem.k(); p += depth) {
      next_a.write(a, thread, problem.conjugate_a, panels[0]);
      next_b.write(b, thread, problem.conjugate_b, panels[1]);
      team.team_barrier();
      next_a.read(a, thread, i, p + depth);  // In flight during the arithmetic.
      next_b.read(b, thread, j, p + depth);
      if (Tuning::host && is_at_edge) {  // A lone thread can leave out the tiles beyond C.
        for_each_tile([&](Tile& tile, unsigned row, unsigned column) {
          if (i + row >= problem.m() || j + column >= problem.n()) return;
          for (int q = 0; q < depth; ++q) add_term(tile, panels, q, row, column);
        });
      } else {
        VIEWKIT_UNROLL
        for (int q = 0; q < depth; ++q) {
          for_each_tile([&](Tile& tile, unsigned row, unsigned column) {
            add_term(tile, panels, q, row, column);
          });
        }
      }
      team.team_barrier();
    }
    for_each_tile([&](Tile& tile, unsigned row, unsigned column) {
      tile.store(problem, i + row, j + column);
    });
  }
};

/// Fastest with a row-major C.
template <class Exec, class Batch>
void gemm_tiled(const Exec& exec, const Batch& batch) {
  using Kernel = TiledKernel<Exec, typename Batch::Problem>;
  const Index blocks =
      divide_up(batch.first.m(), Kernel::side) * divide_up(batch.first.n(), Kernel::side);
  launch_teams<typename Kernel::Bounds, typename Kernel::Scratch>(
      exec, "viewkit::gemm::tiled", {batch.count() * blocks, Kernel::threads},
      Kernel{{}, batch, blocks});
}

}  // namespace viewkit::detail
