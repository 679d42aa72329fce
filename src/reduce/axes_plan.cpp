#include <viewkit/detail/backend/intrinsics.hpp>
#include <viewkit/detail/reduce/axes_plan.hpp>

namespace viewkit::detail::reduce {
namespace {

/// The fewest bits that tell `count` things apart.
int bits_for(Index count) { return bit_width(greater<Index>(count, 1) - 1); }

const int team_bits = bits_for(axes_team_threads);

void form_groups(AxesPlan& plan, const Axes& kept) {
  plan.groups = kept;
  Axis& slowest = plan.groups.at[kept.rank - 1];
  slowest.extent = divide_up(slowest.extent, plan.width);
  plan.spread = slowest.step * slowest.extent;
  plan.group_count = plan.groups.size();
  plan.output_count = kept.size();
}

/// How many bits of a thread's rank choose among the terms of an output, which are `batches`.
int term_bits_for(const AxesPlan& plan, Index batches, bool is_along,
                  const AxesKernelTraits& kernel, const AxesTuning& tuning) {
  const int most = lesser(bits_for(batches), team_bits);
  const auto tiles_with = [&](int bits) {
    return divide_up(plan.group_count, axes_team_threads >> bits);
  };
  int bits = 0;
  if (is_along) {
    const Index per_lane =
        kernel.has_cheap_join ? tuning.fast_batches : tuning.reproducible_batches;
    bits = greater(bits_for(divide_up(batches, per_lane)), bits_for(tuning.fewest_lanes_along));
    bits = lesser(lesser(bits, bits_for(tuning.lanes_along)), most);
    const auto wastes_threads = [&] {
      return 7 * tiles_with(bits) * (axes_team_threads >> bits) > 8 * plan.group_count;
    };
    while (bits < most && wastes_threads()) ++bits;
  } else {
    const int limit = team_bits - bits_for(lesser(plan.group_count, tuning.lanes_across));
    while (bits < lesser(most, limit) && tiles_with(bits) < tuning.waves * kernel.resident_teams) {
      ++bits;
    }
  }
  return bits;
}

/// The team that finishes a tile joins all its parts, so few tiles get just one wave of teams.
Index parts_for(Index tiles, const AxesKernelTraits& kernel, const AxesTuning& tuning) {
  if (tiles * tuning.parts_in_one_wave <= kernel.resident_teams) {
    return kernel.resident_teams / tiles;
  }
  return tiles > tuning.most_tiles_with_parts
             ? 1
             : divide_up(tuning.waves * kernel.resident_teams, tiles);
}

}  // namespace

AxesPlan plan_axes(const Reduced& problem, const AxesKernelTraits& kernel,
                   const AxesTuning& tuning) {
  const bool is_along = problem.runs_along_memory();
  const Index terms = problem.reduced.size();
  const Index short_batches = is_along ? tuning.short_along : tuning.short_across;

  AxesPlan plan{};
  plan.width = terms < short_batches * kernel.batch ? kernel.widest : 1;
  form_groups(plan, problem.kept);

  plan.runs = problem.reduced;
  const int step_axis = plan.runs.first_long_axis(tuning.long_run * kernel.batch);
  plan.steps = plan.runs.take(step_axis);
  plan.run_count = plan.runs.size();
  const Index run_batches = divide_up(plan.steps.extent, kernel.batch / plan.width);

  const int term_bits = term_bits_for(plan, plan.run_count * run_batches, is_along, kernel, tuning);
  const int group_bits = team_bits - term_bits;
  plan.group_lanes = {is_along ? term_bits : 0, group_bits};
  plan.term_lanes = {is_along ? 0 : group_bits, term_bits};
  const int inner_bits = lesser(term_bits, bits_for(step_axis == 0 ? run_batches : plan.run_count));
  const RankField inner{plan.term_lanes.shift, inner_bits};
  const RankField outer{plan.term_lanes.shift + inner_bits, term_bits - inner_bits};
  plan.step_lanes = step_axis == 0 ? inner : outer;
  plan.run_lanes = step_axis == 0 ? outer : inner;

  plan.tiles = divide_up(plan.group_count, plan.group_lanes.count());
  const Index run_rounds = divide_up(plan.run_count, plan.run_lanes.count());
  const Index step_rounds = divide_up(run_batches, plan.step_lanes.count());
  const Index parts = greater<Index>(
      lesser(parts_for(plan.tiles, kernel, tuning), run_rounds * step_rounds / tuning.part_batches),
      1);
  plan.run_parts = static_cast<int>(lesser(parts, run_rounds));
  plan.step_parts = static_cast<int>(parts / plan.run_parts);
  return plan;
}

}  // namespace viewkit::detail::reduce
