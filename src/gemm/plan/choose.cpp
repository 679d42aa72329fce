// Chooses the plan for a request: one function for each backend, whose first rule that applies
// wins.
#include <viewkit/detail/gemm/plan.hpp>

#include <cmath>
#include <optional>

namespace viewkit::detail {
namespace {

bool covers(const GemmPiece& piece, const GemmRequest& r) {
  return piece.count >= r.count() && piece.m >= r.m && piece.n >= r.n && piece.k >= r.k;
}

/// Whether a kernel may add all terms of an entry one after another.
bool is_one_chain(const GemmRequest& r) {
  return r.k <= (r.is_reproducible() ? r.chain_terms : longest_chain);
}

GemmPlan one_by_one(const GemmRequest& r) { return {Route::pieces, {1, r.m, r.n, r.k}}; }

GemmPlan in_passes(const GemmRequest& r, Index terms) {
  return {Route::pieces, {r.count(), r.m, r.n, terms}};
}

/// About what the request for a piece will be.
GemmRequest cut(GemmRequest r, const GemmPiece& piece) {
  for (GemmOperand* x : {&r.a, &r.b, &r.c})
    x->matrices = static_cast<Index>(std::ceil(1.0 * x->matrices * piece.count / r.count()));
  r.problems = lesser(r.problems, piece.count);
  r.lines = divide_up(piece.count, r.problems);
  r.m = piece.m, r.n = piece.n, r.k = piece.k;
  return r;
}

/// `plan`, if its workspace keeps to `limit` and k to `terms`. Otherwise pieces that do, found by
/// halving the batch, the rows or the columns, whichever saves most.
template <class Bytes>
GemmPlan bounded(const GemmPlan& plan, const GemmRequest& r, Index terms, Index limit,
                 const Bytes& bytes_of) {
  const auto half = [](Index side) {  // In whole tiles.
    return round_up(divide_up(side, 2), side > 1024 ? 128 : 1);
  };
  GemmPiece piece{r.count(), r.m, r.n, lesser(r.k, terms)};
  for (Index bytes = bytes_of(cut(r, piece)), before = 0; bytes > limit && bytes != before;) {
    before = bytes;
    const auto [count, m, n, k] = piece;
    const GemmPiece rows{count, half(m), n, k}, columns{count, m, half(n), k};
    for (const GemmPiece& smaller : {GemmPiece{divide_up(count, 2), m, n, k},
                                     m >= n ? rows : columns, m >= n ? columns : rows}) {
      if (const Index less = bytes_of(cut(r, smaller)); less < bytes - bytes / 10) {
        piece = smaller;
        bytes = less;
      }
    }
  }
  return covers(piece, r) ? plan : GemmPlan{Route::pieces, piece};
}

/// How many of k terms to take at a time, if copies of all of them have so many bytes.
Index terms_to_copy(Index k, Index bytes) {
  if (bytes <= most_copied_bytes) return k;
  const Index most = greater(least_copied_terms, k / divide_up(bytes, most_copied_bytes));
  return round_up(equal_part(k, most), 128);
}

/// With few terms, the passes over a copy are most of the work, so a CPU keeps it in its caches.
Index staged_bytes(Index terms, const Machine& machine, Index most) {
  using Tuning = CpuProductTuning;
  const Index cached = greater(Tuning::cached_bytes, Tuning::staged_bytes_per_term * terms);
  return machine.is_cpu ? lesser(most, machine.threads * cached) : most;
}

GemmPlan staged_epilogue(const GemmRequest& r, const Machine& machine) {
  return bounded({Route::staged_epilogue}, r, r.k, staged_bytes(r.k, machine, most_partial_bytes),
                 [](const GemmRequest& p) { return p.c_elements() * p.sum_bytes; });
}

/// `plan`, with room for a partial sum of each entry for every `terms` terms.
GemmPlan with_partial_sums(const GemmPlan& plan, const GemmRequest& r, Index terms) {
  return bounded(plan, r, r.k, most_partial_bytes, [&](const GemmRequest& p) {
    return divide_up(p.k, terms) * p.c_elements() * p.sum_bytes;
  });
}

GemmPlan split_k(const GemmRequest& r, Index terms) {
  return with_partial_sums({Route::split_k, {r.count(), r.m, r.n, terms}}, r, terms);
}

/// Whether A and B together have too few lines to fill a tile.
bool is_narrow(const GemmRequest& r) { return r.m + r.n <= narrow_lines; }

/// For mixed types that no kernel reads as they are.
GemmPlan by_way_of_copies(const GemmRequest& r, const Machine& machine) {
  if (r.rounds_c()) return staged_epilogue(r, machine);

  GemmPlan plan{Route::widen};
  if (!r.is_reproducible() && !r.a.is_complex() && r.b.is_complex()) {
    // B and C serve as real matrices if their rows are contiguous.
    plan.route = Route::real_by_complex;
    plan.copies_b = r.n > 1 && r.b.column_stride != 1;
    plan.copies_c = (r.n > 1 && r.c.column_stride != 1) || (r.conjugates_b && !plan.copies_b) ||
                    r.factors == GemmRequest::Factors::complex;
  } else {
    plan.copies_a = r.a.type != r.sum_type || !r.a.is_aligned();
    plan.copies_b = r.b.type != r.sum_type || !r.b.is_aligned();
  }
  const auto bytes_of = [&](const GemmRequest& p) {
    return p.sum_bytes * (plan.copies_a * p.a_elements() + plan.copies_b * p.b_elements() +
                          plan.copies_c * p.c_elements());
  };
  Index terms = terms_to_copy(r.k, bytes_of(r));
  if (machine.is_cpu && !r.is_reproducible() && is_narrow(r)) {
    const Index term_bytes = (r.m + r.n) * r.sum_bytes;
    terms = lesser(r.k, machine.threads * CpuProductTuning::cached_bytes / term_bytes);
  }
  if (r.is_reproducible() && terms < r.k) {
    // Adding one group after another to plain sums is the written order.
    terms = r.group_terms();
    if (terms < r.k && r.factors != GemmRequest::Factors::plain) return staged_epilogue(r, machine);
  }
  const Index limit = staged_bytes(terms, machine, most_copied_bytes);
  return bounded(plan, r, terms, limit, bytes_of);
}

/// Route::deinterleave, and about what the request for its dense product will be.
struct DenseDetour {
  GemmPlan plan{Route::deinterleave};
  GemmRequest dense;

  explicit DenseDetour(const GemmRequest& r) : dense(r) {
    const auto separate = [&](GemmOperand& x, Index rows, Index columns) {
      if (rows * columns == 1 || !is_interleaved(r, x)) return false;
      const bool by_rows = x.column_stride <= x.row_stride;
      x = {rows * columns,
           by_rows ? columns : 1,
           by_rows ? 1 : rows,
           x.matrices,
           x.type,
           x.bytes,
           16};
      return true;
    };
    plan.copies_a = separate(dense.a, r.m, r.k);
    plan.copies_b = separate(dense.b, r.k, r.n);
    plan.copies_c = separate(dense.c, r.m, r.n);
    dense.is_interleaved = r.is_interleaved && !plan.copies_c;
  }

  Index bytes(const GemmRequest& p) const {
    return plan.copies_a * p.a.bytes * p.a_elements() + plan.copies_b * p.b.bytes * p.b_elements() +
           plan.copies_c * p.c.bytes * p.c_elements();
  }

  /// Whether the copies of a few problems fit the workspace, so that they move whole cache lines.
  bool is_possible() const {
    return bytes(dense) > 0 &&
           bytes(cut(dense, {lesser<Index>(dense.count(), 4), dense.m, dense.n, dense.k})) <=
               most_copied_bytes;
  }

  GemmPlan within(const GemmRequest& r, Index limit) const {
    return bounded(plan, r, r.k, lesser(limit, most_copied_bytes),
                   [&](const GemmRequest& p) { return bytes(p); });
  }
};

bool suits_gemv(const GemmRequest& r, const Machine& machine) {
  const bool is_large =
      r.n * r.k >= least_gemv_entries || (!machine.is_cpu && r.k >= long_gemv_terms);
  return r.count() == 1 && r.m == 1 && !r.is_mixed && !r.is_reproducible() && !r.conjugates_a &&
         r.k >= least_gemv_terms && is_large;
}

/// In plain Kokkos, for any type on any backend.
GemmPlan choose_portable(const GemmRequest& r, const Machine& machine) {
  const DispatchTuning& tuning = machine.is_cpu ? cpu_dispatch : gpu_dispatch;
  if (r.is_mixed) return by_way_of_copies(r, machine);
  if (r.is_reproducible()) {
    if (r.k > r.chain_terms) return split_k(r, r.chain_terms);
    const bool fills_tiles = lesser(r.m, r.n) >= least_tiled_side && !r.is_interleaved;
    return {fills_tiles ? Route::tiled : Route::small_products};
  }
  if (r.count() > 1) {
    constexpr Index store_terms = 16;  // What storing an entry costs.
    const double side = tuning.lone_cube;
    if (1.0 * r.m * r.n * greater(r.k, store_terms) >= side * side * side) return one_by_one(r);
    return r.k > longest_chain ? in_passes(r, longest_chain) : GemmPlan{Route::small_products};
  }

  const bool has_few_blocks = r.m * r.n <= tuning.reduce_square * tuning.reduce_square ||
                              lesser(r.m, r.n) <= tuning.reduce_side;
  Route route = has_few_blocks && r.k >= tuning.reduce_terms ? Route::reduce : Route::tiled;
  if (r.path == GemmPath::reduce) route = Route::reduce;
  if (r.path == GemmPath::tiled) route = Route::tiled;
  if (r.path == GemmPath::automatic && machine.has_vendor_blas && r.is_aligned())
    route = Route::kokkos_kernels;
  const Index terms = route == Route::tiled ? longest_chain : longest_product;
  return r.k > terms ? in_passes(r, terms) : GemmPlan{route};
}

GemmPlan choose_for_cpu(const GemmRequest& r, const Machine& machine) {
  using Tuning = CpuProductTuning;
  // Vectors run across interleaved problems only if these are real, and every operand is so.
  const bool has_lanes =
      r.sum_reals == 1 && is_interleaved(r, r.a) && is_interleaved(r, r.b) && r.is_interleaved;
  const Index reuse = has_lanes ? Tuning::dense_reuse : 0;
  if (r.problems > 1 && r.m * r.n * r.k >= reuse * (r.m * r.k + r.k * r.n + r.m * r.n)) {
    if (const DenseDetour detour(r); detour.is_possible()) {
      const Index line = divide_up(detour.bytes(r), r.count()) * (256 / r.c.bytes);
      return detour.within(r, greater(machine.threads * Tuning::cached_bytes, line));
    }
  }
  if (has_lanes && !r.is_mixed && r.a.step == 1 && r.b.step == 1 && r.c.step == 1 &&
      r.m * r.k + r.k * r.n + r.m * r.n > Tuning::streamed_entries && is_one_chain(r))
    return {Route::cpu_interleaved};

  // Packing goes line by line, and a plain copy through all the memory of a piece at once.
  const bool is_worth_packing =
      !is_narrow(r) && r.k > narrow_lines &&
      (r.count() == 1 || (r.m + r.n) * r.k * r.sum_bytes > Tuning::cached_bytes / 2);
  const bool widens_while_packing = !r.rounds_c() && r.sum_reals == 1 && !r.is_reproducible() &&
                                    !r.is_interleaved && is_worth_packing &&
                                    (r.a.type != r.sum_type || r.b.type != r.sum_type);
  if (r.is_mixed && !widens_while_packing) return by_way_of_copies(r, machine);

  const double cycles = cpu_cycles(r.m, r.n, r.k, r.sum_bytes, r.sum_reals);
  if (r.count() > 1) {  // Threads share out the problems, unless each is worth sharing.
    const bool is_few = r.count() < 4 * machine.threads;
    if (!r.is_interleaved && cycles > (is_few ? 8 * Tuning::worker_cycles : Tuning::lone_cycles))
      return one_by_one(r);
    if (r.is_reproducible() && r.k > r.group_terms()) return one_by_one(r);
    return r.k > longest_chain ? in_passes(r, longest_chain) : GemmPlan{Route::cpu_direct};
  }
  if (cycles < Tuning::worker_cycles) return {Route::cpu_direct};
  if (r.is_reproducible() && r.k > r.group_terms())
    return with_partial_sums({Route::cpu_blocked}, r, r.group_terms());
  if (r.k > longest_product) return in_passes(r, longest_product);
  return {suits_gemv(r, machine) ? Route::gemv : Route::cpu_blocked};
}

/// About the time that a 16-bit product takes by way of floats.
double widened_nanoseconds(const GemmRequest& r, const KernelLaunch& launch) {
  const double bytes = 2.0 * (r.a_elements() + r.b_elements() + r.c_elements());
  return widening_nanoseconds +
         launch.byte_nanoseconds *
             (widening_passes * bytes + 1.0 * r.c_elements() * r.k / float_terms_per_byte);
}

/// The way through dense or wider copies, if one is faster than `launch`.
std::optional<GemmPlan> faster_with_copies(const KernelLaunch& launch, const GemmRequest& r,
                                           const Machine& machine) {
  const double widened = has_narrow_types(r) ? widened_nanoseconds(r, launch) : INFINITY;
  const double least = lesser(launch.nanoseconds, widened);
  if (const DenseDetour detour(r); detour.is_possible()) {
    const double copying =
        detour_nanoseconds + detour_passes * launch.byte_nanoseconds *
                                 (detour.bytes(r) + r.reads_c * r.c.bytes * r.c_elements());
    if (copying < least &&
        copying + machine.fastest_launch(detour.dense, machine.device)->nanoseconds < least)
      return detour.within(r, most_copied_bytes);
  }
  if (widened < launch.nanoseconds) return by_way_of_copies(r, machine);
  return std::nullopt;
}

/// The emulated kernels take one problem of a limited size. Such pieces, if they beat `plan`.
GemmPlan in_emulated_pieces(GemmPlan plan, const GemmRequest& r, const Machine& machine) {
  const auto even = [](Index size, Index most) {  // Leaves no short last piece.
    return lesser(size, round_up(equal_part(size, most), 128));
  };
  const bool must_change = r.path == GemmPath::split && !plan.launch->is_emulated;
  double least = must_change ? INFINITY : plan.launch->nanoseconds;
  for (const Index terms : emulated_terms(r)) {
    const GemmPiece piece{1, even(r.m, most_emulated_side), even(r.n, most_emulated_side),
                          even(r.k, terms)};
    if (covers(piece, r)) continue;
    const auto part = machine.fastest_launch(cut(r, piece), machine.device);
    const double parts = 1.0 * r.c_elements() * r.k / (piece.m * piece.n * piece.k);
    if (!part->is_emulated || parts * part->nanoseconds >= least) continue;
    least = parts * part->nanoseconds;
    plan = {Route::pieces, piece};
  }
  return plan;
}

GemmPlan choose_for_cuda(const GemmRequest& r, const Machine& machine) {
  const bool is_free = r.is_mixed && r.path != GemmPath::split;
  const bool has_halves = is_free && suits_tensor_cores(r);
  // Otherwise narrow types have only the staged kernels, with one chain for each entry.
  const bool is_narrow_chain = is_free && has_narrow_types(r) && is_one_chain(r);
  const bool has_floats = is_free && !r.is_reproducible() && r.sum_type == NumberType::float64 &&
                          r.a.type == NumberType::float32 && r.b.type == NumberType::float32;
  if (r.is_mixed ? !has_halves && !is_narrow_chain && !has_floats : !r.is_aligned())
    return choose_portable(r, machine);

  if (r.is_reproducible()) {
    // The kernels for interleaved problems have one chain for each entry. The others keep the sums
    // of each group in workspace, for whole tiles.
    const Index terms = r.is_interleaved ? r.chain_terms : r.group_terms();
    const Index entries = r.count() * round_up(r.m, 16) * round_up(r.n, 16);
    if (r.k > terms &&
        (r.is_interleaved || divide_up(r.k, terms) * entries * r.sum_bytes > most_partial_bytes))
      return split_k(r, terms);
  }

  const auto copy_bytes = [&](const GemmRequest& p) { return has_halves ? realigned_bytes(p) : 0; };
  const Index terms =
      r.is_reproducible() ? r.k : lesser(longest_product, terms_to_copy(r.k, copy_bytes(r)));
  if (terms < r.k && r.rounds_c()) return staged_epilogue(r, machine);  // C is rounded only once.
  if (terms >= r.k && suits_gemv(r, machine) &&
      (r.path != GemmPath::split || r.k < least_emulated_terms))
    return {Route::gemv};
  // Each tile counts for some bytes, which keeps the numbers of a grid within an int.
  GemmPlan plan = bounded({Route::cuda}, r, terms, most_copied_bytes, [&](const GemmRequest& p) {
    const Index tiles = p.count() * divide_up(p.m, 64) * divide_up(p.n, 64);
    return greater(copy_bytes(p), has_narrow_types(r) ? 64 * tiles : tiles);
  });
  if (plan.route == Route::pieces) return plan;
  plan.launch = machine.fastest_launch(r, machine.device);
  if (const auto copying = faster_with_copies(*plan.launch, r, machine)) return *copying;
  return may_emulate(r) ? in_emulated_pieces(plan, r, machine) : plan;
}

}  // namespace

GemmPlan choose(const GemmRequest& r, const Machine& machine) {
  if (r.k == 0) return {Route::scale};
  if (r.is_atomic) return staged_epilogue(r, machine);
  if (r.path == GemmPath::kokkos_kernels && r.is_mixed) return by_way_of_copies(r, machine);
  if (r.path == GemmPath::kokkos_kernels && machine.has_kokkos_kernels && r.is_aligned())
    return r.k > longest_product ? in_passes(r, longest_product) : GemmPlan{Route::kokkos_kernels};
  if (r.is_blas_type && r.path != GemmPath::reduce && r.path != GemmPath::tiled) {
    if (machine.is_cpu) return choose_for_cpu(r, machine);
    if (machine.fastest_launch) return choose_for_cuda(r, machine);
  }
  return choose_portable(r, machine);
}

}  // namespace viewkit::detail
