// Products that one thread computes from start to end: no workspace, and next to no planning.
#include <viewkit/detail/gemm/cpu_plan.hpp>

#include "cpu/gemm/in_order.hpp"

namespace viewkit::detail::cpu {
namespace {

/// Of each of the two buffers on the stack, and of what should stay in the level 1 cache.
constexpr Index buffer_bytes = 32 << 10;
constexpr Index panel_row_bytes = max_tile_vectors * cache_line;
constexpr Index buffer_depth = buffer_bytes / panel_row_bytes;  // In reals.

template <class E, class T>
VIEWKIT_INLINE Index deepest_block(const GemmProblem<E, T, T>& problem, const Architecture& cpu) {
  const Index depth = cpu.gemm_tuning.block_depth;
  return problem.is_reproducible ? lesser(depth, chain_terms<T>) : depth;
}

template <class E, class T>
VIEWKIT_INLINE bool packs_b(const GemmProblem<E, T, T>& problem, bool is_swapped) {
  return !std::is_same_v<E, T> || !has_contiguous_rows(problem.b) ||
         (is_complex<T> && !is_swapped && problem.m() > most_unexpanded_rows);
}

template <class E, class T, class Real = RealOf<T>>
VIEWKIT_INLINE Blocking blocking_of(const GemmProblem<E, T, T>& problem, const Architecture& cpu,
                                    bool is_swapped) {
  constexpr Index reals = reals_in<T>;
  constexpr bool widens = !std::is_same_v<E, T>;
  const bool pack_b = packs_b(problem, is_swapped);
  Blocking plan{tile_for(cpu, problem),
                {problem.m(), problem.n(), deepest_block(problem, cpu)},
                widens || (reals > 1 && pack_b && !has_contiguous_rows(problem.a)),
                pack_b};
  plan.is_swapped = is_swapped;
  if (plan.pack_a)
    plan.block.m = buffer_bytes / (packed_row_stride<Real>(buffer_depth) * sizeof(Real));
  if (plan.pack_b) plan.block.k = buffer_depth / reals;
  const Index depth = lesser(problem.k(), plan.block.k) * (pack_b ? reals : 1);
  if constexpr (widens) {  // As many rows as fit, since B is packed anew for each block of them.
    plan.a_by_columns = !has_contiguous_rows(problem.a);
    const Index lines = buffer_bytes / cache_line / depth;
    plan.block.m = plan.a_by_columns
                       ? ((lines - 1) | 1) * cache_line / sizeof(Real)
                       : buffer_bytes / (packed_row_stride<Real>(depth) * sizeof(Real));
  }
  if (depth * (problem.n() + (plan.pack_b ? plan.tile.n : 0)) * Index{sizeof(T)} > buffer_bytes)
    plan.block.n =
        greater<Index>(buffer_bytes / (depth * plan.tile.n * sizeof(T)), 1) * plan.tile.n;
  return plan;
}

/// Apart, so that the shortest calls do without its frame.
template <bool in_order, class E, class T, class Real = RealOf<T>>
[[gnu::noinline]] void multiply_one_by_one(const GemmProblem<E, T, T>& first, const Axis& line,
                                           const Architecture& cpu, bool is_swapped = false) {
  alignas(cache_line) Real a[buffer_bytes / sizeof(Real)], b[buffer_bytes / sizeof(Real)];
  const Blocking plan = blocking_of(first, cpu, is_swapped);
  const Displacement next = streams<T>(line) ? line.step : Displacement();
  for (Index number = 0; number < line.extent; ++number) {
    const GemmProblem<E, T, T> problem = first.displaced(line.step * number);
    if constexpr (in_order) {
      alignas(cache_line) Real sums[buffer_bytes / sizeof(Real)];
      multiply_in_order(problem, next, plan, a, b, reinterpret_cast<T*>(sums), buffer_bytes);
    } else {
      multiply_blocks(problem, next, plan, a, b);
    }
  }
}

/// Whether a problem is so tiny that tiles of one column, which take any strides, beat packing.
template <class T>
VIEWKIT_INLINE bool suits_columns(const GemmProblem<T>& p) {
  return !(has_contiguous_rows(p.b) && has_contiguous_rows(p.c)) && p.k() <= 16 &&
         p.m() * p.n() * (p.k() + 2) * reals_in<T> <= most_columnwise_steps &&
         imaginary_part(p.alpha) == 0 && imaginary_part(p.beta) == 0;
}

/// Problems of one block that need no packing are a single run of tiles.
template <bool in_order, class T, class Real = RealOf<T>>
VIEWKIT_INLINE void multiply_by_tiles(const GemmProblem<T>& first, const Axis& line,
                                      const Architecture& cpu, bool is_swapped) {
  const bool by_columns = suits_columns(first);
  if (!by_columns &&
      (packs_b(first, is_swapped) || needs_staging(first.alpha, first.beta, first.c) ||
       first.k() > deepest_block(first, cpu) ||
       first.k() * first.n() * Index{sizeof(T)} > buffer_bytes))
    return multiply_one_by_one<in_order>(first, line, cpu, is_swapped);
  const GemmKernels<Real>& kernels = cpu.gemm<Real>().in_order_if(in_order);
  const Extents tile = by_columns ? Extents{kernels.rows[0], 1, 1} : tile_for(cpu, first);
  if (!in_order && line.extent == 1 && first.m() > 4 * tile.m) {
    return multiply_lone_block<T, Real>(kernels, tile, first.alpha, first.a,
                                        unpacked_b(first, first.b, tile.n, is_swapped), first.beta,
                                        first.c, nullptr);
  }
  const Run run = streams<T>(line) ? looking_along(line, first.a.data, first.b.data, first.c.data,
                                                   tile_count(tile, first.c) * first.k())
                                   : Run{line};
  multiply_block(kernels, tile, first.alpha, first.a,
                 unpacked_b(first, first.b, tile.n, is_swapped), first.beta, first.c, run,
                 in_order ? &no_carry<Real> : nullptr);
}

template <bool in_order, class T>
[[gnu::noinline]] void multiply_transposed(const GemmProblem<T>& first, const Axis& line,
                                           const Architecture& cpu) {
  multiply_by_tiles<in_order>(first.transposed(), transposed(line), cpu, in_order && is_complex<T>);
}

template <bool in_order, class T>
VIEWKIT_INLINE void multiply_line(const GemmProblem<T>& first, const Axis& line) {
  static const Architecture& cpu = architecture();
  const auto& kernels = cpu.gemm<RealOf<T>>().in_order_if(in_order);
  const Index lanes = kernels.lanes / reals_in<T>;
  if constexpr (!is_complex<T>) {
    if (line.extent > 1 && line.step.x == 1 && line.step.y == 1 && line.step.out == 1)
      return kernels.multiply_interleaved(first, line.extent);
  }
  const bool by_columns = suits_columns(first);
  if (by_columns ? first.n() > first.m() : suits_transposing(first, lanes))
    return multiply_transposed<in_order>(first, line, cpu);
  if (!by_columns && has_contiguous_rows(first.a) && first.b.row_stride == 1 &&
      suits_dots(first, lanes))
    return kernels.multiply_by_dots(first, line);
  multiply_by_tiles<in_order>(first, line, cpu, false);
}

}  // namespace

template <class T>
void multiply_alone(const GemmProblem<T>& first, const Axis& line) {
  first.is_reproducible ? multiply_line<true>(first, line) : multiply_line<false>(first, line);
}

template <class T>
void multiply_alone(const GemmProblem<AnyNumber, T, T>& first, const Axis& line) {
  multiply_one_by_one<false>(first, line, architecture());
}

template <class T>
void multiply_interleaved_blocks(const GemmProblem<T>& first, Index count, char* workspace) {
  const GemmKernels<T>& kernels = architecture().gemm<T>().in_order_if(first.is_reproducible);
  kernels.multiply_interleaved_blocks(first, count, workspace);
}

template void multiply_interleaved_blocks(const GemmProblem<float>&, Index, char*);
template void multiply_interleaved_blocks(const GemmProblem<double>&, Index, char*);
template void multiply_alone(const GemmProblem<AnyNumber, float, float>&, const Axis&);
template void multiply_alone(const GemmProblem<AnyNumber, double, double>&, const Axis&);
template void multiply_alone(const GemmProblem<float>&, const Axis&);
template void multiply_alone(const GemmProblem<double>&, const Axis&);
template void multiply_alone(const GemmProblem<std::complex<float>>&, const Axis&);
template void multiply_alone(const GemmProblem<std::complex<double>>&, const Axis&);

}  // namespace viewkit::detail::cpu
