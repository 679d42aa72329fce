// The words of explain_gemm.
#include <viewkit/detail/gemm/cpu_plan.hpp>
#include <viewkit/detail/gemm/plan.hpp>

namespace viewkit::detail {
namespace {

std::string sides(Index m, Index n, Index k) {
  return std::to_string(m) + " x " + std::to_string(n) + " x " + std::to_string(k);
}

}  // namespace

std::string plan_text(const GemmRequest& request, const GemmPlan& plan) {
  const GemmPiece& piece = plan.piece;
  switch (plan.route) {
    case Route::pieces: return "in pieces of " + sides(piece.m, piece.n, piece.k) + "; ";
    case Route::widen:
      if (!plan.copies_a && !plan.copies_b) return "";
      return plan.copies_a && plan.copies_b ? "widen both operands into workspace; "
                                            : "widen one operand into workspace; ";
    case Route::real_by_complex:
      return std::string("real times complex as one real product") +
             (plan.copies_b || plan.copies_c ? ", by way of workspace; " : "; ");
    case Route::deinterleave: return "interleaved matrices by way of dense ones; ";
    case Route::staged_epilogue: return "sums into workspace, with a separate epilogue; ";
    case Route::split_k:
      return "split-K " + std::to_string(divide_up(request.k, piece.k)) + " as a batch; ";
    case Route::scale: return "no terms: C = beta C";
    case Route::gemv: return "tuned: gemv";
    case Route::cpu_direct: return "tuned: microkernels on one thread, no workspace";
    case Route::cpu_interleaved: return "tuned: a vector lane for each matrix, in cache blocks";
    case Route::small_products: return "portable register tiles";
    case Route::tiled: return "tiled";
    case Route::reduce: return "reduce";
    case Route::kokkos_kernels: return "kokkos_kernels";
    default: return plan.launch && plan.launch->is_emulated ? "split: " : "tuned: ";
  }
}

std::string cpu::plan_text(const BlockedPlan& plan) {
  const std::string packed = plan.pack_a && plan.pack_b   ? "both operands"
                             : plan.pack_a || plan.pack_b ? "one operand"
                                                          : "nothing";
  return std::to_string(plan.workers) + (plan.workers == 1 ? " thread" : " threads") +
         (plan.parts.k > 1 ? ", split-K " + std::to_string(plan.parts.k) : "") + ", microkernel " +
         std::to_string(plan.tile.m) + " x " + std::to_string(plan.tile.n) + ", cache block " +
         sides(plan.block.m, plan.block.n, plan.block.k) + ", packs " + packed + ", workspace " +
         std::to_string(plan.workspace_bytes()) + " bytes";
}

}  // namespace viewkit::detail
