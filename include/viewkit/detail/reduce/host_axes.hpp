// A reduction along axes on a CPU, as matrices with a row for each output and a column for each
// term. Threads share out the outputs or, where those are few, the terms.
#pragma once

#include <memory>

#include <viewkit/detail/reduce/axes_problem.hpp>
#include <viewkit/detail/reduce/host_blocks.hpp>

namespace viewkit::detail::reduce {

/// Stores outputs that have no gaps between them. Results may overload it.
template <class Results, class Sum>
void store_neighbours(const Results& results, const Displacement& origin, const Displacement& step,
                      const Sum* __restrict__ sums, Index count) {
  for (Index i = 0; i < count; ++i) results(origin + Displacement{step.x, step.y, 1} * i, sums[i]);
}

template <class Rule, class X, class Y, class Results>
class HostAxes {
  using Sum = typename Rule::Sum;
  using T = typename Rule::Element;
  /// The number of rows whose sums fit the L1 cache.
  static constexpr Index band = band_bytes / sizeof(Sum);

 public:
  HostAxes(const Rule& rule, const AxesProblem<X, Y>& problem, const Results& results)
      : rule_(rule),
        results_(results),
        problem_(problem),
        rows_(problem_.kept.take(problem.kept.first_long_axis(4))) {
    Axes& reduced = problem_.reduced;
    const int d =
        reduced.first_long_axis(greater<Index>(4, matrix_terms / greater<Index>(rows_.extent, 1)));
    layers_.rank = greater(d, 1);
    for (int finer = 0; finer < d; ++finer) layers_.at[finer] = reduced.take(0);
    columns_ = reduced.take(0);
    outputs = problem.kept.size();
    terms = columns_.extent * reduced.size();
  }

  /// Computes and stores some outputs.
  void reduce_outputs(Index begin, Index end) const {
    alignas(64) char memory[band * sizeof(Sum)];
    auto* const sums = reinterpret_cast<Sum*>(memory);
    for_each_band(begin, end, [&](const Displacement& origin, Index, Index height) {
      if (terms == columns_.extent && layers_.size() == 1 &&
          stored_rows(rule_, Outputs<Results>{results_, origin.out, rows_.step.out},
                      x_from(origin, height, terms), y_from(origin, height, terms)))
        return;
      std::uninitialized_fill_n(sums, height, Sum());
      for_each_stretch(0, terms, columns_.extent, terms, [&](Index run, Index first, Index count) {
        add(sums, origin, height, run, first, count);
      });
      store(sums, origin, height);
    });
  }

  /// Sets `sums` to some terms of every output. An operand that they share is read once.
  void reduce_terms(Sum* sums, Index begin, Index end) const {
    std::uninitialized_fill_n(sums, outputs, Sum());
    const bool shares = rows_.step.x == 0 || rows_.step.y == 0;
    for_each_stretch(begin, end, columns_.extent, shares ? shared_terms : terms,
                     [&](Index run, Index first, Index count) {
                       for_each_band(0, outputs,
                                     [&](const Displacement& origin, Index position, Index height) {
                                       add(sums + position, origin, height, run, first, count);
                                     });
                     });
  }

  /// Joins and stores some outputs of `parts` calls of reduce_terms, whose sums are `stride` apart.
  void finish_outputs(Sum* sums, Index parts, Index stride, Index begin, Index end) const {
    for (Index part = 1; part < parts; ++part) {
      for (Index i = begin; i < end; ++i) sums[i].join(sums[part * stride + i]);
    }
    for_each_band(begin, end, [&](const Displacement& origin, Index position, Index height) {
      store(sums + position, origin, height);
    });
  }

  Index outputs;
  Index terms;  ///< Of one layer.

 private:
  template <class Visit>
  void for_each_band(Index begin, Index end, const Visit& visit) const {
    for_each_stretch(begin, end, rows_.extent, band, [&](Index outer, Index first, Index height) {
      visit(problem_.kept.offset(outer) + rows_.step * first, outer * rows_.extent + first, height);
    });
  }

  Matrix<const X> x_from(const Displacement& at, Index height, Index count) const {
    return {problem_.x + at.x, height, count, rows_.step.x, columns_.step.x};
  }
  auto y_from(const Displacement& at, Index height, Index count) const {
    if constexpr (Rule::operands == 2) {
      return Matrix<const Y>{problem_.y + at.y, height, count, rows_.step.y, columns_.step.y};
    } else {
      return x_from(at, height, count);
    }
  }

  void add(Sum* sums, const Displacement& origin, Index height, Index run, Index first,
           Index count) const {
    const Displacement at = origin + problem_.reduced.offset(run) + columns_.step * first;
    const Index layers = layers_.size(), width = layers == 1 ? count : layer_terms;
    for (Index j = 0; j < count; j += width) {
      for (Index layer = 0; layer < layers; ++layer)
        add(sums, at + columns_.step * j + layers_.offset(layer), height, lesser(width, count - j));
    }
  }

  void add(Sum* sums, const Displacement& at, Index height, Index count) const {
    if constexpr (std::is_same_v<X, T> && std::is_same_v<Y, T>) {
      add_rows(rule_, sums, x_from(at, height, count), y_from(at, height, count));
    } else {
      add_mixed_rows(rule_, sums, x_from(at, height, count), y_from(at, height, count));
    }
  }

  void store(const Sum* __restrict__ sums, Displacement origin, Index height) const {
    const Results results = results_;  // Local copies, so that stores cannot alias them.
    const Displacement step = rows_.step;
    if (step.out == 1) return store_neighbours(results, origin, step, sums, height);
    for (Index i = 0; i < height; ++i) results(origin + step * i, sums[i]);
  }

  Rule rule_;
  Results results_;
  AxesProblem<X, Y> problem_;  // Without the axes below.
  Axis rows_;
  Axis columns_;
  Axes layers_;  // Finer than the columns, but too short to be them.
};

template <class Exec, class Rule, class X, class Y, class Results>
void host_axes(const Exec& exec, const char* label, const Rule& rule,
               const AxesProblem<X, Y>& problem, const Results& results) {
  using Sum = typename Rule::Sum;
  const HostAxes<Rule, X, Y, Results> work(rule, problem, results);
  const Index outputs = work.outputs, terms = work.terms;
  const Index bytes = outputs * (Rule::operands * problem.reduced.size() + 1) * Index{sizeof(X)};
  const Index threads = host_threads_for(exec, bytes);
  const auto for_each_piece_of = [&](Index size, Index pieces, const auto& visit) {
    launch_range(exec, label, pieces, [&](Index piece) {
      visit(piece, piece_begin(size, piece, pieces), piece_begin(size, piece + 1, pieces));
    });
  };

  const bool has_whole_rows =
      problem.runs_along_memory() && terms < shared_terms * threads && outputs >= 8 * threads;
  if (has_whole_rows || bytes < 2 * bytes_per_host_thread || terms < 64 * threads ||
      outputs * Index{sizeof(Sum)} > partial_sums_bytes) {
    return for_each_piece_of(
        outputs, threads, [&](Index, Index begin, Index end) { work.reduce_outputs(begin, end); });
  }

  const Index stride = round_up(outputs, 16) + 16;  // So that threads share no cache line.
  const Workspace<Exec> workspace(exec, threads * stride * sizeof(Sum));
  Sum* const sums = workspace.template data<Sum>();
  for_each_piece_of(terms, threads, [&](Index piece, Index begin, Index end) {
    work.reduce_terms(sums + piece * stride, begin, end);
  });
  for_each_piece_of(outputs, host_threads_for(exec, threads * outputs * sizeof(Sum)),
                    [&](Index, Index begin, Index end) {
                      work.finish_outputs(sums, threads, stride, begin, end);
                    });
}

}  // namespace viewkit::detail::reduce
