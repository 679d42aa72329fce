// The CPU GEMM of src/cpu/, as independent parts for any threads to run. Needs no Kokkos.
#pragma once

#include <atomic>
#include <complex>
#include <cstddef>
#include <string>

#include <viewkit/detail/core/any_number.hpp>
#include <viewkit/detail/gemm/problem.hpp>

namespace viewkit::detail::cpu {

/// A size or a count along each of a product's three dimensions.
struct Extents {
  Index m;
  Index n;
  Index k;
};

/// How one thread works through a product.
struct Blocking {
  Extents tile;   ///< Of the microkernel.
  Extents block;  ///< It multiplies one cache block of this size at a time.
  bool pack_a;
  bool pack_b;
  bool by_dots = false;       ///< Whether vectors run along k, for which B is packed by columns.
  bool a_by_columns = false;  ///< Whether a widened A keeps its contiguous columns.
  bool is_swapped = false;    ///< Whether a reproducible complex product was transposed.
};

/// How one product is cut up, at multiples of the tile. Parts are multiplied by workers, each with
/// buffers of its own.
struct BlockedPlan : Blocking {
  Index workers;  ///< No more than there are parts, and as many if k is cut.
  Extents parts;  ///< How many parts there are along each dimension.

  // The workspace holds these three buffers for each worker, in this order.
  Index a_bytes;
  Index b_bytes;
  Index carry_bytes;  ///< For in_order.hpp.

  /// Split-K: unless this is 0, the sums of so many splits of k follow the workers' buffers.
  Index splits;
  Index partial_bytes;
  /// The terms of a reproducible product's split: a chain's or a group's. Otherwise 0, and each
  /// part of k is a split.
  Index split_terms;

  Index part_count() const { return parts.m * parts.n * parts.k; }
  Index worker_bytes() const { return a_bytes + b_bytes + carry_bytes; }
  std::size_t workspace_bytes() const { return workers * worker_bytes() + partial_bytes; }
};

std::string plan_text(const BlockedPlan& plan);

/// What the workers on one product share. The operands' `E` is T or, in a real product that need
/// not be reproducible, AnyNumber.
template <class E, class T = E>
struct GemmJob {
  GemmProblem<E, T, T> problem;
  BlockedPlan plan;
  char* workspace;              ///< Fastest if aligned to 64 bytes.
  std::atomic<Index> taken{0};  ///< Parts handed out beyond each worker's first.
};

/// The `T` of the functions below, for a BLAS type. They see a complex number as a pair of reals.
template <class T>
using Scalar = std::conditional_t<is_complex<T>, std::complex<RealOf<T>>, T>;

/// Computes a line of problems on the calling thread, with 64 KiB of its stack. Fast for those
/// that fit the caches, or have a short side, and a row-major C. Reproducible ones take 32 KiB
/// more, and have at most one group of terms.
template <class T>
void multiply_alone(const GemmProblem<T>& first, const Axis& line = {});
template <class T>
void multiply_alone(const GemmProblem<AnyNumber, T, T>& first, const Axis& line = {});

/// The same for one problem with any C, where `T` is a BLAS type. It copies as little as it can.
template <class T>
void multiply_any_layout(const GemmProblem<T>& problem) {
  if constexpr (is_complex<T>) {
    multiply_alone(problem.with_row_major_c().template as<Scalar<T>>());
  } else if (problem.has_row_major_c()) {
    multiply_alone(problem);
  } else {
    multiply_alone(problem.transposed());
  }
}

/// Computes `count` real problems whose entries each follow the same entry of the one before. The
/// workspace is aligned to 64 bytes. A reproducible problem has at most one chain of terms.
template <class T>
void multiply_interleaved_blocks(const GemmProblem<T>& first, Index count, char* workspace);
inline constexpr Index interleaved_workspace_bytes = 512 << 10;

/// serial::gemm on floats or doubles. Any extent may be 0, and so may alpha.
template <class T>
void multiply_in_kernel(const GemmProblem<T>& problem);

/// The problems along `count` axes, the innermost first, which all share A. It has terms.
template <class T>
void multiply_slices(const GemmProblem<T>& first, const Axis* axes, int count);

/// Plans for at most `threads` workers. The product is fastest with a row-major C.
template <class E, class T>
BlockedPlan plan_gemm(const GemmProblem<E, T, T>& problem, int threads);

/// Multiplies the part with the worker's number, then any that are left. Workers never wait for
/// each other: they may run in any order on any number of threads, and give the same bits.
template <class E, class T>
void multiply_parts(GemmJob<E, T>& job, Index worker);

/// Where the plan has splits, this follows for each worker once all have multiplied.
template <class E, class T>
void add_partial_sums(GemmJob<E, T>& job, Index worker);

}  // namespace viewkit::detail::cpu
