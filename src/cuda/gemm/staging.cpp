#include "cuda/gemm/staging.hpp"

#include <algorithm>
#include <array>

#include <viewkit/detail/core/packet.hpp>

namespace viewkit::detail::cuda {
namespace {

/// An odd number of `step`s, which spreads rows, or problems, over the banks of shared memory.
int odd_pitch(int bytes, int step) { return static_cast<int>(divide_up(bytes, step) | 1) * step; }

Sweep sweep(Dimension dimension, Index extent, int size, int pitch, Index stride) {
  const auto whole = static_cast<int>(extent);
  return {dimension, whole, lesser(size, whole), {}, {}, pitch, 0, stride, 0};
}

/// Threads go along the dimensions in the order of global memory, and loop over what is left. The
/// loop with most turns is innermost.
void share_out(OperandBox& box, const GemmOperand& operand, std::array<Sweep, 3> sweeps,
               int threads) {
  box.type = operand.type;
  for (Sweep& sweep : sweeps) sweep.stride *= operand.bytes;
  std::sort(sweeps.begin(), sweeps.end(),
            [](const Sweep& x, const Sweep& y) { return x.stride < y.stride; });
  box.threads = 1;
  for (Sweep& sweep : sweeps) {
    const int width = lesser(sweep.size, threads / box.threads);
    sweep.below = Divisor(box.threads);
    sweep.width = Divisor(width);
    sweep.pitch_step = width * sweep.pitch;
    sweep.stride_step = width * sweep.stride;
    box.threads *= width;
    if (sweep.dimension == Dimension::terms) box.next_terms = sweep.size * sweep.stride;
  }
  std::sort(sweeps.begin(), sweeps.end(), [](const Sweep& x, const Sweep& y) {
    return x.size * y.width.value > y.size * x.width.value;
  });
  std::copy(sweeps.begin(), sweeps.end(), box.sweeps);
}

}  // namespace

Staging stage(const GemmRequest& request, const Kernel& kernel, const Box& box, int threads) {
  Staging plan{{request, box}};
  plan.tiles_down = Divisor(box.rows / kernel.rows);
  plan.tiles_across = Divisor(box.columns / kernel.columns);
  plan.tile_threads =
      box.problems * plan.tiles_down.value * plan.tiles_across.value * kernel.tile_threads;
  const int side = kernel.tile_threads == 1 ? 1 : 2;

  // Each operand is a stack of matrices with rows that a thread reads `run` elements at a time.
  const auto bytes_in = [&](const OperandBox& operand) {
    return &operand == &plan.c ? request.sum_bytes : staged_bytes(request);
  };
  int end = 0;
  const auto place = [&](OperandBox& operand, int problems, int rows, int columns, int run) {
    const int element = bytes_in(operand), step = lesser(run / side * element, packet_bytes);
    operand.start = end;
    operand.row_pitch = odd_pitch(columns * element, step);
    const int matrix = odd_pitch(rows * operand.row_pitch, step);
    operand.problem_pitch = problems > 1 ? matrix : 0;
    end = static_cast<int>(round_up(end + problems * matrix, packet_bytes));
  };
  const int a_problems = request.a.step == 0 ? 1 : box.problems;
  const int b_problems = request.b.step == 0 ? 1 : box.problems;
  place(plan.a, a_problems, box.terms, box.rows, kernel.rows);
  place(plan.b, b_problems, box.terms, box.columns, kernel.columns);
  plan.stage_bytes = end;
  plan.shared_bytes = box.terms < request.k ? 2 * end : end;
  plan.c_overlays = plan.tile_threads <= threads;
  if (plan.c_overlays) end = 0;
  place(plan.c, box.problems, box.rows, box.columns, kernel.columns);
  plan.shared_bytes = greater(plan.shared_bytes, end);

  // Each sweep has a pitch in shared memory, and a stride in global memory.
  const auto problems = [&](int size, int pitch, Index stride) {
    return sweep(Dimension::problems, request.problems, size, pitch, stride);
  };
  const auto rows = [&](int pitch, Index stride) {
    return sweep(Dimension::rows, request.m, box.rows, pitch, stride);
  };
  const auto columns = [&](int pitch, Index stride) {
    return sweep(Dimension::columns, request.n, box.columns, pitch, stride);
  };
  const auto terms = [&](int pitch, Index stride) {
    return sweep(Dimension::terms, request.k, box.terms, pitch, stride);
  };
  const GemmOperand &a = request.a, &b = request.b, &c = request.c;
  share_out(plan.a, a,
            {problems(a_problems, plan.a.problem_pitch, a.step),
             rows(bytes_in(plan.a), a.row_stride), terms(plan.a.row_pitch, a.column_stride)},
            threads);
  share_out(plan.b, b,
            {problems(b_problems, plan.b.problem_pitch, b.step),
             terms(plan.b.row_pitch, b.row_stride), columns(bytes_in(plan.b), b.column_stride)},
            threads);
  share_out(plan.c, c,
            {problems(box.problems, plan.c.problem_pitch, c.step),
             rows(plan.c.row_pitch, c.row_stride), columns(bytes_in(plan.c), c.column_stride)},
            threads);
  return plan;
}

}  // namespace viewkit::detail::cuda
