#include "cuda/solve/plan.hpp"

#include <algorithm>

#include <viewkit/detail/core/packet.hpp>

namespace viewkit::detail::cuda {
namespace {

using solve::Method, solve::Operand;

struct Planner {
  const solve::Operands& batch;
  const SolveTraits& traits;
  int shared_limit;
  const SolveTuning& tuning;
  const Operand& a = batch.at[0];

  /// The bytes of the operands that must be in shared memory whole, capped to avoid overflow.
  Index problem_bytes() const {
    Index bytes = 0;
    for (const Operand& x : batch.at) {
      if (!x.shares_place)
        bytes += lesser<Index>(x.rows * x.columns, shared_limit) * x.element_bytes;
      if (traits.method) break;
    }
    return bytes;
  }

  bool suits(const SolveKernel& kernel) const {
    const Index n = a.columns;
    if (kernel.worker == Worker::direct || kernel.worker == Worker::registers) {
      // Writes with a larger stride would not coalesce.
      const auto is_scattered = [](const Operand& x) {
        return x.is_written && x.steps[0] * x.element_bytes > packet_bytes;
      };
      return a.rows == kernel.side && n == kernel.side &&
             (!traits.method || traits.job == solve::Job::invert) &&
             (kernel.worker == Worker::registers ||
              std::none_of(std::begin(batch.at), std::end(batch.at), is_scattered));
    }
    if (!traits.method)
      return kernel.worker == Worker::group || problem_bytes() <= tuning.one_thread_bytes;
    if (kernel.method != traits.method) return false;
    if (kernel.worker == Worker::rows) return kernel.lanes == 0 || n <= kernel.lanes;
    return kernel.method == Method::lu
               ? n <= kernel.side && problem_bytes() <= tuning.one_thread_lu_bytes
               : problem_bytes() <= tuning.one_thread_cholesky_bytes;
  }

  std::optional<SolvePlan> plan_for(const SolveKernel& kernel) const {
    if (kernel.worker == Worker::direct) return SolvePlan{kernel.entry, {direct_threads, 1}, 0};
    const auto bytes = [&](int problems, int columns) {
      return lay_out(kernel, problems, columns).shared_bytes;
    };
    const int group = group_of(kernel);
    int problems = static_cast<int>(divide_up(warp_lanes, group));

    auto columns = static_cast<int>(batch.at[1].columns);
    if (traits.method) {
      columns = lesser<int>(columns, group == 1 ? a.columns : group);
      while (columns > 1 && bytes(problems, columns) > shared_limit) columns = (columns + 1) / 2;
    }
    if (bytes(problems, columns) > shared_limit) return std::nullopt;

    const int most_threads = kernel.worker == Worker::rows     ? most_row_threads
                             : kernel.worker == Worker::thread ? most_lone_threads
                             : group > warp_lanes              ? group  // It syncs the whole block.
                                                               : most_group_threads;
    const Index wanted = greater<Index>(
        tuning.block_threads / group, a.is_interleaved() ? tuning.run_bytes / a.element_bytes : 1);
    while (problems < lesser(wanted, batch.shape.run_length()) &&
           2 * problems * group <= most_threads &&
           bytes(2 * problems, columns) * tuning.resident_blocks <= shared_limit)
      problems *= 2;

    SolvePlan plan = lay_out(kernel, problems, columns);
    for (int number = 0; number < solve::most_operands; ++number) {
      const Operand& x = batch.at[number];
      SharedLayout& layout = plan.block.at[number];
      if (!x.is_read && !x.is_written) continue;
      layout.copy_plan =
          TileCopyPlan::along({{{layout.columns, {x.column_stride, 1, 0, -1}},
                                {layout.rows, {x.row_stride, layout.pitch, 0, x.is_lower}},
                                {problems, {x.steps[0], layout.step, -1, 0}}}},
                              problems * group);
    }
    return plan;
  }

  int group_of(const SolveKernel& kernel) const {
    if (kernel.worker == Worker::rows)
      return kernel.lanes == 0 ? static_cast<int>(round_up(a.columns, warp_lanes)) : kernel.lanes;
    if (kernel.worker != Worker::group) return 1;
    const Index entries =
        traits.iterates ? tuning.entries_for_iterating_thread : tuning.entries_for_thread;
    int group = 2;
    while (group < most_group_threads && group * entries * a.element_bytes < problem_bytes())
      group *= 2;
    return group;
  }

  /// Odd strides avoid bank conflicts, whichever index differs between the threads of a warp. The
  /// stride between groups is an odd multiple of their size. Worker::rows reads a row in packets,
  /// and past its end up to a whole panel.
  SolvePlan lay_out(const SolveKernel& kernel, int problems, int columns) const {
    const int group = group_of(kernel);
    SolvePlan plan{kernel.entry, {problems, group}, 0};
    const auto take = [&](int bytes) {
      return std::exchange(
          plan.shared_bytes,
          plan.shared_bytes + static_cast<int>(round_up(problems * bytes, packet_bytes)));
    };
    for (int number = 0; number < solve::most_operands; ++number) {
      const Operand& x = batch.at[number];
      SharedLayout& layout = plan.block.at[number];
      layout.rows = static_cast<int>(x.rows);
      layout.columns = number == 1 ? columns : static_cast<int>(x.columns);
      if (number == 0 && kernel.worker == Worker::rows) {
        const int packet = packet_bytes / x.element_bytes;
        layout.pitch = static_cast<int>(round_up(layout.columns, row_panel)) + packet;
        layout.step = (layout.rows * layout.pitch / packet | 1) * packet;
      } else if (number == 0 && kernel.side > 0) {
        layout.pitch = kernel.side;
        layout.step = kernel.side * kernel.side | 1;
      } else {
        layout.pitch = group == 1 ? layout.columns : layout.columns | 1;
        const int run = kernel.worker == Worker::group && group < warp_lanes ? group : 1;
        layout.step = layout.rows * layout.columns == 0
                          ? 0
                          : static_cast<int>(divide_up(layout.rows * layout.pitch, run) | 1) * run;
      }
      layout.offset =
          x.shares_place ? plan.block.at[number - 1].offset : take(layout.step * x.element_bytes);
    }
    const auto warps = static_cast<int>(divide_up(group, warp_lanes));
    plan.block.scratch_offset =
        take(kernel.worker == Worker::rows ? 2 * warps * broadcast_bytes(a.element_bytes)
             : warps > 1                   ? warps * packet_bytes
                                           : 0);
    return plan;
  }
};

}  // namespace

std::optional<SolvePlan> plan_solve(const solve::Operands& batch, const SolveTraits& traits,
                                    const std::vector<SolveKernel>& table, int shared_limit,
                                    const SolveTuning& tuning) {
  const Planner planner{batch, traits, shared_limit, tuning};
  if (batch.at[0].rows * batch.at[0].columns == 0 || planner.problem_bytes() > shared_limit)
    return std::nullopt;
  for (const SolveKernel& kernel : table) {
    if (!planner.suits(kernel)) continue;
    if (const auto plan = planner.plan_for(kernel)) return plan;
  }
  return std::nullopt;
}

}  // namespace viewkit::detail::cuda
