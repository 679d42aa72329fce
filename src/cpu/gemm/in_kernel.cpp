// Products inside a user's kernel, for sides that its compiler does not know. They are compiled
// here, since a caller that grows too much stops having Kokkos's own small functions inlined.
#include <array>
#include <utility>

#include <viewkit/detail/gemm/one_thread.hpp>

namespace viewkit::detail::cpu {
namespace {

constexpr int most_held_columns = 4, most_held_terms = 8;

/// `width` columns of C from j on. Those of B are held, so strides cost nothing in the loop.
template <class T, int width, int depth>
void multiply_held(const GemmProblem<T>& problem, Index j) {
  const Matrix<const T> a = problem.a;
  const Matrix<T> c = problem.c.block(0, j, problem.m(), width);
  const T alpha = problem.alpha, beta = problem.beta;
  T held[depth][width];
  unrolled(0, depth, [&](int p) VIEWKIT_INLINED {
    unrolled(0, width, [&](int s) VIEWKIT_INLINED { held[p][s] = problem.b(p, j + s); });
  });
  for (Index i = 0; i < c.rows; ++i) {
    T sums[width];
    unrolled(0, width, [&](int s) VIEWKIT_INLINED { sums[s] = a(i, 0) * held[0][s]; });
    unrolled(1, depth, [&](int p) VIEWKIT_INLINED {
      unrolled(0, width, [&](int s) VIEWKIT_INLINED { sums[s] += a(i, p) * held[p][s]; });
    });
    if (problem.reads_c()) {
      unrolled(0, width,
               [&](int s) VIEWKIT_INLINED { c(i, s) = alpha * sums[s] + beta * c(i, s); });
    } else {
      unrolled(0, width, [&](int s) VIEWKIT_INLINED { c(i, s) = alpha * sums[s]; });
    }
  }
}

template <class T, int... numbers>
constexpr auto held_kernels(std::integer_sequence<int, numbers...>) {
  return std::array{
      &multiply_held<T, numbers % most_held_columns + 1, numbers / most_held_columns + 1>...};
}

template <class T>
[[gnu::noinline]] void multiply_larger(const GemmProblem<T>& problem) {
  problem.n() == 1 ? compute_any_sides<4, 1>(problem) : compute_any_sides<4, 4>(problem);
}

}  // namespace

template <class T>
void multiply_in_kernel(const GemmProblem<T>& problem) {
  static constexpr auto kernels =
      held_kernels<T>(std::make_integer_sequence<int, most_held_columns * most_held_terms>());
  const Index n = problem.n(), k = problem.k();
  if (k == 0 || k > most_held_terms || problem.alpha == 0 ||
      problem.m() * n * k >= InKernelTuning::least_call_terms)
    return multiply_larger(problem);
  const auto* const of_depth = &kernels[(k - 1) * most_held_columns];
  Index j = 0;
  for (; n - j > most_held_columns; j += most_held_columns)
    of_depth[most_held_columns - 1](problem, j);
  if (j < n) of_depth[n - j - 1](problem, j);
}

template <class T>
void multiply_slices(const GemmProblem<T>& first, const Axis* axes, int count) {
  // Axes join the columns, and then the line of problems, as long as they continue them.
  Axis columns{first.n(), {0, first.b.column_stride, first.c.column_stride}}, line;
  const auto extend = [&](Axis& run) {
    for (; count > 0; ++axes, --count) {
      if (run.extent == 1) run.step = axes->step;
      const Displacement next = run.step * run.extent;
      if (axes->extent > 1 && (axes->step.y != next.y || axes->step.out != next.out)) return;
      run.extent *= axes->extent;
    }
  };
  extend(columns);
  extend(line);

  GemmProblem<T> wide = first;
  wide.b = {first.b.data, first.k(), columns.extent, first.b.row_stride, columns.step.y};
  wide.c = {first.c.data, first.m(), columns.extent, first.c.row_stride, columns.step.out};
  Index lines = 1;
  for (int d = 0; d < count; ++d) lines *= axes[d].extent;
  for (Index number = 0; number < lines; ++number) {
    GemmProblem<T> own = wide;
    for (Index d = 0, rest = number; d < count; rest /= axes[d++].extent)
      own = own.displaced(axes[d].step * (rest % axes[d].extent));
    if (own.has_row_major_c()) {
      multiply_alone(own, line);
    } else {
      multiply_alone(own.transposed(), {line.extent, {line.step.y, 0, line.step.out}});
    }
  }
}

template void multiply_slices(const GemmProblem<float>&, const Axis*, int);
template void multiply_slices(const GemmProblem<double>&, const Axis*, int);
template void multiply_in_kernel(const GemmProblem<float>&);
template void multiply_in_kernel(const GemmProblem<double>&);

}  // namespace viewkit::detail::cpu
