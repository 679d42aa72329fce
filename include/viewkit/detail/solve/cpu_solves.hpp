// The kernels of src/cpu/solve/. Needs no Kokkos.
#pragma once

#include <type_traits>

#include <viewkit/detail/solve/arithmetic.hpp>
#include <viewkit/detail/solve/batch.hpp>
#include <viewkit/detail/solve/tuning.hpp>

namespace viewkit::detail::cpu {

/// The work of a solve::Reflector. Either x's rows are contiguous, or its columns and v are.
template <class Real>
struct Reflection {
  Real head;
  Real weight;
  Matrix<const Real> v;
  Matrix<Real> x;
  bool measures;
};

template <class Real>
struct RealSolveKernels {
  Index lanes;

  /// Does a batch on the calling thread with a lane for each matrix, by any method but least
  /// squares. The workspace is aligned to 64 bytes.
  void (*run)(const solve::Batch<Real>& batch, void* workspace);

  /// Returns the longest column below the first row, if it measures.
  solve::Heaviest<Real> (*reflect)(const Reflection<Real>& reflection);

  /// For the matrix with a longer pitch, right-hand sides and pivots.
  Index workspace_bytes(Index n) const {
    return round_up(n * (n + 2 + solve::CpuTuning::lane_columns) * lanes * sizeof(Real), 64);
  }
};

struct SolveKernels {
  RealSolveKernels<float> floats;
  RealSolveKernels<double> doubles;

  template <class Real>
  const RealSolveKernels<Real>& of() const {
    if constexpr (std::is_same_v<Real, float>) {
      return floats;
    } else {
      return doubles;
    }
  }
};

const SolveKernels& solve_kernels();

}  // namespace viewkit::detail::cpu
