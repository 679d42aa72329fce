// The CPU GEMM of src/cpu/, as independent parts for any threads to run. Needs no Kokkos.
#pragma once

#include <cstddef>

#include <viewkit/detail/gemm_problem.hpp>

namespace viewkit::detail::cpu {

/// A size or a count along each of a product's three dimensions.
struct Extents {
  Index m;
  Index n;
  Index k;
};

/// How one product is cut up. It depends only on the problem, the thread count and the CPU.
struct GemmPlan {
  Extents parts;  ///< How many parts there are along each dimension.
  Extents tile;   ///< Parts begin at multiples of this.
  Extents block;  ///< A part is multiplied one cache block of this size at a time.
  bool pack_a;
  bool pack_b;  ///< Without it, only a block whose rows end in mid-vector is packed.

  // The workspace holds these three buffers for each part, in this order.
  Index a_bytes;
  Index b_bytes;
  Index sum_bytes;

  Index part_count() const { return parts.m * parts.n * parts.k; }
  Index part_bytes() const { return a_bytes + b_bytes + sum_bytes; }
  std::size_t workspace_bytes() const { return part_count() * part_bytes(); }
};

// `T` is float, double or std::complex of them. All three functions take the same problem, which
// is fastest with a row-major C; `workspace` is aligned to 64 bytes.

/// Cuts the problem into at most `threads` parts.
template <class T>
GemmPlan plan_gemm(const GemmProblem<T>& problem, int threads);

/// Multiplies one part. Parts share no memory that they write and never wait for each other, so
/// they may run in any order on any number of threads.
template <class T>
void multiply_part(const GemmProblem<T>& problem, const GemmPlan& plan, char* workspace,
                   Index part);

/// Where `plan.parts.k > 1`, this follows for each part once all have been multiplied.
template <class T>
void add_partial_sums(const GemmProblem<T>& problem, const GemmPlan& plan, char* workspace,
                      Index part);

}  // namespace viewkit::detail::cpu
