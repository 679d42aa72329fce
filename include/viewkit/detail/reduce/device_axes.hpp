// A reduction along axes on a GPU, in one kernel. axes_plan.hpp says who takes what.
//
// Elements are loaded one by one, with a batch in flight for each thread. That reaches memory
// bandwidth at any stride and alignment, so neither changes the speed or the result. A further
// branch among those loads, as vector loads would need, costs a tenth of the rate.
#pragma once

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/reduce/axes_plan.hpp>
#include <viewkit/detail/reduce/lanes.hpp>

namespace viewkit::detail::reduce {

template <class Exec, class Rule, class X, class Y, class Results, AxesForm form, int width,
          int depth>
struct AxesKernel {
  using Sum = typename Rule::Sum;
  static constexpr bool is_matrix_vector = form == AxesForm::matrix_vector;
  /// The members of a group that load their own y.
  static constexpr int y_width = Rule::operands == 1 ? 0 : is_matrix_vector ? 1 : width;
  /// The occupancy, in threads per multiprocessor, that leaves each thread enough registers.
  static constexpr int resident = [] {
    if (sizeof(Sum) > small_sum_bytes || y_width > 1) return 512;
    const bool is_light = is_matrix_vector ? depth == shallow_depth : width + y_width == 1;
    return is_light && std::is_same_v<X, typename Rule::Element> ? 1024 : 768;
  }();

  struct Scratch {
    Sum sums[width][axes_team_threads + axes_team_threads / 16];

    /// The padding avoids bank conflicts between the sums of neighbouring groups.
    KOKKOS_FORCEINLINE_FUNCTION Sum& at(int member, int rank) {
      return sums[member][rank + rank / 16];
    }
  };

  /// It steps through memory by adding, which takes far fewer instructions than indexing.
  template <class T>
  struct Cursor {
    const T* at;

    KOKKOS_FORCEINLINE_FUNCTION void load(T (&batch)[depth], int count, Index stride,
                                          Index batch_stride) {
      batch[0] = *at;
      VIEWKIT_UNROLL
      for (int k = 1; k < depth; ++k) {
        at += stride;
        batch[k] = k < count ? *at : Rule::padding(batch[0]);
      }
      at += batch_stride;
    }
  };

  Rule rule;
  Results results;
  const X* x;
  const Y* y;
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
      const Displacement origin = origin_of(group);
      Sum sums[width];
      add_share(sums, group, origin, part, thread);
      VIEWKIT_UNROLL
      for (int member = 0; member < width; ++member) {
        if (!is_alone) {
          scratch.at(member, thread) = sums[member];
        } else if (exists(group, member)) {
          results(origin + plan.output_stride * member, sums[member]);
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

  KOKKOS_FORCEINLINE_FUNCTION Displacement origin_of(Index group) const {
    if constexpr (is_matrix_vector) {
      return {plan.groups.at[0].step.x * group, 0, plan.groups.at[0].step.out * group};
    } else {
      return plan.groups.offset(group);
    }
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
                      [&] { store(slot, origin_of(group) + plan.output_stride * member, sum); });
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_share(Sum (&sums)[width], Index group,
                                             const Displacement& origin, unsigned part,
                                             int thread) const {
    if constexpr (is_matrix_vector) {
      add_run(sums, group, origin, part, thread);
    } else {
      const unsigned run_part = plan.step_parts == 1 ? part : part / plan.step_parts;
      for (Index run = (Index{run_part} << plan.run_lanes.bits) + plan.run_lanes.of(thread);
           run < plan.run_count; run += Index{plan.run_parts} << plan.run_lanes.bits) {
        add_run(sums, group, origin + plan.runs.offset(run), part - run_part * plan.step_parts,
                thread);
      }
    }
  }

  /// A member that does not exist repeats the first.
  KOKKOS_FORCEINLINE_FUNCTION void add_run(Sum (&sums)[width], Index group,
                                           const Displacement& origin, unsigned step_part,
                                           int thread) const {
    const int bits = plan.step_lanes.bits;
    const Index first = (Index{step_part} * depth << bits) + plan.step_lanes.of(thread);
    const Displacement at = origin + plan.steps.step * first;
    Cursor<X> x_cursors[width];
    Cursor<Y> y_cursors[width];
    VIEWKIT_UNROLL
    for (int member = 0; member < width; ++member) {
      const bool is_apart = member > 0 && exists(group, member);
      x_cursors[member] = {x + at.x + (is_apart ? plan.output_stride.x * member : 0)};
      if (member < y_width)
        y_cursors[member] = {y + at.y + (is_apart ? plan.output_stride.y * member : 0)};
    }

    // This thread's steps from its cursors to the end of the run, those of other parts included.
    Index left = (plan.steps.extent - first + plan.step_lanes.count() - 1) >> bits;
    for (; left > 0; left -= depth * plan.step_parts) {
      X xs[width][depth];
      Y ys[width][depth];
      const auto load = [&](int count) {
        VIEWKIT_UNROLL
        for (int member = 0; member < width; ++member) {
          x_cursors[member].load(xs[member], count, plan.stride.x, plan.batch_stride.x);
          if (member < y_width)
            y_cursors[member].load(ys[member], count, plan.stride.y, plan.batch_stride.y);
        }
      };
      left >= depth ? load(depth) : load(static_cast<int>(left));
      VIEWKIT_UNROLL
      for (int member = 0; member < width; ++member) {
        if constexpr (y_width == 0) {
          rule.add(sums[member], xs[member], xs[member]);
        } else {
          rule.add(sums[member], xs[member], ys[member < y_width ? member : 0]);
        }
      }
    }
  }
};

template <AxesForm form, int width, int depth, class Exec, class Rule, class X, class Y,
          class Results>
void launch_axes(const Exec& exec, const char* label, const Rule& rule,
                 const AxesProblem<X, Y>& problem, const Results& results, const AxesPlan& plan) {
  using Kernel = AxesKernel<Exec, Rule, X, Y, Results, form, width, depth>;
  using Sum = typename Rule::Sum;
  static_assert(most_axes_teams_in_parts <= Workspace<Exec>::counter_count);
  const int lanes = lesser(greater(plan.term_lanes.count() / width, 1), +Backend<Exec>::warp_size);
  const Index partials = plan.tiles * plan.group_lanes.count() * width * plan.parts();
  const Workspace workspace(exec, plan.parts() > 1 ? partials * sizeof(Sum) : 0);
  const Kernel kernel{rule,
                      results,
                      problem.x,
                      problem.y,
                      plan,
                      lanes,
                      workspace.template data<Sum>(),
                      workspace.counters()};
  launch_teams<TeamBounds<axes_team_threads, Kernel::resident>, typename Kernel::Scratch>(
      exec, label, {plan.tiles * plan.parts(), axes_team_threads / lanes, lanes}, kernel);
}

/// Host spaces can run it too, which lets a machine without a GPU test it.
template <AxesForm form = AxesForm::any, class Exec, class Rule, class X, class Y, class Results>
void device_axes(const Exec& exec, const char* label, const Rule& rule,
                 const AxesProblem<X, Y>& problem, const Results& results, Index multiprocessors,
                 const AxesTuning& tuning = form == AxesForm::matrix_vector ? matrix_vector_tuning
                                                                            : AxesTuning()) {
  constexpr bool is_small = sizeof(typename Rule::Sum) <= small_sum_bytes;
  // The operand with the most bytes to load: the matrix, or else the wider type.
  using T = std::conditional_t<form == AxesForm::matrix_vector || sizeof(X) >= sizeof(Y), X, Y>;
  constexpr int packet = packet_size<T>;
  const AxesPlan plan = plan_axes(
      problem, {sizeof(T), packet, Rule::operands, is_small, form, multiprocessors}, tuning);
  if constexpr (is_small && packet > 1) {
    if (plan.depth == shallow_depth) {
      return launch_axes<form, packet, shallow_depth>(exec, label, rule, problem, results, plan);
    }
    if constexpr (form == AxesForm::matrix_vector) {
      if (plan.width > 1) {
        return launch_axes<form, packet, shared_y_depth>(exec, label, rule, problem, results, plan);
      }
    }
  }
  launch_axes<form, 1, batch_size<T>>(exec, label, rule, problem, results, plan);
}

}  // namespace viewkit::detail::reduce
