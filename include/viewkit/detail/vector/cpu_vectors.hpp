// The copies of formula.hpp in src/cpu/. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/complex.hpp>

namespace viewkit::detail::cpu {

template <class T>
struct AxpbyKernel {
  void (*run)(const T& alpha, const Matrix<const T>& x, const T& beta, const Matrix<T>& y);
};

struct AxpbyKernels : AxpbyKernel<float>,
                      AxpbyKernel<double>,
                      AxpbyKernel<Unaligned<Complex<float>>>,
                      AxpbyKernel<Unaligned<Complex<double>>> {};

/// The kernels for this CPU.
const AxpbyKernels& axpby_kernels();

template <class T>
void axpby(const T& alpha, const Matrix<const T>& x, const T& beta, const Matrix<T>& y) {
  using Plain = Unaligned<T>;
  static_cast<const AxpbyKernel<Plain>&>(axpby_kernels())
      .run(convert<Plain>(alpha), x.template as<const Plain>(), convert<Plain>(beta),
           y.template as<Plain>());
}

double modulus(double re, double im);

template <class Real>
struct ModuliKernel {
  void (*run)(const Vector<const Unaligned<Complex<Real>>>& x, double* moduli);
  /// The largest magnitude_bits in a matrix with contiguous rows.
  BitsOf<Real> (*largest)(const Matrix<const Real>& x);
  /// Raises largest[i] to that of row i, in a matrix with contiguous columns.
  void (*largest_of_rows)(BitsOf<Real>* largest, const Matrix<const Real>& x);
};

struct ModuliKernels : ModuliKernel<float>, ModuliKernel<double> {};

/// The kernels for this CPU.
const ModuliKernels& moduli_kernels();

}  // namespace viewkit::detail::cpu
