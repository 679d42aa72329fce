// Interleaved problems with many entries. Each entry lies in a page of its own, and memory is slow
// unless it gives several cache lines of a page at once. So this is a product in cache blocks whose
// numbers are runs: the same entry of some neighbouring problems.
#pragma once

#include <viewkit/detail/gemm/cpu_plan.hpp>

#include "cpu/gemm/interleaved.hpp"

namespace viewkit::detail::cpu {

template <class Simd, int side>
class InterleavedBlocks {
  using Real = typename Simd::Real;
  using Pack = typename Simd::Pack;
  using Tile = LaneTile<Simd, side>;
  using Operand = Matrix<const Real>;
  static constexpr Index lanes = Simd::lanes;
  static constexpr Index most_run = 4 * cache_line / sizeof(Real);

 public:
  InterleavedBlocks(const GemmProblem<Real>& first, Index count, char* workspace)
      : first_(first),
        count_(count),
        run_(part_in_units(count, most_run, lanes)),
        packs_(lesser(first.m(), first.n()) > side),
        block_(choose_block()),
        a_(reinterpret_cast<Pack*>(workspace)),
        b_(a_ + block_.m * block_.k * run_ / lanes),
        sums_(b_ + block_.n * block_.k * run_ / lanes) {}

  void multiply() const {
    for (Step step{}; step.problem < count_; step = after(step)) {
      if (packs_) {
        pack(new_a(step), length_at(step), a_);
        pack(new_b(step), length_at(step), b_);
      }
      multiply_block(step);
    }
  }

 private:
  /// Where a block begins.
  struct Step {
    Index problem, i, j, p;
  };

  /// Asks for the runs of two matrices, a few at a time.
  struct Prefetcher {
    Operand x, then;
    Index bytes, column = 0;

    Index runs() const { return x.rows * x.columns + then.rows * then.columns; }

    VIEWKIT_INLINE void ask(Index count) {
      for (; count > 0; --count) {
        if (x.rows == 0) x = std::exchange(then, {});
        if (x.rows == 0) return;
        const Real* const run = &x(0, column);
        for (Index byte = 0; byte < bytes; byte += cache_line) prefetch_to_level_2(run, byte);
        prefetch_to_level_2(run, bytes - 1);
        if (++column < x.columns) continue;
        column = 0;
        x = x.block(1, 0, x.rows - 1, x.columns);
      }
    }
  };

  static Index part_in_units(Index size, Index most, Index unit) {
    return round_up(equal_part(size, most / unit * unit), unit);
  }

  /// Shallow, so that much of C fits. Operands that stay in place must keep to few pages.
  Extents choose_block() const {
    constexpr Index runs = interleaved_workspace_bytes / (most_run * sizeof(Real));
    const Index m = first_.m(), n = first_.n(), k = first_.k(), depth = packs_ ? 14 : 6;
    const Index terms = k <= 2 * depth ? k : equal_part(k, depth);
    // Where k has several blocks, the sums wait in the workspace too.
    const auto longest_beside = [&](Index other) {
      return (runs - other * terms) / (terms + (terms < k ? other : 0));
    };
    Index square = side;
    while (square < lesser(m, n) && longest_beside(square + side) >= square + side) square += side;
    const Index shorter = part_in_units(lesser(m, n), square, side);
    const Index longer = part_in_units(greater(m, n), longest_beside(shorter), side);
    return {m > n ? longer : shorter, m > n ? shorter : longer, terms};
  }

  Step after(Step step) const {
    step.p += block_.k;
    if (step.p >= first_.k()) step.p = 0, step.j += block_.n;
    if (step.j >= first_.n()) step.j = 0, step.i += block_.m;
    if (step.i >= first_.m()) step.i = 0, step.problem += run_;
    return step;
  }

  Index length_at(const Step& step) const { return lesser(run_, count_ - step.problem); }

  GemmProblem<Real> block_at(const Step& step) const {
    GemmProblem<Real> block = first_.displaced({step.problem, step.problem, step.problem})
                                  .part(step.i, step.j, step.p, block_.m, block_.n, block_.k);
    block.beta = first_.beta;  // Only the last block along k updates C.
    return block;
  }

  // A step's blocks of A and of B^T, unless the step before had the same.
  Operand new_a(const Step& step) const {
    const bool is_new = step.j == 0 || block_.k < first_.k();
    return is_new && step.problem < count_ ? block_at(step).a : Operand{};
  }
  Operand new_b(const Step& step) const {
    const bool is_new = step.i == 0 || block_.k < first_.k() || block_.n < first_.n();
    return is_new && step.problem < count_ ? block_at(step).b.transposed() : Operand{};
  }

  /// By panels of `side` rows, then vectors of a run, then terms. Past the edge, the last row
  /// stands in.
  [[gnu::noinline]] static void pack(const Operand x, Index length, Pack* to) {
    const Index vectors = divide_up(length, lanes), apart = x.columns * side;
    const auto last = static_cast<int>(length - (vectors - 1) * lanes);
    for (Index top = 0; top < x.rows; top += side, to += vectors * apart) {
      for (Index p = 0; p < x.columns; ++p) {
        for (Index e = 0; e < side; ++e) {
          const Real* from = &x(lesser(top + e, x.rows - 1), p);
          Pack* own = to + p * side + e;
          for (Index v = 1; v < vectors; ++v, from += lanes, own += apart) *own = Simd::load(from);
          *own = Simd::load(from, last);
        }
      }
    }
  }

  /// Meanwhile it asks for the operands of the next step.
  [[gnu::noinline]] void multiply_block(const Step& step) const {
    const GemmProblem<Real> block = block_at(step);
    const Index length = length_at(step), vectors = divide_up(length, lanes), k = block.k();
    const bool begins = step.p == 0, ends = step.p + k == first_.k();
    const Step next = after(step);
    Prefetcher prefetcher{new_a(next), new_b(next), length_at(next) * Index{sizeof(Real)}};
    const Index tiles = divide_up(block.m(), side) * divide_up(block.n(), side) * vectors;
    const Index share = divide_up(prefetcher.runs(), tiles);

    Index kept = 0;
    for (Index i = 0; i < block.m(); i += side) {
      for (Index j = 0; j < block.n(); j += side) {
        const Pack *a = a_ + i * vectors * k, *b = b_ + j * vectors * k;
        const Index to_next_tile = j + side < block.n()
                                       ? side * block.c.column_stride
                                       : side * block.c.row_stride - j * block.c.column_stride;
        for (Index problem = 0; problem < length; problem += lanes, kept += side * side) {
          const auto own = static_cast<int>(lesser(lanes, length - problem));
          prefetcher.ask(share);
          Tile tile;
          VIEWKIT_IN_REGISTERS
          for (int e = 0; e < side * side; ++e)
            tile.sums[e] = begins ? Simd::broadcast(0) : sums_[kept + e];
          if (packs_) {
            for (Index p = 0; p < k; ++p, a += side, b += side) {
              tile.add_term([&](int e) VIEWKIT_INLINED { return a[e]; },
                            [&](int e) VIEWKIT_INLINED { return b[e]; });
            }
          } else {
            tile.add_terms(block, i, j, 0, k, [&](const Real* entry) VIEWKIT_INLINED {
              return Simd::load(entry + problem, own);
            });
          }
          if (!ends) {
            VIEWKIT_IN_REGISTERS
            for (int e = 0; e < side * side; ++e) sums_[kept + e] = tile.sums[e];
            continue;
          }
          Tile totals;
          totals.add(tile);
          totals.finish(block, i, j, problem, own,
                        to_next_tile * Index{sizeof(Real)} + cache_line - 1);
        }
      }
    }
  }

  GemmProblem<Real> first_;
  Index count_;
  Index run_;   ///< Problems.
  bool packs_;  ///< A thin problem reads its larger operand only once, and so in place.
  Extents block_;
  Pack *a_, *b_, *sums_;
};

template <class Simd, class Real = typename Simd::Real>
void multiply_interleaved_blocks(const GemmProblem<Real>& first, Index count, char* workspace) {
  with_lane_tile<Simd>(first, [&](auto side) {
    InterleavedBlocks<Simd, decltype(side)::value>(first, count, workspace).multiply();
  });
}

}  // namespace viewkit::detail::cpu
