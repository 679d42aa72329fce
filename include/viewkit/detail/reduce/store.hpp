// From Views to the problems of the reductions, and from their sums to Views or to the host.
#pragma once

#include <optional>

#include <viewkit/detail/copy/copy.hpp>
#include <viewkit/detail/reduce/along.hpp>
#include <viewkit/detail/reduce/signatures.hpp>
#include <viewkit/detail/reduce/totals.hpp>

namespace viewkit::detail::reduce {

/// `out` has the shape of the output.
template <class... Views>
auto problem_along(const Along& axes, const Shape& out, const Views&... views) {
  return axes_problem(strided_of<const KernelElementOf<Views>>(views)..., set_of(axes), out);
}

template <class Out>
Rounded<KernelElementOf<Out>> rounded_into(const Out& out) {
  return {reinterpret_cast<KernelElementOf<Out>*>(data_of(out))};
}

/// Whether a kernel writes a rank-0 result. If not, the sum comes to the host, which writes it.
template <class Exec, class Result>
inline constexpr bool is_stored_by_kernel = !runs_on_host<Exec> && can_access<Exec, Result>;

template <class Result, class Total>
void store_on_host(const Result& result, const Total& total) {
  *data_of(result) = total.template value<ElementOf<Result>>();
}

/// Brings to the host the `count` sums that launch(Rounded) leaves unrounded. Waits for `exec`.
template <class Out, class Exec, class Sum, class Launch>
void fetch_sums(const Exec& exec, const char* label, Sum* sums, Index count, const Launch& launch) {
  if constexpr (runs_on_host<Exec>) {
    launch(Rounded<Out>{nullptr, sums});
  } else {
    const Workspace<Exec> workspace(exec, count * sizeof(Sum));
    launch(Rounded<Out>{nullptr, workspace.template data<Sum>()});
    const RawView to{reinterpret_cast<char*>(sums), {1, {count}, {1}}, sizeof(Sum), Memory::host};
    copy_raw(exec, to, to.packed_at(workspace.template data<char>(), Memory::device));
  }
  wait_for(exec, label);
}

/// The dot of two Views of any rank, for a result that goes to a View like Out. In the usual case
/// both are one run of Ts, and it is a dot of vectors.
template <class X, class Y, class Out = X, class T = KernelType<CommonOf<X, Y, Out>>>
class WholeDot {
  static constexpr bool is_mixed =
      !std::is_same_v<KernelElementOf<X>, T> || !std::is_same_v<KernelElementOf<Y>, T>;

 public:
  WholeDot(const X& x, const Y& y) {
    if constexpr (is_mixed) {
      runs_ = axes_problem(terms_of(x), terms_of(y), all_axes, {});
    } else if constexpr (rank_of<X> == 1) {
      x_ = vector_of<const T>(x);
      y_ = vector_of<const T>(y);
    } else {
      runs_ = axes_problem(terms_of(x), terms_of(y), all_axes, {});
      const Axis& run = runs_->reduced.at[0];
      x_ = {runs_->x, run.extent, run.step.x};
      y_ = {runs_->y, run.extent, run.step.y};
      if (runs_->reduced.rank == 1) runs_.reset();
    }
  }

  /// Waits for `exec`.
  template <class Exec>
  Total<T> total(const Exec& exec, Summation summation) const {
    if constexpr (is_mixed || most_rank_of<X> > 1) {
      if (runs_) return total_of_runs(exec, *runs_, summation);
    }
    return dot_total(exec, x_, y_, summation);
  }

  /// Does not block.
  template <class Exec, class Entry>
  void store(const Exec& exec, const Rounded<Entry>& result, Summation summation) const {
    if constexpr (is_mixed || most_rank_of<X> > 1) {
      if (runs_) return dots_along(exec, label, *runs_, result, summation);
    }
    dot_into(exec, x_, y_, result, summation);
  }

 private:
  static constexpr const char* label = "viewkit::dot";

  using Problem = AxesProblem<KernelElementOf<X>, KernelElementOf<Y>>;

  template <class Exec>
  static Total<T> total_of_runs(const Exec& exec, const Problem& runs, Summation summation) {
    Total<T> found{summation, {}, {}};
    with_sum<T>(label, summation, [&](auto sum) {
      fetch_sums<T>(exec, label, &sum, 1, [&](const Rounded<T>& results) {
        dots_along(exec, label, runs, results, summation);
      });
      found.set(sum);
    });
    return found;
  }

  Vector<const T> x_{};
  Vector<const T> y_{};
  std::optional<Problem> runs_;
};

}  // namespace viewkit::detail::reduce
