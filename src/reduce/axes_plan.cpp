#include <viewkit/detail/backend/intrinsics.hpp>
#include <viewkit/detail/reduce/axes_plan.hpp>

namespace viewkit::detail::reduce {
namespace {

/// The fewest bits that tell `count` things apart.
int bits_for(Index count) { return bit_width(greater<Index>(count, 1) - 1); }

const int team_bits = bits_for(axes_team_threads);

/// Whether each thread takes a whole row. Rows of a multiple of 64 bytes would cause bank conflicts
/// in the cache.
bool takes_whole_rows(const Reduced& problem, const AxesKernelTraits& kernel,
                      const AxesTuning& tuning) {
  const Index bytes = problem.reduced.size() * kernel.element_bytes;
  return problem.runs_along_memory() && bytes >= tuning.shortest_whole_row &&
         bytes <= tuning.longest_whole_row && bytes % 64 != 0;
}

void shape_batch(AxesPlan& plan, const Reduced& problem, const AxesKernelTraits& kernel,
                 const AxesTuning& tuning) {
  const Index terms = problem.reduced.size();
  const Index short_bytes = problem.runs_along_memory() ? tuning.short_along : tuning.short_across;
  const bool are_many = !problem.runs_along_memory() &&
                        problem.kept.size() >= tuning.many_outputs * kernel.multiprocessors;
  if (kernel.has_small_sums && kernel.packet > 1 &&
      (terms * kernel.element_bytes < short_bytes || are_many) &&
      !takes_whole_rows(problem, kernel, tuning)) {
    const bool is_deep = kernel.form == AxesForm::matrix_vector && terms > tuning.few_terms;
    plan.width = kernel.packet;
    plan.depth = is_deep ? shared_y_depth : shallow_depth;
  } else {
    plan.width = 1;
    plan.depth = packets_per_batch * kernel.packet;
  }
}

void form_groups(AxesPlan& plan, const Axes& kept) {
  plan.groups = kept;
  Axis& slowest = plan.groups.at[kept.rank - 1];
  slowest.extent = divide_up(slowest.extent, plan.width);
  plan.output_stride = slowest.step * slowest.extent;
  plan.group_count = plan.groups.size();
  plan.output_count = kept.size();
}

/// The fewest outputs that a team can take: one, or a sector of neighbouring ones.
Index narrowest_tile(const Reduced& problem) { return problem.runs_along_memory() ? 1 : 8; }

bool stays_uncut(const Reduced& problem, Index batches, const AxesTuning& tuning) {
  return batches <= tuning.uncut_batches * axes_team_threads / narrowest_tile(problem);
}

/// How many bits of a thread's rank choose among the terms of an output, which are `batches`.
int term_bits_for(const AxesPlan& plan, const Reduced& problem, Index batches,
                  const AxesKernelTraits& kernel, const AxesTuning& tuning) {
  const bool is_along = problem.runs_along_memory();
  int bits = 0;
  if (is_along && !takes_whole_rows(problem, kernel, tuning)) {
    const Index per_lane = plan.width > 1          ? divide_up(tuning.short_terms, plan.depth)
                           : kernel.has_small_sums ? tuning.fast_batches
                                                   : tuning.reproducible_batches;
    bits = bits_for(lesser(divide_up(batches, per_lane), tuning.lanes_along));
    if (plan.width > 1 && problem.reduced.size() * kernel.element_bytes % 64 == 0)
      bits = greater(bits, 1);  // Against bank conflicts, as above.
  }
  const auto tiles = [&] { return divide_up(plan.group_count, axes_team_threads >> bits); };
  const auto raise_while = [&](Index fewest_groups, const auto& is_wanted) {
    const int most = lesser(bits_for(batches), team_bits - bits_for(fewest_groups));
    while (bits < most && is_wanted()) ++bits;
  };

  if (!is_along || plan.group_count >= tuning.outputs_along * kernel.multiprocessors) {
    const double wanted = is_along ? tuning.tiles_along : tuning.tiles_across;
    raise_while(is_along ? 1 : lesser(plan.group_count, tuning.lanes_across),
                [&] { return tiles() < wanted * kernel.multiprocessors; });
  }
  const auto wastes_threads = [&] {
    return 5 * tiles() * (axes_team_threads >> bits) > 6 * plan.group_count;
  };
  raise_while(is_along ? 1 : tuning.fewest_lanes_across, wastes_threads);
  const Index fewest_tiles =
      stays_uncut(problem, batches, tuning) ? kernel.multiprocessors : tuning.fewest_tiles;
  raise_while(narrowest_tile(problem), [&] { return tiles() < fewest_tiles; });
  return bits;
}

/// The most teams that the parts of all tiles may be.
Index teams_for(Index tiles, const AxesKernelTraits& kernel, const AxesTuning& tuning) {
  const Index teams = tuning.teams_in_parts * kernel.multiprocessors;
  if (kernel.operands == 1) return 2 * teams;  // For as many loads in flight.
  // One more team fits each multiprocessor, and may leave fewer of them idle.
  const Index more = teams + kernel.multiprocessors;
  const auto idle_percent = [&](Index count) { return count % tiles * 100 / count; };
  return kernel.has_small_sums && idle_percent(more) + 3 < idle_percent(teams) ? more : teams;
}

void cut_into_parts(AxesPlan& plan, Index run_batches, const AxesKernelTraits& kernel,
                    const AxesTuning& tuning) {
  const Index run_rounds = divide_up(plan.run_count, plan.run_lanes.count());
  const Index step_rounds = divide_up(run_batches, plan.step_lanes.count());
  const Index teams = lesser(teams_for(plan.tiles, kernel, tuning), most_axes_teams_in_parts);
  const Index parts =
      greater<Index>(lesser(teams / plan.tiles, run_rounds * step_rounds / tuning.part_batches), 1);
  plan.run_parts = static_cast<int>(lesser(parts, run_rounds));
  plan.step_parts = static_cast<int>(parts / plan.run_parts);
}

}  // namespace

AxesPlan plan_axes(const Reduced& problem, const AxesKernelTraits& kernel,
                   const AxesTuning& tuning) {
  AxesPlan plan{};
  shape_batch(plan, problem, kernel, tuning);
  form_groups(plan, problem.kept);

  plan.runs = problem.reduced;
  const int step_axis =
      plan.runs.first_long_axis(tuning.long_run * packets_per_batch * kernel.packet);
  plan.steps = plan.runs.take(step_axis);
  plan.run_count = plan.runs.size();
  const Index run_batches = divide_up(plan.steps.extent, plan.depth);

  const bool is_along = problem.runs_along_memory();
  const Index batches = plan.run_count * run_batches;
  const int term_bits = term_bits_for(plan, problem, batches, kernel, tuning);
  const int group_bits = team_bits - term_bits;
  plan.group_lanes = {is_along ? term_bits : 0, group_bits};
  plan.term_lanes = {is_along ? 0 : group_bits, term_bits};
  const int inner_bits = lesser(term_bits, bits_for(step_axis == 0 ? run_batches : plan.run_count));
  const RankField inner{plan.term_lanes.shift, inner_bits};
  const RankField outer{plan.term_lanes.shift + inner_bits, term_bits - inner_bits};
  plan.step_lanes = step_axis == 0 ? inner : outer;
  plan.run_lanes = step_axis == 0 ? outer : inner;

  plan.tiles = divide_up(plan.group_count, plan.group_lanes.count());
  plan.run_parts = plan.step_parts = 1;
  if (!stays_uncut(problem, batches, tuning)) cut_into_parts(plan, run_batches, kernel, tuning);
  plan.stride = plan.steps.step * plan.step_lanes.count();
  plan.batch_stride = plan.stride * (Index{plan.depth} * (plan.step_parts - 1) + 1);
  return plan;
}

}  // namespace viewkit::detail::reduce
