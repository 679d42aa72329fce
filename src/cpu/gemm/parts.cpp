// Each worker's parts of one product.
#include <viewkit/detail/gemm/cpu_plan.hpp>

#include <utility>

#include "cpu/gemm/in_order.hpp"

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

struct Part {
  Interval rows;
  Interval columns;
  Interval depth;

  /// Parts are numbered with k running fastest.
  template <class Problem>
  Part(const Problem& problem, const GemmPlan& plan, Index number)
      : rows{0, problem.m()}, columns{0, problem.n()}, depth{0, problem.k()} {
    if (plan.part_count() == 1) return;
    const auto [m, n, k] = plan.parts;
    rows = interval(rows.size, m, plan.tile.m, number / k / n);
    columns = interval(columns.size, n, plan.tile.n, number / k % n);
    depth = interval(depth.size, k, plan.span > 0 ? plan.span : plan.tile.k, number % k);
  }

  template <class Problem>
  Problem of(const Problem& problem) const {
    return problem.part(rows.first, columns.first, depth.first, rows.size, columns.size,
                        depth.size);
  }
};

/// Where a worker whose part is not the first along k puts its product, in place of `c`.
template <class E, class T>
Matrix<T> partial_sum(const GemmJob<E, T>& job, const Matrix<T>& c, Index worker) {
  char* const buffer = job.workspace + (worker + 1) * job.plan.worker_bytes() - job.plan.sum_bytes;
  return {reinterpret_cast<T*>(buffer), c.rows, c.columns, c.columns, 1};
}

template <class T>
T* span_sums(const GemmJob<T>& job) {
  return reinterpret_cast<T*>(job.workspace + job.plan.workers * job.plan.worker_bytes());
}

template <class T, class Real>
void multiply_part_in_order(const GemmJob<T>& job, const GemmProblem<T>& whole, Part part,
                            Real* a_buffer, Real* b_buffer) {
  const GemmPlan& plan = job.plan;
  const auto multiply = [&](const GemmProblem<T>& own) {
    multiply_in_order(own, {}, plan, a_buffer, b_buffer,
                      reinterpret_cast<T*>(reinterpret_cast<char*>(b_buffer) + plan.b_bytes),
                      plan.sum_bytes);
  };
  if (plan.span == 0) return multiply(part.of(whole));
  const Interval depth = std::exchange(part.depth, {0, plan.span});
  for (Index p = depth.first; p < depth.first + depth.size; p += plan.span) {
    T* const sums = span_sums(job) + p / plan.span * whole.m() * whole.n();
    multiply(part.of(whole.terms(p, plan.span).product_into(sums)));
  }
}

/// Workers share out the entries of C.
template <class T>
void add_spans(const GemmJob<T>& job, Index worker) {
  using Number = KernelType<T>;
  constexpr int strip = 512 / sizeof(T);
  const auto problem = as_computed(job.problem).template as<Number>();
  const PartialSums<Number> partials{
      reinterpret_cast<const Number*>(span_sums(job)), problem.m() * problem.n(),
      divide_up(problem.k(), job.plan.span), group_terms<T> / job.plan.span};
  const auto [begin, size] = interval(partials.entries, job.plan.workers, job.plan.tile.k, worker);
  for (Index first = begin; first < begin + size; first += strip) {
    const auto count = static_cast<int>(lesser<Index>(strip, begin + size - first));
    Number sums[strip];
    partials.add_up(first, count, sums);
    const Number* sum = sums;
    for_each_stretch(first, first + count, problem.n(), strip, [&](Index i, Index j, Index length) {
      while (length-- > 0) problem.store(i, j++, *sum++);
    });
  }
}

}  // namespace

template <class E, class T>
void multiply_parts(GemmJob<E, T>& job, Index worker) {
  const GemmPlan plan = job.plan;
  char* const buffers = job.workspace + worker * plan.worker_bytes();
  auto* const a_buffer = reinterpret_cast<RealOf<T>*>(buffers);
  auto* const b_buffer = reinterpret_cast<RealOf<T>*>(buffers + plan.a_bytes);
  const auto whole = as_computed(job.problem);
  for (Index number = worker; number < plan.part_count(); number = plan.workers + job.taken++) {
    const Part part(whole, plan, number);
    if (whole.is_reproducible) {
      if constexpr (std::is_same_v<E, T>)
        multiply_part_in_order(job, whole, part, a_buffer, b_buffer);
    } else {
      auto own = part.of(whole);
      if (part.depth.first > 0) {
        own.c = partial_sum(job, own.c, worker);
        own.beta = 0;
      }
      multiply_blocks(own, {}, plan, a_buffer, b_buffer);
    }
    if (plan.workers == plan.part_count()) break;  // Small products would notice the counter.
  }
}

// The workers that met on one block of C share out its memory, and add to it in the order of k.
template <class E, class T>
void add_partial_sums(GemmJob<E, T>& job, Index worker) {
  if constexpr (std::is_same_v<E, T>) {
    if (job.plan.span > 0) return add_spans(job, worker);
  }
  const auto whole = as_computed(job.problem);
  const Matrix<T> c = Part(whole, job.plan, worker).of(whole).c;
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

#define VIEWKIT_FOR_TYPES(...)                                \
  template void multiply_parts(GemmJob<__VA_ARGS__>&, Index); \
  template void add_partial_sums(GemmJob<__VA_ARGS__>&, Index);
VIEWKIT_FOR_TYPES(float)
VIEWKIT_FOR_TYPES(double)
VIEWKIT_FOR_TYPES(std::complex<float>)
VIEWKIT_FOR_TYPES(std::complex<double>)
VIEWKIT_FOR_TYPES(AnyNumber, float)
VIEWKIT_FOR_TYPES(AnyNumber, double)
#undef VIEWKIT_FOR_TYPES

}  // namespace viewkit::detail::cpu
