// The kernels of src/cpu/solve/. Needs no Kokkos.
#pragma once

#include <tuple>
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

/// Does a stretch of a batch on the calling thread. The workspace is aligned to 64 bytes.
template <class Algorithm>
using RunStretch = void (*)(const solve::Batch<Algorithm>& batch, const solve::Stretch& stretch,
                            void* workspace);

template <class Real>
struct RealSolveKernels {
  Index lanes;
  bool fuses;  ///< If so, each lane has the bits of Strict numbers.

  /// With a lane for each matrix, and workspace for a Slot of such vectors.
  std::tuple<RunStretch<solve::Systems<Real>>, RunStretch<solve::Substitution<Real>>,
             RunStretch<solve::Determinant<Real>>, RunStretch<solve::Qr<Real>>,
             RunStretch<solve::ApplyQ<Real>>, RunStretch<solve::PseudoInverse<Real>>,
             RunStretch<solve::Eigh<Real>>, RunStretch<solve::Svd<Real>>,
             RunStretch<solve::BandSolve<Real>>>
      across;

  /// Returns the longest column below the first row, if it measures.
  solve::Heaviest<Real> (*reflect)(const Reflection<Real>& reflection);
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
