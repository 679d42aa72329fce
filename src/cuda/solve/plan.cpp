#include "cuda/solve/plan.hpp"

#include <viewkit/detail/core/packet.hpp>

namespace viewkit::detail::cuda {
namespace {

using solve::Batch, solve::Job, solve::Method;

constexpr int warp = 32;

template <class T>
Index problem_bytes(const Batch<T>& batch) {
  const bool has_all_columns = batch.method == Method::least_squares;
  const Index others = has_all_columns ? (batch.m() + batch.n()) * batch.right_sides() : 0;
  return (batch.m() * batch.n() + others) * Index{sizeof(T)};
}

template <class T>
bool suits(const SolveKernel& kernel, const Batch<T>& batch, const SolveTuning& tuning) {
  if (kernel.method != batch.method) return false;
  if (kernel.side > 0)
    return batch.n() <= kernel.side && problem_bytes(batch) <= tuning.solo_lu_bytes;
  if (batch.method == Method::least_squares)
    return kernel.lanes > 1 || problem_bytes(batch) <= tuning.solo_least_squares_bytes;
  if (kernel.lanes == 1) return problem_bytes(batch) <= tuning.solo_cholesky_bytes;
  return kernel.lanes == 0 || batch.n() <= kernel.lanes;
}

/// Odd strides spread the threads of a warp over the banks, whichever index tells them apart.
/// Those that hold a row each read it in packets, and past its end up to a whole panel.
template <class T>
SolvePlan lay_out(const Batch<T>& batch, const SolveKernel& kernel, int problems, int columns) {
  const auto m = static_cast<int>(batch.m()), n = static_cast<int>(batch.n());
  const bool is_least_squares = batch.method == Method::least_squares;
  const bool by_rows = kernel.lanes != 1 && !is_least_squares;
  const int group = kernel.lanes == 0 ? static_cast<int>(round_up(n, warp)) : kernel.lanes;

  SolvePlan plan{kernel.entry, {problems, group}, 0};
  const auto shelf = [&](int height, int width, int pitch, int step, int size) {
    const Shelf added{plan.shared_bytes, height, width, pitch, step};
    plan.shared_bytes += static_cast<int>(round_up(problems * step * size, packet_bytes));
    return added;
  };
  const auto plain = [&](int height, int width, int size) {
    const int pitch = kernel.lanes == 1 ? width : width | 1;
    return shelf(height, width, pitch, height * width == 0 ? 0 : height * pitch | 1, size);
  };

  Shelves& all = plan.shelves;
  if (by_rows) {
    const int pitch = static_cast<int>(round_up(n, row_panel)) + packet_size<T>;
    all.a = shelf(n, n, pitch, (n * pitch / packet_size<T> | 1) * packet_size<T>, sizeof(T));
    all.notices = shelf(0, 0, 0, 2 * divide_up(group, warp), notice_bytes<T>).offset;
  } else if (kernel.side > 0) {
    all.a = shelf(n, n, kernel.side, kernel.side * kernel.side | 1, sizeof(T));
  } else {
    all.a = plain(m, n, sizeof(T));
  }
  all.b = plain(m, columns, sizeof(T));
  all.x = is_least_squares ? plain(n, columns, sizeof(T)) : all.b;
  all.pivots = plain(n, batch.method == Method::lu, sizeof(int));
  return plan;
}

template <class T>
void connect(Shelf& shelf, const solve::Stack<T>& stack, const Shelves& all,
             bool is_lower = false) {
  shelf.transfer =
      Transfer::along({{{shelf.columns, {stack.first.column_stride, 1, 0, -1}},
                        {shelf.rows, {stack.first.row_stride, shelf.pitch, 0, is_lower}},
                        {all.problems, {stack.step, shelf.step, -1, 0}}}},
                      all.problems * all.group);
}

template <class T>
std::optional<SolvePlan> plan_for(const Batch<T>& batch, const SolveKernel& kernel,
                                  int shared_limit, const SolveTuning& tuning) {
  const auto bytes = [&](int problems, int columns) {
    return lay_out(batch, kernel, problems, columns).shared_bytes;
  };
  const int group = lay_out(batch, kernel, 1, 0).shelves.group;
  int problems = static_cast<int>(divide_up(warp, group));

  auto columns = static_cast<int>(batch.right_sides());
  if (batch.method != Method::least_squares) {
    columns = lesser<int>(columns, group == 1 ? batch.n() : group);
    while (columns > 1 && bytes(problems, columns) > shared_limit) columns = (columns + 1) / 2;
  }
  if (bytes(problems, columns) > shared_limit) return std::nullopt;

  const int most_threads = group == 1 ? most_solo_threads : most_group_threads;
  const Index wanted = greater<Index>(tuning.block_threads / group,
                                      batch.a.is_interleaved() ? tuning.run_bytes / sizeof(T) : 1);
  while (problems < lesser(wanted, batch.count) && 2 * problems * group <= most_threads &&
         bytes(2 * problems, columns) * tuning.resident_blocks <= shared_limit)
    problems *= 2;

  SolvePlan plan = lay_out(batch, kernel, problems, columns);
  Shelves& all = plan.shelves;
  connect(all.a, batch.a, all, batch.is_lower());
  connect(all.b, batch.b, all);
  connect(all.x, batch.x, all);
  connect(all.pivots, batch.pivots, all);
  return plan;
}

}  // namespace

template <class T>
std::optional<SolvePlan> plan_solve(const Batch<T>& batch, const std::vector<SolveKernel>& table,
                                    int shared_limit, const SolveTuning& tuning) {
  const Index longest = greater(batch.m(), batch.n());
  const Index columns = batch.method == Method::least_squares ? batch.right_sides() : 0;
  if (lesser(batch.m(), batch.n()) == 0 || greater(longest, columns) > shared_limit ||
      problem_bytes(batch) > shared_limit)
    return std::nullopt;
  for (const SolveKernel& kernel : table) {
    if (!suits(kernel, batch, tuning)) continue;
    if (const auto plan = plan_for(batch, kernel, shared_limit, tuning)) return plan;
  }
  return std::nullopt;
}

template decltype(plan_solve<float>) plan_solve<float>;
template decltype(plan_solve<double>) plan_solve<double>;
template decltype(plan_solve<Complex<float>>) plan_solve<Complex<float>>;
template decltype(plan_solve<Complex<double>>) plan_solve<Complex<double>>;

}  // namespace viewkit::detail::cuda
