// How a request is to be computed. src/gemm/plan/choose.cpp decides, and dispatch.hpp carries it
// out. Needs no Kokkos.
#pragma once

#include <array>
#include <memory>
#include <string>

#include <viewkit/detail/gemm/request.hpp>
#include <viewkit/detail/gemm/tuning.hpp>

namespace viewkit::detail {

enum class Route {
  // These make smaller or simpler requests, each of which gets a plan of its own.
  pieces,           ///< One piece after another. Later pieces of k add to C.
  widen,            ///< The operands are copied to workspace, in the type of the sums.
  real_by_complex,  ///< A real A times a complex B, as a real product with twice the columns.
  deinterleave,     ///< Interleaved matrices pass through workspace, where they are dense.
  staged_epilogue,  ///< A B goes to workspace, and another kernel finishes C.
  split_k,          ///< The splits of k become a batch, whose sums another kernel adds in order.

  // These end in a kernel.
  scale,  ///< C = beta C.
  gemv,
  cpu_direct,       ///< Each product on one thread, without workspace.
  cpu_blocked,      ///< Threads share one product, in cache blocks.
  cpu_interleaved,  ///< A lane for each product, in cache blocks.
  cuda,             ///< A row of src/cuda/gemm/table.cuh.
  small_products,
  tiled,
  reduce,
  kokkos_kernels,
};

/// So many problems of a batch, and so much of each.
struct GemmPiece {
  Index count, m, n, k;
};

/// What code without CUDA's headers sees of a cuda::Launch.
struct KernelLaunch {
  double nanoseconds;  ///< As the cost model predicts.
  Index workspace_bytes;
  bool is_emulated;
  double byte_nanoseconds = 0;  ///< At the full rate of its GPU's memory.
};

namespace cuda {
std::string plan_text(const KernelLaunch& launch);
}

struct GemmPlan {
  Route route;
  GemmPiece piece = {};  ///< The largest, for Route::pieces. Route::split_k has only k.
  bool copies_a = false, copies_b = false, copies_c = false;
  std::shared_ptr<const KernelLaunch> launch = {};  ///< For Route::cuda.
};

/// The execution space, as far as it matters to a request's types.
struct Machine {
  bool is_cpu;
  Index threads;
  bool has_kokkos_kernels = false;
  bool has_vendor_blas = false;  ///< Behind Kokkos Kernels.
  int device = 0;
  /// Null unless there are CUDA kernels for the types.
  std::shared_ptr<const KernelLaunch> (*fastest_launch)(const GemmRequest&, int device) = nullptr;
};

GemmPlan choose(const GemmRequest& request, const Machine& machine);

/// Whether the request asks for GemmPath::split, or allows it and is large enough.
inline bool may_emulate(const GemmRequest& r) {
  const bool allows = r.arithmetic == Arithmetic::emulated && !r.is_interleaved &&
                      lesser(r.m, r.n) >= least_emulated_side;
  return (allows || r.path == GemmPath::split) && !r.is_mixed && r.k >= least_emulated_terms;
}

/// The most terms that the emulated kernels for its type take at a time: the least and the
/// greatest.
inline std::array<Index, 2> emulated_terms(const GemmRequest& r) {
  const Index split = most_split_terms / r.sum_reals;
  return {r.sum_bytes == 4 * r.sum_reals ? split : most_residue_terms,
          r.sum_type == NumberType::float32 ? split : most_residue_terms};
}

/// Whether the sums are floats, and A, B or C has 16-bit elements.
inline bool has_narrow_types(const GemmRequest& r) {
  return r.is_mixed && r.sum_type == NumberType::float32;
}

/// Whether the problems of a line lie between each other's entries in this operand.
inline bool is_interleaved(const GemmRequest& r, const GemmOperand& x) {
  return r.problems > 1 && x.step != 0 && x.step <= lesser(x.row_stride, x.column_stride);
}

/// Whether 16-bit tensor cores can take the operands as they are, or after realigning them.
inline bool suits_tensor_cores(const GemmRequest& r) {
  const auto is_dense = [&](const GemmOperand& x, Index entries) {
    return entries == 1 || !is_interleaved(r, x);
  };
  return has_narrow_types(r) && !r.is_reproducible() && r.a.bytes == 2 && r.a.type == r.b.type &&
         !r.is_interleaved && is_dense(r.a, r.m * r.k) && is_dense(r.b, r.k * r.n) &&
         is_dense(r.c, r.m * r.n);
}

/// One clause of explain_gemm.
std::string plan_text(const GemmRequest& request, const GemmPlan& plan);

/// A 16-bit A or B^T as tensor cores take it: contiguous lines that begin at multiples of 16 bytes.
struct OperandLines {
  bool is_transposed;  ///< Whether a line holds one term of all rows, and not the terms of one row.
  Index pitch;         ///< From one line to the next...
  Index step;          ///< ...and from one problem to the next; 0 if they share it.
  Index copy_bytes;    ///< Of the aligned copy, or 0 if the operand is read in place.

  static OperandLines of_a(const GemmRequest& request);
  static OperandLines of_b(const GemmRequest& request);
};

inline Index realigned_bytes(const GemmRequest& request) {
  return OperandLines::of_a(request).copy_bytes + OperandLines::of_b(request).copy_bytes;
}

}  // namespace viewkit::detail
