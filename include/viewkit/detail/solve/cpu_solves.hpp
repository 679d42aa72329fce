// The kernels of src/cpu/solve/. Needs no Kokkos.
#pragma once

#include <tuple>

#include <viewkit/detail/solve/arithmetic.hpp>
#include <viewkit/detail/solve/batch.hpp>
#include <viewkit/detail/solve/tuning.hpp>

namespace viewkit::detail::cpu {

/// The arguments of a solve::Reflector. Either x's rows are contiguous, or its columns and v are.
template <class Real>
struct Reflection {
  Real head;
  Real tau;
  Matrix<const Real> v;
  Matrix<Real> x;
  bool measures;
};

/// Solves a range of a batch on the calling thread. The workspace is aligned to 64 bytes.
template <class Algorithm>
using RunRange = void (*)(const solve::Batch<Algorithm>& batch, const solve::BatchRange& range,
                          void* workspace);

/// Kernels with a SIMD lane for each matrix. Their WorkspaceLayout counts in vectors.
template <class... Algorithms>
struct LaneKernels {
  template <class Algorithm>
  static constexpr bool has = (std::is_same_v<Algorithm, Algorithms> || ...);

  std::tuple<RunRange<Algorithms>...> runs;
};

template <class Real, class... T>
using LaneKernelsFor =
    LaneKernels<solve::Systems<T>..., solve::Substitution<T>..., solve::Determinant<T>...,
                solve::Qr<T>..., solve::ApplyQ<T>..., solve::Eigh<T>..., solve::Svd<T>...,
                solve::LeastSquares<T>..., solve::PseudoInverse<T>...,
                solve::PivotedPseudoInverse<T>..., solve::BandSolve<Real>>;

/// For one precision.
template <class Real>
struct RealSolveKernels {
  using InLanes = LaneKernelsFor<Real, Real, Unaligned<Complex<Real>>>;

  Index lanes;
  bool has_fma;  ///< If so, each lane has the bits of Strict numbers.
  InLanes in_lanes;

  /// If `measures` is set, returns the longest column of x below the first row.
  solve::ArgMax<Real> (*reflect)(const Reflection<Real>& reflection);
};

using SolveKernels = std::tuple<RealSolveKernels<float>, RealSolveKernels<double>>;

const SolveKernels& solve_kernels();

}  // namespace viewkit::detail::cpu
