#include "cuda/gemm/plan.hpp"

#include <climits>
#include <cmath>

#include <viewkit/detail/gemm/tuning.hpp>

namespace viewkit::detail::cuda {
namespace {

constexpr std::size_t most_workspace_bytes = std::size_t{128} << 20;

/// The length of the fewest equal parts that keep to `limit`.
int equal_part(Index size, Index limit) {
  return static_cast<int>(divide_up(size, divide_up(size, greater<Index>(limit, 1))));
}

struct Patch {
  int down;
  int across;
};

/// At most `tiles` tiles of one C, as near to a square as its sides allow.
Patch patch_of(const BatchLayout& batch, const Kernel& kernel, int tiles) {
  const Index down = divide_up(batch.m, kernel.rows), across = divide_up(batch.n, kernel.columns);
  const Index square = std::lround(std::sqrt(1.0 * tiles * kernel.rows / kernel.columns));
  const int width = equal_part(across, lesser<Index>(tiles, greater(square, tiles / down)));
  const int height = equal_part(down, tiles / width);
  return {height, equal_part(across, tiles / height)};
}

/// Slices the last `rest` tiles into so many blocks for each multiprocessor.
template <class Offer>
void offer_any_slices(const BatchLayout& batch, const Kernel& kernel, int rest, int multiprocessors,
                      int resident, const Offer& offer) {
  int fewest = 2;
  for (const int share : {0, 1, 2, resident, 2 * resident, 3 * resident, 4 * resident}) {
    const int blocks = share == 0 ? multiprocessors / 2 : share * multiprocessors;
    const Index length = round_up(divide_up(batch.k, greater(1, blocks / rest)), kernel.depth);
    const auto slices = static_cast<int>(divide_up(batch.k, length));
    if (slices < fewest) continue;
    offer(rest, length, divide_up(slices, lesser<Index>(divide_up(slices, 8), 64)));
    fewest = slices + 1;
  }
}

template <class Offer>
void offer_tiled(const BatchLayout& batch, const Kernel& kernel, const Capacity& gpu,
                 const Offer& offer) {
  const Index down = divide_up(batch.m, kernel.rows), across = divide_up(batch.n, kernel.columns);
  const Index problems = batch.problems * batch.lines;
  if (down * across * problems > INT_MAX) return;
  const TileGrid grid{static_cast<int>(down), static_cast<int>(across), static_cast<int>(problems)};

  const Index chain = batch.chain_terms, group = chain * group_chains;
  const auto shared_bytes = [&](Index terms) {
    return chain > 0 && terms > chain ? kernel.bytes_with_totals : kernel.shared_bytes;
  };
  const auto offer_sliced = [&](int tiles, Index length, Index together) {
    const Index slices = divide_up(batch.k, length), whole = grid.count() - tiles;
    const Index longest = whole > 0 ? batch.k : length;
    if (chain > 0 && longest > group) return;
    offer({&kernel, whole + tiles * slices, kernel.most_threads, shared_bytes(longest),
           static_cast<std::size_t>(batch.element_bytes * kernel.rows * kernel.columns * tiles *
                                    slices),
           Schedule{grid, static_cast<int>(whole), static_cast<int>(slices), length,
                    static_cast<int>(lesser(together, slices))}});
  };
  offer_sliced(0, batch.k, 1);

  // Or slice the tiles of the last, partial wave.
  const int resident = gpu.resident(kernel.most_threads, shared_bytes(batch.k));
  const int rest = resident == 0 ? 0 : grid.count() % (gpu.multiprocessors * resident);
  if (chain == 0) {
    if (rest > 0)
      offer_any_slices(batch, kernel, rest, gpu.multiprocessors, resident, offer_sliced);
  } else if (batch.k > chain) {
    offer_sliced(grid.count(), chain, group_chains);
    if (rest > 0 && rest < grid.count()) offer_sliced(rest, chain, group_chains);
    if (batch.k > group) offer_sliced(grid.count(), group, 1);
  }
}

/// Boxes of a multiple of `together` problems, with `passes` tiles for each thread.
template <class Offer>
void offer_boxes(const BatchLayout& batch, const Kernel& kernel, int together, int threads,
                 int passes, const Offer& offer) {
  const int tiles = threads * passes / kernel.tile_threads / together;
  if (tiles == 0) return;
  const auto [down, across] = patch_of(batch, kernel, tiles);
  Box box{together * equal_part(divide_up(batch.problems, together), tiles / (down * across)),
          down * kernel.rows, across * kernel.columns, 0};
  if (box.problems * down * across * kernel.tile_threads <= threads * passes / 2 && passes > 1)
    return;

  const Index term_bytes =
      batch.operand_bytes * ((batch.a[0] == 0 ? 1 : box.problems) * box.rows +
                             (batch.b[0] == 0 ? 1 : box.problems) * box.columns);
  for (const Index stage_bytes : {8 << 10, 20 << 10, 48 << 10}) {
    const int terms = equal_part(batch.k, stage_bytes / term_bytes);
    const bool is_whole = terms == batch.k;
    if (terms == box.terms || (!is_whole && (passes > 1 || terms < 4))) continue;
    box.terms = terms;
    const Staging staging = stage(batch, kernel, box, threads);
    offer({&kernel, staging.grid.boxes_in_line() * batch.lines, threads, staging.shared_bytes, 0,
           staging});
  }
}

template <class Offer>
void offer_staged(const BatchLayout& batch, const Kernel& kernel, const Offer& offer) {
  for (int threads = 64; threads <= kernel.most_threads; threads *= 2) {
    for (const int passes : {1, 2, 4}) {
      if (!batch.is_interleaved) offer_boxes(batch, kernel, 1, threads, passes, offer);
      for (Index bytes = 32; batch.is_interleaved && bytes <= 128; bytes *= 2)
        offer_boxes(batch, kernel, bytes / batch.element_bytes, threads, passes, offer);
    }
  }
}

template <class Offer>
void offer_interleaved(const BatchLayout& batch, const Kernel& kernel, const Offer& offer) {
  using Plan = Interleaving;
  const auto lanes = static_cast<int>(Plan::line_bytes / batch.element_bytes);
  const Index stages = lesser<Index>(Plan::stages, divide_up(batch.k, Plan::depth));
  for (int threads = 64; threads <= kernel.most_threads; threads *= 2) {
    const auto [down, across] = patch_of(batch, kernel, threads / lanes);
    const Plan plan{{batch, {lanes, down * kernel.rows, across * kernel.columns, Plan::depth}},
                    Divisor(across)};
    // Threads without a tile still help to copy.
    offer({&kernel, plan.grid.boxes_in_line() * batch.lines, threads,
           static_cast<int>(stages * plan.stage_bytes()), 0, plan});
    if (const auto used = static_cast<int>(round_up(down * across * lanes, 32));
        used < threads && used > threads / 2)
      offer({&kernel, plan.grid.boxes_in_line() * batch.lines, used,
             static_cast<int>(stages * plan.stage_bytes()), 0, plan});
  }
}

}  // namespace

void for_each_plan(const BatchLayout& batch, const Kernel& kernel, const Capacity& gpu,
                   const std::function<void(const GemmPlan&)>& visit) {
  const auto offer = [&](const GemmPlan& plan) {
    if (plan.blocks <= INT_MAX && plan.workspace_bytes <= most_workspace_bytes &&
        gpu.resident(plan.threads, plan.shared_bytes) > 0)
      visit(plan);
  };
  const bool has_totals = kernel.bytes_with_totals > 0;
  if (batch.chain_terms == 0
          ? has_totals
          : !gpu.has_chains_in(kernel) || (batch.k > batch.chain_terms && !has_totals))
    return;
  if (kernel.family == Family::tiled) return offer_tiled(batch, kernel, gpu, offer);

  // The others count in an int, and have one sum for each entry.
  if (greater(batch.problems, greater(batch.m, batch.n)) > INT_MAX / 2 || batch.k > longest_chain)
    return;
  if (kernel.family == Family::staged) return offer_staged(batch, kernel, offer);
  if (batch.is_interleaved) offer_interleaved(batch, kernel, offer);
}

}  // namespace viewkit::detail::cuda
