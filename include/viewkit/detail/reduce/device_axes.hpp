// A reduction along axes on a GPU, in one kernel. axes_plan.hpp says who takes what.
//
// Elements are loaded one by one, a batch in flight for each thread. That keeps up with memory at
// any stride and alignment, so neither has a say in the speed or the result.
#pragma once

#include <optional>

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/reduce/axes_plan.hpp>
#include <viewkit/detail/reduce/lanes.hpp>

namespace viewkit::detail::reduce {

template <class Exec, class Rule, class Results, int width>
struct AxesKernel {
  using Sum = typename Rule::Sum;
  using T = typename Rule::Element;
  static constexpr int depth = batch_size<T> / width;

  struct Scratch {
    Sum sums[width][axes_team_threads + axes_team_threads / 16];

    /// The gaps spread the sums of neighbouring groups over the banks.
    KOKKOS_FORCEINLINE_FUNCTION Sum& at(int member, int rank) {
      return sums[member][rank + rank / 16];
    }
  };

  Rule rule;
  Results results;
  const T* x;
  const T* y;
  AxesPlan plan;
  int join_lanes;      ///< The vector lanes of the launch.
  Sum* partials;       ///< By tile, slot and part.
  unsigned* arrivals;  ///< By tile.

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team) const {
    const auto rank = static_cast<unsigned>(team.league_rank());
    const unsigned part = plan.parts() == 1 ? 0 : rank / static_cast<unsigned>(plan.tiles);
    const Index tile = rank - part * plan.tiles;
    const bool is_alone = plan.term_lanes.bits == 0 && plan.parts() == 1;
    auto& scratch = scratch_of<Scratch>(team);

    for_each_in(over_team(team, +axes_team_threads), [&](int thread) {
      const Index group = (tile << plan.group_lanes.bits) + plan.group_lanes.of(thread);
      if (group >= plan.group_count) return;
      const Displacement origin = plan.groups.offset(group);
      Sum sums[width];
      add_share(sums, group, origin, part, thread);
      VIEWKIT_UNROLL
      for (int member = 0; member < width; ++member) {
        if (!is_alone) {
          scratch.at(member, thread) = sums[member];
        } else if (exists(group, member)) {
          results(origin + plan.spread * member, sums[member]);
        }
      }
    });
    if (is_alone) return;
    team.team_barrier();

    const auto join_threads = [&](int slot, int lane, Sum& sum) {
      const int first = (slot & (plan.group_lanes.count() - 1)) << plan.group_lanes.shift;
      for (int other = lane; other < plan.term_lanes.count(); other += join_lanes) {
        sum.join(
            scratch.at(slot >> plan.group_lanes.bits, first + (other << plan.term_lanes.shift)));
      }
    };
    const auto partials_of = [&](int slot) {
      return partials + ((tile * width << plan.group_lanes.bits) + slot) * plan.parts();
    };
    const auto finish = [&](int, const Displacement& at, const Sum& sum) { results(at, sum); };
    if (plan.parts() == 1) return for_each_output(team, tile, join_threads, finish);

    for_each_output(team, tile, join_threads, [&](int slot, const Displacement&, const Sum& sum) {
      partials_of(slot)[part] = sum;
      Kokkos::memory_fence();
    });
    team.team_barrier();
    if (!arrives_last(team, arrivals[tile], plan.parts())) return;
    const auto join_parts = [&](int slot, int lane, Sum& sum) {
      join_share(sum, Vector<const Sum>{partials_of(slot), plan.parts(), 1}, lane, join_lanes);
    };
    for_each_output(team, tile, join_parts, finish);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool exists(Index group, int member) const {
    return group < plan.group_count && group + member * plan.group_count < plan.output_count;
  }

  /// Gives each output of a tile, by its slot, to the vector lanes of one thread.
  template <class Share, class Store>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_output(const Team<Exec>& team, Index tile,
                                                   const Share& share, const Store& store) const {
    for_each_in(over_threads(team, width << plan.group_lanes.bits), [&](int slot) {
      const Index group = (tile << plan.group_lanes.bits) + (slot & (plan.group_lanes.count() - 1));
      const int member = slot >> plan.group_lanes.bits;
      if (!exists(group, member)) return;
      const Sum sum = reduce_over<Sum>(over_lanes(team, join_lanes),
                                       [&](int lane, Sum& joined) { share(slot, lane, joined); });
      once_per_thread(team,
                      [&] { store(slot, plan.groups.offset(group) + plan.spread * member, sum); });
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_share(Sum (&sums)[width], Index group,
                                             const Displacement& origin, unsigned part,
                                             int thread) const {
    const unsigned run_part = plan.step_parts == 1 ? part : part / plan.step_parts;
    const unsigned step_part = part - run_part * plan.step_parts;
    const int step_bits = plan.step_lanes.bits;
    const Index first_step = (Index{step_part} * depth << step_bits) + plan.step_lanes.of(thread);
    const Displacement stride = plan.steps.step * plan.step_lanes.count();

    for (Index run = (Index{run_part} << plan.run_lanes.bits) + plan.run_lanes.of(thread);
         run < plan.run_count; run += Index{plan.run_parts} << plan.run_lanes.bits) {
      Displacement at = origin + plan.runs.offset(run) + plan.steps.step * first_step;
      // This thread's steps from `at` to the end of the run, those of other parts included.
      Index left = (plan.steps.extent - first_step + plan.step_lanes.count() - 1) >> step_bits;
      for (; left > 0; left -= depth * plan.step_parts) {
        add_batch(sums, group, at, stride, static_cast<int>(lesser<Index>(left, depth)));
        at = at + stride * (depth * plan.step_parts);
      }
    }
  }

  /// A member that does not exist repeats the first.
  KOKKOS_FORCEINLINE_FUNCTION void add_batch(Sum (&sums)[width], Index group,
                                             const Displacement& at, const Displacement& stride,
                                             int count) const {
    T xs[width][depth];
    T ys[width][depth];
    VIEWKIT_UNROLL
    for (int member = 0; member < width; ++member) {
      const int taken = member > 0 && exists(group, member) ? member : 0;
      load(xs[member], x + at.x + plan.spread.x * taken, stride.x, count);
      if constexpr (Rule::operands == 2) {
        load(ys[member], y + at.y + plan.spread.y * taken, stride.y, count);
      }
    }
    VIEWKIT_UNROLL
    for (int member = 0; member < width; ++member) {
      rule.add(sums[member], xs[member], Rule::operands == 2 ? ys[member] : xs[member]);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void load(T (&batch)[depth], const T* from, Index stride,
                                               int count) {
    batch[0] = *from;
    VIEWKIT_UNROLL
    for (int k = 1; k < depth; ++k)
      batch[k] = k < count ? from[k * stride] : Rule::padding(batch[0]);
  }
};

template <int width, class Exec, class Rule, class T, class Results>
void launch_axes(const Exec& exec, const char* label, const Rule& rule,
                 const AxesProblem<T>& problem, const Results& results, const AxesPlan& plan) {
  using Kernel = AxesKernel<Exec, Rule, Results, width>;
  using Sum = typename Rule::Sum;
  static_assert(AxesTuning().most_tiles_with_parts <= Workspace<Exec>::counter_count);
  const int lanes = lesser(greater(plan.term_lanes.count() / width, 1), +Backend<Exec>::warp_size);
  Kernel kernel{rule, results, problem.x, problem.y, plan, lanes, nullptr, nullptr};
  std::optional<Workspace<Exec>> workspace;
  if (plan.parts() > 1) {
    const Index count = plan.tiles * plan.group_lanes.count() * width * plan.parts();
    kernel.partials = workspace.emplace(exec, count * sizeof(Sum)).template data<Sum>();
    kernel.arrivals = workspace->counters();
  }
  launch_teams<TeamBounds<axes_team_threads, resident_axes_threads<Sum>>, typename Kernel::Scratch>(
      exec, label, {plan.tiles * plan.parts(), axes_team_threads / lanes, lanes}, kernel);
}

/// Host spaces can run it too, which lets a machine without a GPU test it.
template <class Exec, class Rule, class T, class Results>
void device_axes(const Exec& exec, const char* label, const Rule& rule,
                 const AxesProblem<T>& problem, const Results& results, Index multiprocessors,
                 const AxesTuning& tuning = {}) {
  using Sum = typename Rule::Sum;
  constexpr bool is_small = sizeof(Sum) <= small_sum_bytes;
  constexpr int widest = is_small ? packet_size<T> : 1;
  const Index resident = multiprocessors * resident_axes_threads<Sum> / axes_team_threads;
  const AxesPlan plan = plan_axes(problem, {batch_size<T>, widest, is_small, resident}, tuning);
  if (plan.width == 1) return launch_axes<1>(exec, label, rule, problem, results, plan);
  launch_axes<widest>(exec, label, rule, problem, results, plan);
}

}  // namespace viewkit::detail::reduce
