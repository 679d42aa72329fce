// A complex number laid out as Kokkos::complex, for kernels that do not include Kokkos.
#pragma once

#include <viewkit/detail/core/macros.hpp>

namespace viewkit::detail::cuda {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re;
  Real im;

  Complex() = default;
  VIEWKIT_INLINE Complex(Real real, Real imaginary = 0) : re(real), im(imaginary) {}

  VIEWKIT_INLINE friend bool operator==(Complex x, Complex y) {
    return x.re == y.re && x.im == y.im;
  }
  VIEWKIT_INLINE friend Complex operator+(Complex x, Complex y) {
    return {x.re + y.re, x.im + y.im};
  }
  VIEWKIT_INLINE friend Complex operator*(Complex x, Complex y) {
    return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
  }
};

template <class Real>
VIEWKIT_INLINE Real conjugate_if(bool, Real x) {
  return x;
}

template <class Real>
VIEWKIT_INLINE Complex<Real> conjugate_if(bool condition, Complex<Real> x) {
  return {x.re, condition ? -x.im : x.im};
}

}  // namespace viewkit::detail::cuda
