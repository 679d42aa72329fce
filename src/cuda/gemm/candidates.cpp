#include "cuda/gemm/candidates.hpp"

#include <climits>
#include <cmath>

namespace viewkit::detail::cuda {
namespace {

/// The side of the fewest equal boxes that keep to `limit`, which may be 0.
int box_side(Index size, Index limit) {
  return static_cast<int>(equal_part(size, greater<Index>(limit, 1)));
}

/// How many splits one thread adds up, if it should take about `wanted`.
int group_of(Index splits, Index wanted) {
  return static_cast<int>(divide_up(splits, lesser<Index>(divide_up(splits, wanted), 64)));
}

struct Candidates {
  const GemmRequest& request;
  const Kernel& kernel;
  const Gpu& gpu;
  const Occupancy& occupancy;
  const std::function<void(Launch&)>& visit;

  Index down = divide_up(request.m, kernel.rows);
  Index across = divide_up(request.n, kernel.columns);
  Index copy_bytes = kernel.copy_bytes ? kernel.copy_bytes(request) : 0;

  /// Blocks on a multiprocessor; 0 if not even one fits.
  int resident(int threads, int shared_bytes) const {
    return lesser(lesser(gpu.blocks, occupancy.threads / static_cast<int>(round_up(threads, 32))),
                  (gpu.shared_bytes + Gpu::reserved_bytes) / (shared_bytes + Gpu::reserved_bytes));
  }

  template <class Geometry>
  void offer(Index blocks, int threads, int shared_bytes, const Geometry& geometry,
             Index partial_sums = 0) const {
    const Index partial_bytes = partial_sums * request.sum_bytes;
    Launch launch{
        {0, copy_bytes + partial_bytes, kernel.is_emulated(), 1.0 / gpu.gigabytes_per_second},
        &kernel,
        blocks,
        threads,
        shared_bytes,
        resident(threads, shared_bytes),
        copy_bytes,
        geometry};
    if (blocks <= INT_MAX && partial_bytes <= most_partial_bytes && launch.resident > 0)
      visit(launch);
  }

  /// At most `tiles` tiles of one C, down and across, as near to a square as its sides allow.
  std::pair<int, int> patch_of(int tiles) const {
    const Index square = std::lround(std::sqrt(1.0 * tiles * kernel.rows / kernel.columns));
    const int width = box_side(across, lesser<Index>(tiles, greater(square, tiles / down)));
    const int height = box_side(down, tiles / width);
    return {height, box_side(across, tiles / height)};
  }

  void offer_tiled() const {
    if (down * across * request.count() > INT_MAX) return;
    const TileGrid grid{int(down), int(across), int(request.count())};
    const Index k = request.k, chain = request.chain_terms, group = request.group_terms();
    const auto shared_bytes = [&](Index terms) {
      return chain > 0 && terms > chain ? kernel.bytes_with_totals : kernel.shared_bytes;
    };
    const auto offer_split = [&](int tiles, Index length, Index together) {
      const Index splits = divide_up(k, length), whole = grid.count() - tiles;
      const Index longest = whole > 0 ? k : length;
      if (chain > 0 && longest > group) return;
      offer(whole + tiles * splits, kernel.most_threads, shared_bytes(longest),
            Schedule{grid, int(whole), int(splits), length, int(lesser(together, splits))},
            tiles * splits * kernel.rows * kernel.columns);
    };
    offer_split(0, k, 1);

    // Or split k for the tiles of the last, partial wave.
    const int held = resident(kernel.most_threads, shared_bytes(k));
    const int rest = held == 0 ? 0 : grid.count() % (gpu.multiprocessors * held);
    if (chain > 0 && k > chain) {
      offer_split(grid.count(), chain, group_chains);
      if (rest > 0 && rest < grid.count()) offer_split(rest, chain, group_chains);
      if (k > group) offer_split(grid.count(), group, 1);
    }
    if (chain > 0 || rest == 0) return;
    Index fewest = 2;
    for (const int share : {0, 1, 2, held, 2 * held, 3 * held, 4 * held}) {
      const int blocks = share == 0 ? gpu.multiprocessors / 2 : share * gpu.multiprocessors;
      const Index length = round_up(divide_up(k, greater(1, blocks / rest)), kernel.depth);
      const Index splits = divide_up(k, length);
      if (splits < fewest) continue;
      offer_split(rest, length, group_of(splits, 8));
      fewest = splits + 1;
    }
  }

  /// Boxes of a multiple of `together` problems, with `passes` tiles for each thread.
  void offer_boxes(int together, int threads, int passes) const {
    const int tiles = threads * passes / kernel.tile_threads / together;
    if (tiles == 0) return;
    const auto [height, width] = patch_of(tiles);
    Box box{together * box_side(divide_up(request.problems, together), tiles / (height * width)),
            height * kernel.rows, width * kernel.columns, 0};
    if (box.problems * height * width * kernel.tile_threads <= threads * passes / 2 && passes > 1)
      return;

    const Index term_bytes =
        staged_bytes(request) * ((request.a.step == 0 ? 1 : box.problems) * box.rows +
                                 (request.b.step == 0 ? 1 : box.problems) * box.columns);
    for (const Index stage_bytes : {8 << 10, 20 << 10, 48 << 10}) {
      const int terms = box_side(request.k, stage_bytes / term_bytes);
      const bool is_whole = terms == request.k;
      if (terms == box.terms || (!is_whole && (passes > 1 || terms < 4))) continue;
      box.terms = terms;
      const Staging staging = stage(request, kernel, box, threads);
      offer(staging.grid.boxes_in_line() * request.lines, threads, staging.shared_bytes, staging);
    }
  }

  void offer_staged() const {
    const int element_bytes = has_narrow_types(request) ? request.a.bytes : request.sum_bytes;
    for (int threads = 64; threads <= kernel.most_threads; threads *= 2) {
      for (const int passes : {1, 2, 4}) {
        if (!request.is_interleaved) offer_boxes(1, threads, passes);
        for (int bytes = 32; request.is_interleaved && bytes <= 128; bytes *= 2)
          offer_boxes(bytes / element_bytes, threads, passes);
      }
    }
  }

  void offer_interleaved() const {
    const int lanes = Interleaving::line_bytes / request.sum_bytes;
    const Index stages = lesser<Index>(Interleaving::stages, divide_up(request.k, kernel.depth));
    for (int threads = 64; threads <= kernel.most_threads; threads *= 2) {
      const auto [height, width] = patch_of(threads / lanes);
      const Interleaving layout{
          {request, {lanes, height * kernel.rows, width * kernel.columns, kernel.depth}},
          Divisor(width)};
      const Index blocks = layout.grid.boxes_in_line() * request.lines;
      const auto bytes = static_cast<int>(stages * layout.stage_bytes());
      offer(blocks, threads, bytes, layout);  // Threads without a tile still help to copy.
      const auto used = static_cast<int>(round_up(height * width * lanes, 32));
      if (used < threads && used > threads / 2) offer(blocks, used, bytes, layout);
    }
  }

  void offer_tensor() const {
    const auto count = [](Index size, Index step) { return int(divide_up(size, step)); };
    const int stages = count(request.k, kernel.depth);
    const int held = resident(kernel.most_threads, kernel.shared_bytes);
    for (const Cluster cluster : {Cluster{1, 1}, Cluster{2, 1}, Cluster{1, 2}, Cluster{2, 2}}) {
      const int places = cluster.size() == 1 ? gpu.multiprocessors * held
                         : held == 1         ? occupancy.clustered_blocks[cluster.size() / 4]
                                             : 0;
      if (places == 0 || down < cluster.down || across < cluster.across) continue;
      const TileGrid grid{count(down, cluster.down), count(across, cluster.across),
                          int(request.count()) * kernel.emulation.planes};
      const int tiles = grid.count() * cluster.size();
      int fewest = 1;
      for (const int tasks : {0, places / 4, places / 2, places, 2 * places}) {
        const int split_stages = count(stages, greater(tasks / tiles, 1));
        const int splits = count(stages, split_stages);
        if (splits < fewest || (splits > 1 && kernel.is_emulated())) continue;
        fewest = splits + 1;
        offer(lesser(places, tiles * splits), kernel.most_threads, kernel.shared_bytes,
              TensorSchedule{grid, cluster, stages, splits, split_stages, group_of(splits, 4)},
              splits > 1 ? splits * request.count() * request.m * partial_pitch(request.n) : 0);
      }
    }
  }
};

/// Whether the kernel gives the arithmetic that is asked for.
bool suits(const GemmRequest& r, const Kernel& kernel, const Occupancy& occupancy) {
  const bool can_emulate = fits_one_emulated_launch(r);
  if (kernel.is_emulated()) return can_emulate && r.k <= kernel.emulation.most_terms;
  if (can_emulate && r.path == GemmPath::split) return false;
  if (kernel.family == Family::tensor) return suits_tensor_cores(r);
  const bool has_totals = kernel.bytes_with_totals > 0;
  if (!r.is_reproducible()) return !has_totals;
  return occupancy.has_chains_in(kernel) && (has_totals || r.k <= r.chain_terms);
}

}  // namespace

int Launch::splits() const {
  if (const auto* const tensor = std::get_if<TensorSchedule>(&geometry)) return tensor->splits;
  const auto* const tiled = std::get_if<Schedule>(&geometry);
  return tiled ? tiled->splits : 1;
}

bool fits_one_emulated_launch(const GemmRequest& r) {
  return may_emulate(r) && r.count() == 1 && greater(r.m, r.n) <= most_emulated_side &&
         r.k <= emulated_terms(r).back();
}

void for_each_candidate(const GemmRequest& request, const Kernel& kernel, const Gpu& gpu,
                        const Occupancy& occupancy, const std::function<void(Launch&)>& visit) {
  if (!suits(request, kernel, occupancy)) return;
  const Candidates candidates{request, kernel, gpu, occupancy, visit};
  if (kernel.family == Family::tiled) return candidates.offer_tiled();
  if (kernel.family == Family::tensor) return candidates.offer_tensor();

  // The others count in an int, and have one sum for each entry.
  if (greater(request.problems, greater(request.m, request.n)) > INT_MAX / 2 ||
      request.k > longest_chain)
    return;
  if (kernel.family == Family::staged) return candidates.offer_staged();
  if (request.is_interleaved) candidates.offer_interleaved();
}

}  // namespace viewkit::detail::cuda
