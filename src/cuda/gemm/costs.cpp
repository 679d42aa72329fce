#include "cuda/gemm/costs.hpp"

#include <algorithm>
#include <cmath>

#include <viewkit/detail/core/packet.hpp>

namespace viewkit::detail::cuda {
namespace {

#define VIEWKIT_NAME(name, bound) name,
enum CountName { VIEWKIT_FOR_COUNTS(VIEWKIT_NAME) };
#undef VIEWKIT_NAME

constexpr int sector_bytes = 32;
constexpr double hot_bytes = 8192;       // Enough lines to reach every slice of L2.
constexpr double multicast_share = 0.8;  // What a load counts for if two blocks share it.

/// One dimension of a batch, cut into boxes.
struct Side {
  Index extent;
  Index box;
  Index used = equal_part(extent, box);  ///< Of an average box.
};

/// The memory that one box of an operand touches.
struct Traffic {
  double elements = 1, runs, sectors, lines;

  Traffic(const GemmOperand& x, const std::array<Side, 3>& sides) {
    const Index strides[] = {x.step, x.row_stride, x.column_stride};
    Index run = 1, offsets = line_bytes;
    for (int turn = 0; turn < 3; ++turn) {
      if (strides[turn] != 0) elements *= sides[turn].used;
      for (int d = 0; d < 3; ++d) run *= strides[d] == run ? sides[d].used : 1;
    }
    for (int d = 0; d < 3; ++d) {
      if (strides[d] >= run && sides[d].used > 1) offsets |= strides[d] * x.bytes;
      if (sides[d].extent > sides[d].box) offsets |= strides[d] * sides[d].box * x.bytes;
    }
    runs = elements / run;
    // A contiguous run begins at any multiple of the alignment that all offsets have.
    const auto touched = [&](Index unit) {
      const Index alignment = lesser(offsets & -offsets, unit);
      return runs * (round_up(run * x.bytes, alignment) + unit - alignment) / unit;
    };
    sectors = touched(sector_bytes);
    lines = touched(line_bytes);
  }
};

/// What one thread does, in a block that takes `terms` terms.
struct Effort {
  double terms;
  double copies;
  double stores;
  double tiles = 1;   ///< Of the block, or warps' worth of them where a thread holds one.
  double passes = 1;  ///< Tiles that the thread takes, one after another.
  double copy_loops = 0;
};

/// Turns of the copy loops of a box, from the innermost one on or without it.
double turns_of(const OperandBox& box, int first_sweep = 0) {
  int turns = 1;
  for (int s = first_sweep; s < 3; ++s)
    turns *= (box.sweeps[s].size - 1) / box.sweeps[s].width.value + 1;
  return turns;
}

/// The blocks of a launch that all do the same: those with all of k, or those with one split.
struct Blocks {
  const GemmRequest& r;
  const Launch& launch;
  Index count;
  Box box;
  Side k;
  GemmOperand a, b, c;
  bool reads_c;
  double a_share = 1, b_share = 1;

  Side problems{r.problems, box.problems}, rows{r.m, box.rows}, columns{r.n, box.columns};

  Effort effort() const {
    const Kernel& kernel = *launch.kernel;
    const double terms = k.extent, steps = divide_up(k.extent, k.box);
    if (const auto* const s = std::get_if<Staging>(&launch.geometry)) {
      return {terms,
              terms / k.used * (turns_of(s->a) + turns_of(s->b)),
              turns_of(s->c),
              1.0 * divide_up(s->tile_threads, 32),
              1.0 * divide_up(s->tile_threads, launch.threads),
              steps * (turns_of(s->a, 1) + turns_of(s->b, 1)) + (1 + reads_c) * turns_of(s->c, 1)};
    }
    if (kernel.family == Family::interleaved) {
      const Index slots = launch.threads / box.problems;
      return {terms, terms * (divide_up(rows.used, slots) + divide_up(columns.used, slots)),
              1.0 * lesser<Index>(rows.used, kernel.rows),
              box.problems * box.rows / kernel.rows * box.columns / kernel.columns / 32.0};
    }
    // Aligned rows move in packets.
    const auto width = [](const GemmOperand& x, Index length, Index stride, Index pitch) {
      const Index packet = packet_bytes / x.bytes;
      return stride == 1 && (pitch | length) % packet == 0 ? packet : 1;
    };
    const Index c_width =
        width(c, c.type == NumberType::none ? 0 : r.n, c.column_stride, c.row_stride);
    const double padded = steps * k.box;
    if (kernel.family == Family::tensor) {
      return {
          padded, steps * (box.rows * a_share + box.columns * b_share) / launch.threads,
          c_width > 1 ? 0.0 : divide_up(columns.used, slab_side)};  // TMA stores the aligned ones.
    }
    const Index loads = box.rows / width(a, r.m, a.row_stride, a.column_stride) +
                        box.columns / width(b, r.n, b.column_stride, b.row_stride);
    return {padded, padded * loads / launch.threads,
            1.0 * rows.used * box.columns / c_width / launch.threads};
  }

  /// `misses` is the share of the operands that L2 cannot hold.
  void add_to(Work& work, const Gpu& gpu, double misses) const {
    const Kernel& kernel = *launch.kernel;
    const Effort e = effort();
    const Traffic x(a, {problems, rows, k}), y(b, {problems, k, columns}),
        z(c, {problems, rows, columns});
    const double steps = 1.0 * k.extent / k.used, warps = launch.threads / 32;
    const double lines = steps * (a_share * x.lines + b_share * y.lines) + reads_c * z.lines;
    const double sectors =
        steps * (a_share * x.sectors + b_share * y.sectors) + (1 + reads_c) * z.sectors;
    const double hot =
        greater(a_share * x.elements / lesser<double>(r.a_elements(), hot_bytes / a.bytes),
                b_share * y.elements / lesser<double>(r.b_elements(), hot_bytes / b.bytes));

    // Shared memory is carved out of 28 KiB more than its limit, in these steps; the rest is L1.
    constexpr int carveouts[] = {8, 16, 32, 64, 100, 132, 164, 196, 228};
    const auto kibibytes = [](int bytes) { return divide_up(bytes, 1024); };
    const Index carved =
        *std::lower_bound(carveouts, std::end(carveouts) - 1,
                          kibibytes(launch.resident * (launch.shared_bytes + Gpu::reserved_bytes)));
    const double l1 =
        28 + greater<Index>(kibibytes(gpu.shared_bytes + Gpu::reserved_bytes) - carved, 0);

    const Index busiest = divide_up(count, lesser<Index>(gpu.multiprocessors, launch.blocks));
    const double cycle = 1e3 / gpu.megahertz, byte = 1.0 / gpu.gigabytes_per_second;
    const double share = busiest * cycle, waves = divide_up(busiest, launch.resident) * cycle;
    const double spread = count * cycle / gpu.multiprocessors;
    auto& w = work.counts;
    w[term] += share * e.tiles * e.terms;
    w[tile] += share * e.tiles;
    w[warp] += share * warps;
    w[copy] += share * warps * e.copies;
    w[copy_loop] += share * warps * e.copy_loops;
    w[line] += share * lines;
    w[wave] += waves;
    w[term_latency] += waves * e.passes * e.terms;
    w[step] += waves * std::ceil(steps);
    w[loop_latency] += waves * e.copy_loops;
    w[line_latency] += waves * lines;
    w[store] += waves * e.stores;
    w[load_c] += waves * e.stores * reads_c;
    w[stored_line] += waves * z.lines;
    w[miss] += waves * misses;
    w[sector] += spread * sectors;
    w[hot_line] += count * cycle * steps * hot;
    w[read_run] += count * byte * misses * steps * (x.runs + y.runs);
    w[partial_sector] += count * byte * misses * (z.sectors - z.elements * c.bytes / sector_bytes);
    w[line_in_flight] += spread * misses * lines / l1;

    const double entries =
        e.tiles * kernel.rows * kernel.columns * greater(32 / kernel.tile_threads, 1);
    const double products = kernel.is_emulated()
                                ? 1.0 * kernel.emulation.products / kernel.emulation.planes
                                : r.sum_reals * r.sum_reals;
    work.peak_nanoseconds += busiest * entries * e.terms * products / gpu.rate(kernel.unit);
  }
};

}  // namespace

Work work_of(const GemmRequest& r, const Launch& given, const Gpu& gpu) {
  const Kernel& kernel = *given.kernel;
  const double inputs = r.a.bytes * (r.a_elements() + r.b_elements());
  const double outputs = r.c.bytes * r.c_elements();
  const double misses = std::clamp(((inputs + outputs) / gpu.l2_bytes - 0.4) / 0.6, 0.0, 1.0);

  Box box{1, kernel.rows, kernel.columns, kernel.depth};
  if (const auto* const staging = std::get_if<Staging>(&given.geometry)) box = staging->grid.box;
  if (const auto* const lanes = std::get_if<Interleaving>(&given.geometry)) box = lanes->grid.box;
  const auto blocks = [&](Index count, Index terms, Index partial_pitch = 0) {
    const GemmOperand partials{0, partial_pitch, 1, 1, NumberType::none, std::int16_t(r.sum_bytes)};
    return Blocks{r,
                  given,
                  count,
                  box,
                  {terms, box.terms},
                  r.a,
                  r.b,
                  partial_pitch > 0 ? partials : r.c,
                  r.reads_c && partial_pitch == 0};
  };

  Work work{};
  if (const auto* const tasks = std::get_if<TensorSchedule>(&given.geometry)) {
    Blocks all = blocks(tasks->tasks(), lesser<Index>(r.k, tasks->split_stages * kernel.depth),
                        tasks->splits > 1 ? partial_pitch(r.n) : 0);
    const OperandLines planes{false, round_up(r.k, kernel.depth), 0, 0};
    const auto lay_out = [](GemmOperand& x, const OperandLines& lines, bool is_b) {
      const bool by_columns = lines.is_transposed != is_b;
      x = {lines.step,
           by_columns ? 1 : lines.pitch,
           by_columns ? lines.pitch : 1,
           x.matrices,
           x.type,
           x.bytes};
    };
    lay_out(all.a, kernel.is_emulated() ? planes : OperandLines::of_a(r), false);
    lay_out(all.b, kernel.is_emulated() ? planes : OperandLines::of_b(r), true);
    if (kernel.is_emulated()) all.a.bytes = all.b.bytes = std::int16_t(line_bytes / kernel.depth);
    if (kernel.is_int8()) all.c = {0, r.n, 1, 1, NumberType::uint8, 1}, all.reads_c = false;
    if (tasks->cluster.across > 1) all.a_share = multicast_share;
    if (tasks->cluster.down > 1) all.b_share = multicast_share;
    all.add_to(work, gpu, misses);
    work.counts[cluster] = tasks->cluster.size() / 2;
  } else {
    const auto* const tiles = std::get_if<Schedule>(&given.geometry);
    const Index whole = tiles ? tiles->whole_tiles : given.blocks;
    if (whole > 0) blocks(whole, r.k).add_to(work, gpu, misses);
    if (whole < given.blocks)
      blocks(given.blocks - whole, tiles->split_length, box.columns).add_to(work, gpu, misses);
  }

  auto& w = work.counts;
  const double byte = 1.0 / gpu.gigabytes_per_second;
  w[read_byte] = byte * misses * (inputs + r.reads_c * outputs);
  w[written_byte] = byte * misses * outputs;
  w[launch] = 1;
  w[split_k] = given.splits() > 1;
  w[partial_byte] = byte * (given.workspace_bytes - given.copy_bytes);
  w[copy_launch] = given.copy_bytes > 0;
  w[copied_byte] = byte * given.copy_bytes;
  if (kernel.is_int8()) {  // Its first pass has a block for each band of rows, which may be few.
    const double bands = 1.0 * (r.m + r.n) / survey_band_rows;
    w[copied_byte] += byte * inputs * greater(gpu.multiprocessors / bands - 1, 0.0);
  }
  return work;
}

// Bounds overlap, but not perfectly. So a multiprocessor's two are joined by their 2-norm, and the
// result with the others by the 4-norm.
Prediction::Prediction(const Work& work, const Costs& costs) {
  double times[bound_count] = {};
  for (int c = 0; c < cost_count; ++c)
    times[static_cast<int>(counts[c].bound)] += work.counts[c] * costs[c];
  const auto [throughput, latency, l2, memory, serial] = times;
  const auto fourth = [](double x) { return x * x * x * x; };
  const double square = throughput * throughput + latency * latency;
  const double joined = std::sqrt(
      std::sqrt(square * square + fourth(l2) + fourth(memory) + fourth(work.peak_nanoseconds)));
  nanoseconds = joined + serial;
  for (int b = 0; b < bound_count - 1; ++b)
    slopes[b] = (b < 2 ? square : times[b] * times[b]) * times[b] / (joined * joined * joined);
  slopes[bound_count - 1] = 1;
}

}  // namespace viewkit::detail::cuda
