// The one complex type that kernels know, and conversions between numbers. Needs no Kokkos.
#pragma once

#include <cstddef>

#include <viewkit/detail/core/number.hpp>
#include <viewkit/detail/core/wide.hpp>

namespace viewkit::detail {

/// Any library's complex numbers are reinterpreted as this, so it has their alignment and may alias
/// them.
template <class Real, std::size_t alignment = 2 * sizeof(Real)>
struct [[gnu::may_alias]] alignas(alignment) Complex {
  using value_type = Real;

  Real re;
  Real im;

  Complex() = default;
  VIEWKIT_INLINE Complex(Real real_value, Real imaginary_value = 0)
      : re(real_value), im(imaginary_value) {}

  VIEWKIT_INLINE Real real() const { return re; }
  VIEWKIT_INLINE Real imag() const { return im; }

  VIEWKIT_INLINE friend bool operator==(const Complex& x, const Complex& y) {
    return x.re == y.re && x.im == y.im;
  }
  VIEWKIT_INLINE friend Complex operator+(const Complex& x, const Complex& y) {
    return {x.re + y.re, x.im + y.im};
  }
  VIEWKIT_INLINE friend Complex operator-(const Complex& x, const Complex& y) {
    return {x.re - y.re, x.im - y.im};
  }
  VIEWKIT_INLINE friend Complex operator*(const Complex& x, const Complex& y) {
    return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
  }
  VIEWKIT_INLINE void operator+=(const Complex& other) { *this = *this + other; }
};

/// The type as which kernels read and write a T.
template <class T>
using KernelType = std::conditional_t<is_complex<T>, Complex<RealOf<T>, alignof(T)>, T>;

/// T with the full alignment that the CUDA kernels and Kokkos Kernels need.
template <class T>
using Aligned = std::conditional_t<is_complex<T>, Complex<RealOf<T>>, T>;

/// T with the least alignment that any library gives it, as the CPU kernels take it.
template <class T>
using Unaligned = std::conditional_t<is_complex<T>, Complex<RealOf<T>, alignof(RealOf<T>)>, T>;

/// Where the reals of a number begin. The members of std::complex cannot be called on a GPU.
template <class T>
VIEWKIT_INLINE auto* parts_of(T& value) {
  using Real = RealOf<std::remove_cv_t<T>>;
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const Real, Real>*>(&value);
}

template <class T>
VIEWKIT_INLINE RealOf<T> real_part(const T& value) {
  return parts_of(value)[0];
}

template <class T>
VIEWKIT_INLINE RealOf<T> imaginary_part([[maybe_unused]] const T& value) {
  if constexpr (is_complex<T>) {
    return parts_of(value)[1];
  } else if constexpr (is_half<T>) {
    return static_cast<T>(0.0f);
  } else {
    return 0;
  }
}

/// static_cast, part by part into a complex number, and by way of float where a 16-bit type offers
/// no other.
template <class To, class From>
VIEWKIT_INLINE To convert(const From& from) {
  if constexpr (std::is_same_v<To, From>) {
    return from;
  } else if constexpr (is_complex<To> && is_real<RealOf<From>>) {
    using Real = RealOf<To>;
    const Real parts[] = {convert<Real>(real_part(from)), convert<Real>(imaginary_part(from))};
#if VIEWKIT_ON_DEVICE  // On a GPU, std::complex has no constructor either.
    const KernelType<To> pair(parts[0], parts[1]);
    return reinterpret_cast<const To&>(pair);
#else
    return To(parts[0], parts[1]);
#endif
  } else if constexpr (std::is_same_v<To, double> && is_integer<From> && sizeof(From) == 16) {
    return wide_to_double(from);
  } else {
    constexpr bool narrow = (is_half<To> && is_float<To>) || (is_half<From> && is_float<From>);
    using Between = std::conditional_t<narrow, float, From>;
    return static_cast<To>(static_cast<Between>(from));
  }
}

template <class T>
VIEWKIT_INLINE T conjugate_if([[maybe_unused]] bool condition, const T& value) {
  if constexpr (is_complex<T>) {
    return T(value.real(), condition ? -value.imag() : value.imag());
  } else {
    return value;
  }
}

/// factor x value. A factor on the real axis multiplies each part alone: its zero imaginary part
/// would turn an infinite part's neighbour into NaN.
template <class T>
VIEWKIT_INLINE T scaled(const T& factor, const T& value) {
  if constexpr (is_complex<T>) {
    if (factor.imag() == 0) return T(factor.real() * value.real(), factor.real() * value.imag());
  }
  return T(factor * value);
}

}  // namespace viewkit::detail
