// The loops around the microkernel: from a thread's part to cache blocks to register tiles.
#include <viewkit/detail/gemm/cpu_plan.hpp>

#include "cpu/arch/architecture.hpp"
#include "cpu/gemm/pack.hpp"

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

/// C = alpha terms + beta C, for a C of any strides. `terms` has contiguous rows.
template <class T, class Real>
void update(const Matrix<T>& c, T alpha, const Real* terms, Index row_stride, T beta) {
  using Number = KernelType<T>;
  const GemmProblem<Number> problem{
      convert<Number>(alpha), {}, {}, convert<Number>(beta), c.template as<Number>()};
  for (Index i = 0; i < c.rows; ++i, terms += row_stride) {
    for (Index j = 0; j < c.columns; ++j)
      problem.store(i, j, reinterpret_cast<const Number*>(terms)[j]);
  }
}

/// One cache block. A few rows of A at a time meet every panel of B, which stays in level 2.
template <class T, class Real>
void multiply_block(const GemmKernels<Real>& kernels, const Extents& shape, T alpha,
                    const Matrix<const Real>& a, const Panels<Real>& b, T beta,
                    const Matrix<T>& c) {
  // The microkernel takes real factors and contiguous rows. Otherwise tiles go by way of this
  // buffer.
  constexpr Index staging_stride = max_tile_vectors * cache_line / sizeof(Real);
  alignas(cache_line) Real staging[max_tile_rows * staging_stride];
  const bool staged =
      !has_contiguous_rows(c) || imaginary_part(alpha) != 0 || imaginary_part(beta) != 0;

  TileProduct<Real> tile{a.columns,
                         0,
                         staged ? 1 : real_part(alpha),
                         staged ? 0 : real_part(beta),
                         nullptr,
                         a.row_stride,
                         a.column_stride,
                         nullptr,
                         b.row_stride,
                         staging,
                         staged ? staging_stride : c.row_stride * reals_in<T>};
  const Index last_panel = (c.columns - 1) / shape.n * shape.n;
  const auto* const whole = kernels.multiply[shape.n * reals_in<T> / kernels.lanes - 1];
  const auto* const last =
      kernels.multiply[((c.columns - last_panel) * reals_in<T> - 1) / kernels.lanes];

  for (Index i = 0; i < c.rows; i += shape.m) {
    const Index rows = lesser(shape.m, c.rows - i);
    tile.a = &a(i, 0);
    tile.b = b.data;
    for (Index j = 0; j < c.columns; j += shape.n, tile.b += b.panel_stride) {
      const Index columns = lesser(shape.n, c.columns - j);
      tile.columns = columns * reals_in<T>;
      if (!staged) tile.c = parts_of(c(i, j));
      (j < last_panel ? whole : last)[rows - 1](tile);
      if (staged) update(c.block(i, j, rows, columns), alpha, staging, staging_stride, beta);
    }
  }
}

template <class T, class Real>
void multiply_blocks(const GemmProblem<T>& problem, const GemmPlan& plan, Real* a_buffer,
                     Real* b_buffer) {
  const GemmKernels<Real>& kernels = architecture().gemm<Real>();
  const Index width = plan.tile.n * reals_in<T>;

  for (Index i = 0; i < problem.m(); i += plan.block.m) {
    const Index m = lesser(plan.block.m, problem.m() - i);
    for (Index p = 0; p < problem.k(); p += plan.block.k) {
      const Index k = lesser(plan.block.k, problem.k() - p);
      const auto a_block = problem.a.block(i, p, m, k);
      const auto a = plan.pack_a ? pack_a(kernels, a_block, a_buffer) : as_reals(a_block);
      for (Index j = 0; j < problem.n(); j += plan.block.n) {
        const Index n = lesser(plan.block.n, problem.n() - j);
        const auto b_block = problem.b.block(p, j, k, n);
        const auto b = plan.pack_b || n % kernels.lanes != 0
                           ? pack_b(kernels, problem, b_block, width, b_buffer)
                           : Panels<Real>{parts_of(*b_block.data), b_block.row_stride, width};
        multiply_block(kernels, plan.tile, problem.alpha, a, b, p == 0 ? problem.beta : T(1),
                       problem.c.block(i, j, m, n));
      }
    }
  }
}

}  // namespace

template <class T>
void multiply_parts(GemmJob<T>& job, Index worker) {
  const GemmPlan plan = job.plan;
  char* const buffers = job.workspace + worker * plan.worker_bytes();
  for (Index part = worker; part < plan.part_count(); part = plan.workers + job.taken++) {
    GemmProblem<T> own = part_of(job.problem, plan, part);
    if (part % plan.parts.k != 0) {
      own.c = partial_sum(job, own.c, worker);
      own.beta = 0;
    }
    multiply_blocks(own, plan, reinterpret_cast<RealOf<T>*>(buffers),
                    reinterpret_cast<RealOf<T>*>(buffers + plan.a_bytes));
    if (plan.workers == plan.part_count()) break;  // Small products would notice the counter.
  }
}

// The workers that met on one block of C share out its rows, and add to each in the order of k.
template <class T>
void add_partial_sums(GemmJob<T>& job, Index worker) {
  const Matrix<T> c = part_of(job.problem, job.plan, worker).c;
  const Index slices = job.plan.parts.k;
  const Index slice = worker % slices;
  const Interval rows = interval(c.rows, slices, 1, slice);
  for (Index other = 1; other < slices; ++other) {
    const auto terms = as_reals(partial_sum(job, c, worker - slice + other));
    update(c.block(rows.first, 0, rows.size, c.columns), T(1), &terms(rows.first, 0),
           terms.row_stride, T(1));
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
