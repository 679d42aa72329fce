// Each worker's parts of one product.
#include <viewkit/detail/gemm/cpu_plan.hpp>

#include "cpu/gemm/blocks.hpp"

namespace viewkit::detail::cpu {
namespace {

struct Interval {
  Index first;
  Index size;
};

/// Share `index` when `size` is dealt out to `parts` in whole steps.
Interval interval(Index size, Index parts, Index step, Index index) {
  if (parts == 1) return {0, size};
  const Index steps = divide_up(size, step);
  const Index first = steps * index / parts * step;
  return {first, lesser(size, steps * (index + 1) / parts * step) - first};
}

/// The blocks of A, B and C that a part multiplies. Parts are numbered with k running fastest.
template <class T>
GemmProblem<T> part_of(GemmProblem<T> problem, const GemmPlan& plan, Index part) {
  if (plan.part_count() == 1) return problem;
  const auto [m, n, k] = plan.parts;
  const Interval rows = interval(problem.m(), m, plan.tile.m, part / k / n);
  const Interval columns = interval(problem.n(), n, plan.tile.n, part / k % n);
  const Interval depth = interval(problem.k(), k, plan.tile.k, part % k);
  problem.a = problem.a.block(rows.first, depth.first, rows.size, depth.size);
  problem.b = problem.b.block(depth.first, columns.first, depth.size, columns.size);
  problem.c = problem.c.block(rows.first, columns.first, rows.size, columns.size);
  return problem;
}

/// Where a worker whose part is not the first along k puts its product, in place of `c`.
template <class T>
Matrix<T> partial_sum(const GemmJob<T>& job, const Matrix<T>& c, Index worker) {
  char* const buffer = job.workspace + (worker + 1) * job.plan.worker_bytes() - job.plan.sum_bytes;
  return {reinterpret_cast<T*>(buffer), c.rows, c.columns, c.columns, 1};
}

}  // namespace

template <class T>
void multiply_parts(GemmJob<T>& job, Index worker) {
  const GemmPlan plan = job.plan;
  char* const buffers = job.workspace + worker * plan.worker_bytes();
  for (Index part = worker; part < plan.part_count(); part = plan.workers + job.taken++) {
    GemmProblem<T> own = part_of(as_computed(job.problem), plan, part);
    if (part % plan.parts.k != 0) {
      own.c = partial_sum(job, own.c, worker);
      own.beta = 0;
    }
    multiply_blocks(own, {}, plan, reinterpret_cast<RealOf<T>*>(buffers),
                    reinterpret_cast<RealOf<T>*>(buffers + plan.a_bytes));
    if (plan.workers == plan.part_count()) break;  // Small products would notice the counter.
  }
}

// The workers that met on one block of C share out its memory, and add to it in the order of k.
template <class T>
void add_partial_sums(GemmJob<T>& job, Index worker) {
  const Matrix<T> c = part_of(as_computed(job.problem), job.plan, worker).c;
  const Index slices = job.plan.parts.k;
  const Index slice = worker % slices;
  const bool by_rows = has_contiguous_rows(c) || is_complex<T>;
  const Interval rows = interval(c.rows, by_rows ? slices : 1, 1, slice);
  const Interval columns = interval(c.columns, by_rows ? 1 : slices, 1, slice);
  for (Index other = 1; other < slices; ++other) {
    const auto terms = as_reals(partial_sum(job, c, worker - slice + other));
    update(c.block(rows.first, columns.first, rows.size, columns.size), T(1),
           &terms(rows.first, columns.first), terms.row_stride, T(1));
  }
}

template void multiply_parts(GemmJob<float>&, Index);
template void multiply_parts(GemmJob<double>&, Index);
template void multiply_parts(GemmJob<std::complex<float>>&, Index);
template void multiply_parts(GemmJob<std::complex<double>>&, Index);
template void add_partial_sums(GemmJob<float>&, Index);
template void add_partial_sums(GemmJob<double>&, Index);
template void add_partial_sums(GemmJob<std::complex<float>>&, Index);
template void add_partial_sums(GemmJob<std::complex<double>>&, Index);

}  // namespace viewkit::detail::cpu
