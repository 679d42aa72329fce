// Decides how a product is shared among threads, how it is blocked, and what is packed.
#include <viewkit/detail/gemm/cpu_plan.hpp>

#include <viewkit/detail/gemm/tuning.hpp>

#include "cpu/gemm/in_order.hpp"

namespace viewkit::detail::cpu {
namespace {

/// The largest share when `size` is dealt out to `parts` in whole steps.
Index share(Index size, Index parts, Index step) {
  return parts == 1 ? size : lesser(size, divide_up(divide_up(size, step), parts) * step);
}

/// The length of the fewest equal blocks, in whole steps, that keep to `limit`.
Index block_length(Index size, Index limit, Index step) {
  return size <= limit ? size
                       : share(size, divide_up(size, greater(step, limit / step * step)), step);
}

Extents largest_part(const Extents& size, const Extents& parts, const Extents& tile) {
  return {share(size.m, parts.m, tile.m), share(size.n, parts.n, tile.n),
          share(size.k, parts.k, tile.k)};
}

/// The terms by which threads can share a reproducible product: a chain's, where there are too few
/// groups to go round and the sums of all chains have room.
template <class E, class T>
Index split_terms_of(const GemmProblem<E, T, T>& problem, Index threads) {
  const Index bytes =
      divide_up(problem.k(), chain_terms<T>) * problem.m() * problem.n() * sizeof(T);
  return problem.k() < 4 * threads * group_terms<T> && bytes <= most_partial_bytes ? chain_terms<T>
                                                                                   : group_terms<T>;
}

/// The fastest grid of at most `threads` parts, cut at multiples of `tile`. One vector holds
/// `lanes` entries.
template <class E, class T>
Extents choose_parts(const GemmProblem<E, T, T>& problem, const Extents& tile, Index lanes,
                     Index threads) {
  const GemmCosts& costs = gemm_costs;
  const Extents size{problem.m(), problem.n(), problem.k()};
  Extents best{1, 1, 1};
  if (threads == 1) return best;

  const double launch = costs.launch + costs.wake * threads;
  const double a_cost = has_contiguous_rows(problem.a) ? costs.fetch : costs.turn;
  const double b_cost = has_contiguous_rows(problem.b) ? costs.fetch : costs.turn;
  const auto time_of = [&](const Extents& parts) {
    const Extents part = largest_part(size, parts, tile);
    const double m = part.m, n = divide_up(part.n, lanes), k = part.k;
    const double own =
        (m * n + b_cost * n) * k * reals_in<T> + a_cost * m * k / lanes + costs.store * m * n;
    const double sums = problem.is_reproducible ? 1 + k / tile.k / 2 : 1;  // Of each entry.
    return own + (parts.m * parts.n * parts.k > 1 ? launch : 0) +
           (parts.n > 1 ? costs.border * m : 0) +
           (parts.k > 1 ? launch + costs.add * m * n * sums : 0);
  };
  double least = time_of(best);
  if (least < launch) return best;
  threads = static_cast<Index>(lesser<double>(threads, least / costs.part));

  constexpr Index max_partial_sum = 256 * 256;  // Entries; bounds the workspace.
  const Extents most{divide_up(size.m, tile.m), divide_up(size.n, tile.n),
                     divide_up(size.k, tile.k)};
  for (Index k = 1; k <= lesser(threads, most.k); ++k) {
    if (threads % k != 0) continue;
    for (Index n = 1; n <= lesser(threads / k, most.n); ++n) {
      const Extents parts{lesser(threads / (k * n), most.m), n, k};
      if (k > 1 && size.m * size.n > max_partial_sum * parts.m * parts.n) continue;
      if (const double time = time_of(parts); time < least) {
        least = time;
        best = parts;
      }
    }
  }
  return best;
}

/// Cuts large parts further, where that costs next to nothing, so that threads which run faster
/// than others can take more of them.
Extents with_spare_parts(Extents parts, const Extents& size, Index least_rows, Index least_columns,
                         Index most_parts) {
  while (2 * parts.m * parts.n <= most_parts) {
    if (size.n / parts.n >= 2 * least_columns) {
      parts.n *= 2;
    } else if (size.m / parts.m >= 2 * least_rows) {
      parts.m *= 2;
    } else {
      break;
    }
  }
  return parts;
}

/// Returns whether B is read in place, one panel after another, for a few rows of C.
template <class T>
bool choose_packing_and_depth(Blocking& plan, const GemmProblem<T>& problem, const Extents& part,
                              Index lanes, const GemmTuning& tuning) {
  constexpr Index reals = reals_in<T>;
  constexpr Index bytes = sizeof(T);
  // Packing pays where a block would be read often, and in place would not stay in cache: level 1
  // forgives any alignment, level 2 only whole vectors.
  Index depth = lesser(part.k, tuning.block_depth / reals);
  const Index a_span = has_contiguous_rows(problem.a) ? 0 : depth * problem.a.column_stride * bytes;
  const Index b_span = depth * problem.b.row_stride * bytes;
  const bool b_is_aligned =
      is_aligned(problem.b.data, lanes * bytes) && problem.b.row_stride % lanes == 0;
  const bool b_stays_cached = b_span <= (b_is_aligned ? tuning.block_bytes : tuning.unpacked_bytes);
  const bool by_dots = plan.by_dots = suits_dots(problem, lanes);
  const bool b_stays = part.m <= tuning.unpacked_rows ||
                       (b_stays_cached && (reals == 1 || part.m <= most_unexpanded_rows));
  plan.pack_b = by_dots ? problem.b.row_stride != 1
                        : !has_contiguous_rows(problem.b) || !(b_stays || plan.is_swapped);
  plan.pack_a = (reals > 1 && plan.pack_b) || by_dots
                    ? !has_contiguous_rows(problem.a)
                    : a_span > tuning.unpacked_bytes && part.n > 4 * plan.tile.n;

  // Memory is fastest in a few long runs: deep blocks along terms, shallow ones across them.
  const bool walks_b = !plan.pack_b && !by_dots && part.m <= tuning.unpacked_rows &&
                       b_span > tuning.unpacked_bytes / 2 && part.n > plan.tile.n && part.k >= 16;
  if (walks_b || (!plan.pack_a && a_span > tuning.block_bytes / 2)) {
    depth = tuning.block_depth / (has_contiguous_rows(problem.c) ? 8 : 4);
  } else if (by_dots || (reals == 1 && a_span == 0 && part.n <= plan.tile.n)) {
    depth = lesser(4 * tuning.block_depth, tuning.block_bytes / (plan.tile.n * bytes));
  }
  const Index terms = problem.is_reproducible ? lesser(part.k, chain_terms<T>) : part.k;
  plan.block.k = block_length(terms, depth, plan.tile.k);
  return walks_b;
}

/// Operands of other types are always packed.
template <class T>
bool choose_packing_and_depth(Blocking& plan, const GemmProblem<AnyNumber, T, T>& problem,
                              const Extents& part, Index lanes, const GemmTuning& tuning) {
  plan.pack_a = plan.pack_b = true;
  plan.by_dots = suits_dots(problem, lanes);
  plan.a_by_columns = !plan.by_dots && !has_contiguous_rows(problem.a) && part.n <= 4 * plan.tile.n;
  plan.block.k = block_length(part.k, tuning.block_depth, plan.tile.k);
  return false;
}

}  // namespace

template <class E, class T>
BlockedPlan plan_gemm(const GemmProblem<E, T, T>& given, int threads) {
  const auto problem = as_computed(given);
  using Real = RealOf<T>;
  constexpr Index reals = reals_in<T>;
  constexpr Index bytes = sizeof(T);
  const Architecture& cpu = architecture();
  const GemmKernels<Real>& kernels = cpu.gemm<Real>();
  const GemmTuning& tuning = cpu.gemm_tuning;
  const Extents size{problem.m(), problem.n(), problem.k()};
  const Index lanes = kernels.lanes / reals;

  BlockedPlan plan{};
  plan.is_swapped = is_complex<T> && given.is_reproducible && is_computed_transposed(given);
  plan.tile = tile_for(cpu, problem);

  const Extents step{plan.tile.m, plan.tile.n,
                     problem.is_reproducible ? split_terms_of(problem, threads) : plan.tile.k};
  plan.parts = choose_parts(problem, step, lanes, threads);
  plan.workers = plan.part_count();
  Extents part = largest_part(size, plan.parts, step);

  const bool walks_b = choose_packing_and_depth(plan, problem, part, lanes, tuning);

  const Index column_bytes = greater<Index>(plan.block.k, 128) * reals * bytes;
  const Index block_columns = greater(plan.tile.n, tuning.block_bytes / column_bytes);
  // Thin products keep one part for each thread, which is likely to be near its memory.
  if (plan.workers > 1 && plan.parts.k == 1 && lesser(lesser(size.m, size.n), size.k) >= 256) {
    const Index least_columns = has_contiguous_rows(problem.a) ? block_columns : size.n;
    plan.parts = with_spare_parts(plan.parts, size, tuning.block_rows / 2, least_columns,
                                  plan.workers * tuning.parts_per_thread);
    part = largest_part(size, plan.parts, plan.tile);
  }
  plan.block.n = walks_b ? plan.tile.n : block_length(part.n, block_columns, plan.tile.n);
  Index block_rows = tuning.block_rows;
  if constexpr (!std::is_same_v<E, T>) {
    // A thin product has little use of a packed block, so it must not leave the cache.
    const Index cached_rows = tuning.block_bytes / 8 / (plan.block.k * bytes);
    block_rows = lesser(block_rows, greater(cached_rows, 8 * part.n));
    plan.block.n = lesser(plan.block.n, round_up(greater(cached_rows, 8 * part.m), plan.tile.n));
  }
  plan.block.m = plan.pack_a ? block_length(part.m, block_rows, plan.tile.m) : part.m;

  if (plan.a_by_columns) {
    plan.a_bytes = plan.block.k * packed_row_stride<Real>(plan.block.m) * bytes;
  } else if (plan.pack_a) {
    plan.a_bytes = plan.block.m * packed_row_stride<Real>(plan.block.k * reals) * bytes / reals;
  }
  if (plan.pack_b) {
    const Index entries =
        (plan.by_dots ? packed_row_stride<T>(plan.block.k) : plan.block.k * reals) *
        round_up(plan.block.n, plan.tile.n);
    plan.b_bytes = round_up(entries * bytes, cache_line);
  }
  if (problem.is_reproducible) {
    plan.split_terms = plan.parts.k > 1 ? step.k : size.k > group_terms<T> ? group_terms<T> : 0;
    if (plan.split_terms > 0) plan.splits = divide_up(size.k, plan.split_terms);
    if constexpr (std::is_same_v<E, T>) {
      if (size.k > plan.block.k) plan.carry_bytes = CarryPlan<T>::bytes_for(problem, plan, part);
    }
  } else if (plan.parts.k > 1) {
    plan.splits = plan.parts.k;
  }
  plan.partial_bytes = plan.splits * size.m * size.n * bytes;
  return plan;
}

template BlockedPlan plan_gemm(const GemmProblem<float>&, int);
template BlockedPlan plan_gemm(const GemmProblem<double>&, int);
template BlockedPlan plan_gemm(const GemmProblem<std::complex<float>>&, int);
template BlockedPlan plan_gemm(const GemmProblem<std::complex<double>>&, int);
template BlockedPlan plan_gemm(const GemmProblem<AnyNumber, float, float>&, int);
template BlockedPlan plan_gemm(const GemmProblem<AnyNumber, double, double>&, int);

}  // namespace viewkit::detail::cpu
