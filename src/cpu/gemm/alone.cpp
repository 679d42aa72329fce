// Products that one thread computes from start to end: no workspace, and next to no planning.
#include <viewkit/detail/gemm/cpu_plan.hpp>

#include "cpu/gemm/blocks.hpp"

namespace viewkit::detail::cpu {
namespace {

/// Of each of the two buffers on the stack, and of what should stay in the level 1 cache.
constexpr Index buffer_bytes = 32 << 10;
constexpr Index panel_row_bytes = max_tile_vectors * cache_line;
constexpr Index buffer_depth = buffer_bytes / panel_row_bytes;  // In reals.

template <class T, class Real = RealOf<T>>
VIEWKIT_INLINE Blocking blocking_of(const GemmProblem<T>& problem, const Architecture& cpu) {
  constexpr Index reals = reals_in<T>;
  const GemmKernels<Real>& kernels = cpu.gemm<Real>();
  const Index vectors = kernels.tile_vectors(problem.n() * reals);
  Blocking plan{{kernels.rows[vectors - 1], vectors * kernels.lanes / reals, 1},
                {problem.m(), problem.n(), cpu.gemm_tuning.block_depth},
                reals > 1 && !has_contiguous_rows(problem.a),
                reals > 1 || !has_contiguous_rows(problem.b)};
  if (plan.pack_a)
    plan.block.m = buffer_bytes / (packed_row_stride<Real>(buffer_depth) * sizeof(Real));
  if (plan.pack_b) plan.block.k = buffer_depth / reals;
  if (plan.pack_b || problem.k() * problem.n() * Index{sizeof(T)} > buffer_bytes)
    plan.block.n = plan.tile.n;
  return plan;
}

/// How many problems of a line to take together, or 0 if they do not suit the interleaved kernel.
template <class T>
Index interleaved_together(const GemmProblem<T>& first, const Axis& line) {
  if (line.extent == 1 || line.step.x != 1 || line.step.y != 1 || line.step.out != 1) return 0;
  constexpr Index least_bytes = 4 * cache_line;
  const Index entries = (first.m() + first.n()) * first.k();
  return round_up(divide_up(8 * buffer_bytes, entries), least_bytes) / sizeof(T);
}

}  // namespace

template <class T>
void multiply_alone(const GemmProblem<T>& first, const Axis& line) {
  using Real = RealOf<T>;
  const Architecture& cpu = architecture();
  const auto for_each_run = [&](Index length, const auto& visit) {
    for (Index number = 0; number < line.extent; number += length) {
      visit(first.displaced(line.step * number), lesser(length, line.extent - number));
    }
  };
  if constexpr (!is_complex<T>) {
    if (const Index together = interleaved_together(first, line))
      return for_each_run(together, cpu.gemm<Real>().multiply_interleaved);
  }

  // A microkernel takes its tile of as many problems as stay in the cache for the other tiles.
  const Blocking plan = blocking_of(first, cpu);
  Index length = 1;
  if (line.extent > 1 && !plan.pack_b && !needs_staging(first.alpha, first.beta, first.c)) {
    const Index entries = (first.m() + first.n()) * first.k() + first.m() * first.n();
    const bool is_one_tile = first.m() <= plan.tile.m && first.n() <= plan.tile.n;
    length = is_one_tile ? line.extent : divide_up(2048, entries * sizeof(T));
  }
  alignas(cache_line) Real a[buffer_bytes / sizeof(Real)], b[buffer_bytes / sizeof(Real)];
  for_each_run(length, [&](const GemmProblem<T>& problem, Index count) {
    multiply_blocks(problem, {count, line.step}, plan, a, b);
  });
}

template void multiply_alone(const GemmProblem<float>&, const Axis&);
template void multiply_alone(const GemmProblem<double>&, const Axis&);
template void multiply_alone(const GemmProblem<std::complex<float>>&, const Axis&);
template void multiply_alone(const GemmProblem<std::complex<double>>&, const Axis&);

}  // namespace viewkit::detail::cpu
