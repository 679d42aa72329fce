// Elements whose type is known only at run time, so that one compiled function serves every mix of
// types. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/complex.hpp>
#include <viewkit/detail/core/half.hpp>
#include <viewkit/detail/core/number_type.hpp>

namespace viewkit::detail {

template <class T>
inline constexpr bool is_floating = is_blas_type<T> || is_known_half<T>;

/// Whether To holds every value of From. Among floating-point types, the size of a real decides.
template <class To, class From>
inline constexpr bool widens_to =
    std::is_same_v<To, From> ||
    (is_floating<To> && is_floating<From> && (is_complex<To> || !is_complex<From>) &&
     (sizeof(RealOf<From>) < sizeof(RealOf<To>) ||
      float_digits<RealOf<From>> == float_digits<RealOf<To>>));

/// Stands for a floating-point type in a Matrix or a Strided, whose `data` is then an AnyPointer.
struct AnyNumber {};

struct AnyPointer {
  const char* bytes = nullptr;
  NumberType type = NumberType::none;
  int size = 0;  ///< Of an element.

  AnyPointer() = default;
  template <class T>
  AnyPointer(const T* data)
      : bytes(reinterpret_cast<const char*>(data)), type(number_type_of<T>()), size(sizeof(T)) {}

  VIEWKIT_INLINE void operator+=(Index elements) { bytes += elements * size; }
  VIEWKIT_INLINE AnyPointer operator+(Index elements) const {
    AnyPointer moved = *this;
    moved += elements;
    return moved;
  }

  template <class T>
  bool holds() const {
    return type == number_type_of<T>();
  }
  bool is_complex() const {
    return type == NumberType::complex64 || type == NumberType::complex128;
  }

  /// The reals of complex elements.
  AnyPointer parts() const {
    return type == NumberType::complex64 ? AnyPointer(as<float>()) : AnyPointer(as<double>());
  }

  template <class T>
  VIEWKIT_INLINE const T* as() const {
    return reinterpret_cast<const T*>(bytes);
  }

  /// Calls `visit` with a pointer of the elements' own type, which must widen to T.
  VIEWKIT_RUNS_WHERE_ITS_ARGUMENT_DOES
  template <class T, class Visit>
  VIEWKIT_INLINE void visit_within(const Visit& visit) const {
    if (type == NumberType::float16) return visit(as<Float16>());
    if (type == NumberType::bfloat16) return visit(as<BFloat16>());
    if constexpr (widens_to<T, double>) {
      if (type == NumberType::float64) return visit(as<double>());
    }
    if constexpr (widens_to<T, Complex<float>>) {
      if (type == NumberType::complex64) return visit(as<Complex<float, alignof(float)>>());
    }
    if constexpr (widens_to<T, Complex<double>>) {
      if (type == NumberType::complex128) return visit(as<Complex<double, alignof(double)>>());
    }
    visit(as<float>());
  }
};

template <>
struct PointerFor<const AnyNumber> {
  using type = AnyPointer;
};

/// A pointer to elements of the same type.
template <class T>
T* moved_to(T*, char* address) {
  return reinterpret_cast<T*>(address);
}
inline AnyPointer moved_to(AnyPointer pointer, const char* address) {
  pointer.bytes = address;
  return pointer;
}

using AnyMatrix = Matrix<const AnyNumber>;

template <class T>
AnyMatrix any_matrix(const Matrix<const T>& x) {
  return {x.data, x.rows, x.columns, x.row_stride, x.column_stride};
}

template <class T>
Matrix<const T> typed(const AnyMatrix& x) {
  return {x.data.as<T>(), x.rows, x.columns, x.row_stride, x.column_stride};
}

}  // namespace viewkit::detail
