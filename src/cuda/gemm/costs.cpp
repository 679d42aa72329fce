#include "cuda/gemm/costs.hpp"

#include <cmath>

#include <viewkit/detail/core/packet.hpp>

namespace viewkit::detail::cuda {
namespace {

/// What one block does.
struct Effort {
  double tiles;   ///< Tiles of C, or warps' worth of them where a thread holds one.
  double passes;  ///< Tiles that a thread takes, one after another.
  double terms;
  double rounds = 0;  ///< Waits for operands.
  double warps = 0;
  double copies = 0;        ///< For each thread, between global and shared memory.
  double bytes = 0;         ///< From and to global memory...
  double runs = 0;          ///< ...in so many contiguous pieces read...
  double written_runs = 0;  ///< ...and written.
};

/// Nanoseconds for each unit of an Effort: of a multiprocessor's time, and of a lone block's.
struct FamilyCosts {
  double warp, round, copy, byte, run, written_run;
  double lone_round, lone_copy, lone_byte, reading_c;
  double memory_run, memory_written_run, memory_byte;  ///< Of the memory's time.
};

// Fitted, with the tuning tables, to an NVIDIA H200. In the order of Family.
constexpr FamilyCosts family_costs[] = {
    {1.11, 0.888, 0.713, 0.00678, 0.42, 1.41, 13, 0.993, 0.00356, 343, 0.000739, 0.085, 2.12e-06},
    {26.5, 18.9, 0.538, 0.00118, 0.351, 1.49, 537, 20.9, 0.0132, 273, 0.0113, 0.000126, 1.71e-05},
    {1.5, 0.213, 0.754, 0.00434, 1.96, 0.198, 254, 3.14, 0.0191, 4.95e+03, 0.000632, 0.000383,
     2.45e-06}};
constexpr double memory_bytes_per_ns = 4710;
constexpr double cached_bytes = 25e6;
constexpr double second_launch_ns = 3060;
constexpr double partial_bytes_per_ns = 2540;

/// The elements of one operand in a box, and the contiguous runs in which they lie.
struct Traffic {
  double elements = 1;
  double runs;

  Traffic(const Index (&strides)[3], Index problems, Index rows, Index columns) {
    const Index sizes[] = {strides[0] == 0 ? 1 : problems, rows, columns};
    Index run = 1;
    for (const Index size : sizes) {
      elements *= size;
      for (int d = 0; d < 3; ++d) run *= strides[d] == run ? sizes[d] : 1;
    }
    runs = elements / run;
  }
};

double copies_of(const OperandBox& box) {
  int turns = 1;
  for (const Sweep& sweep : box.sweeps) turns *= (sweep.size - 1) / sweep.width.value + 1;
  return turns;
}

/// The elements that one copy into a panel takes, if the operand's rows and terms are so far apart.
Index copy_width(const BatchLayout& batch, Index rows, Index row_stride, Index term_stride) {
  const Index packet = packet_bytes / batch.operand_bytes;
  return row_stride == 1 && (term_stride | rows) % packet == 0 ? packet : 1;
}

/// Two things that overlap, but not perfectly.
double overlapped(double x, double y) { return std::sqrt(x * x + y * y); }

Effort effort_of(const BatchLayout& batch, const GemmPlan& plan, Index terms) {
  const Kernel& kernel = *plan.kernel;
  const auto* const staging = std::get_if<Staging>(&plan.geometry);
  const auto* const interleaving = std::get_if<Interleaving>(&plan.geometry);
  const Box box = staging        ? staging->grid.box
                  : interleaving ? interleaving->grid.box
                                 : Box{1, kernel.rows, kernel.columns, kernel.depth};
  const Index problems = lesser<Index>(box.problems, batch.problems);
  const Index rows = divide_up(batch.m, divide_up(batch.m, box.rows));
  const Index columns = divide_up(batch.n, divide_up(batch.n, box.columns));
  const Index depth = lesser<Index>(box.terms, terms);
  const Traffic a(batch.a, problems, rows, depth), b(batch.b, problems, depth, columns);
  const Traffic c(batch.c, problems, rows, columns);
  const double steps = static_cast<double>(terms) / depth;

  Effort effort{1, 1, static_cast<double>(terms)};
  effort.rounds = std::ceil(steps);
  effort.warps = plan.threads / 32;
  const double operands = steps * (a.elements + b.elements),
               entries = (1 + batch.reads_c) * c.elements;
  effort.bytes = operands * batch.operand_bytes + entries * batch.element_bytes;
  effort.runs = steps * (a.runs + b.runs) + batch.reads_c * c.runs;
  effort.written_runs = c.runs;
  if (staging) {
    effort.tiles = divide_up(staging->tile_threads, 32);
    effort.passes = divide_up(staging->tile_threads, plan.threads);
    effort.copies = steps * (copies_of(staging->a) + copies_of(staging->b)) +
                    (1 + batch.reads_c) * copies_of(staging->c);
  } else if (interleaving) {
    effort.tiles = box.problems * box.rows / kernel.rows * box.columns / kernel.columns / 32.0;
    effort.copies = (operands + entries) / plan.threads;
  } else {
    effort.terms = effort.rounds * kernel.depth;
    effort.copies = effort.terms / plan.threads *
                    (box.rows / copy_width(batch, batch.m, batch.a[1], batch.a[2]) +
                     box.columns / copy_width(batch, batch.n, batch.b[2], batch.b[1]));
  }
  return effort;
}

}  // namespace

double predicted_time(const BatchLayout& batch, const GemmPlan& plan, const Capacity& gpu) {
  const KernelCosts& own = plan.kernel->costs;
  const FamilyCosts& costs = family_costs[static_cast<int>(plan.kernel->family)];
  const Index resident = gpu.resident(plan.threads, plan.shared_bytes);
  double working = 0, scattering = 0;
  const auto add = [&](Index blocks, Index terms) {
    const Effort e = effort_of(batch, plan, terms);
    const double busy = e.tiles * (own.tile + e.terms * own.term) +
                        e.warps * (costs.warp + e.rounds * costs.round + e.copies * costs.copy) +
                        e.bytes * costs.byte + e.runs * costs.run +
                        e.written_runs * costs.written_run;
    const double lone = own.latency + e.passes * e.terms * own.lone_term +
                        e.rounds * costs.lone_round + e.copies * costs.lone_copy +
                        e.bytes * costs.lone_byte + batch.reads_c * costs.reading_c;
    const Index share = divide_up(blocks, gpu.multiprocessors);
    working += share / resident * overlapped(lone, resident * busy);
    if (share % resident > 0) working += overlapped(lone, share % resident * busy);
    scattering += blocks * (e.runs * costs.memory_run + e.written_runs * costs.memory_written_run +
                            e.bytes * costs.memory_byte);
  };

  const auto* const schedule = std::get_if<Schedule>(&plan.geometry);
  const Index whole = schedule ? schedule->whole_tiles : plan.blocks;
  double adding = 0;
  if (whole > 0) add(whole, batch.k);
  if (whole < plan.blocks) {
    add(plan.blocks - whole, schedule->slice_length);
    adding = second_launch_ns + plan.workspace_bytes / partial_bytes_per_ns;
  }

  const Index count = batch.problems * batch.lines;
  const double bytes = batch.operand_bytes * (Traffic(batch.a, count, batch.m, batch.k).elements +
                                              Traffic(batch.b, count, batch.k, batch.n).elements) +
                       batch.element_bytes * Traffic(batch.c, count, batch.m, batch.n).elements *
                           (1 + batch.reads_c);
  const double moving = bytes < cached_bytes ? 0 : bytes / memory_bytes_per_ns + scattering;
  return std::sqrt(overlapped(working * working, moving * moving)) + adding;
}

}  // namespace viewkit::detail::cuda
