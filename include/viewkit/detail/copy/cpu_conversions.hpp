// The SIMD conversions of src/cpu/. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/any_number.hpp>

namespace viewkit::detail::cpu {

/// The most columns that copy_to_rows can interleave.
inline constexpr Index most_interleaved = 4;

/// Copies any bits into contiguous rows, and may fill each row up to a multiple of 64 bytes with
/// zeros. Up to `most_interleaved` contiguous columns can also go into rows that have no gaps. A
/// Word is a std::uint16_t, a float or a double.
template <class Word>
void copy_to_rows(const Matrix<const Word>& from, Word* to, Index to_row_stride);

/// Copies real numbers into contiguous rows of a type that holds them, and may fill each row up to
/// a multiple of 64 bytes with zeros.
template <class Real>
void widen(const AnyMatrix& from, Real* to, Index to_row_stride);

/// The same from a narrower type, without the zeros.
template <class Real>
void widen_without_padding(const AnyMatrix& from, Real* to, Index to_row_stride);

/// c = alpha sums + beta c for contiguous rows, with the roundings and the NaN of ordered_result.
/// With beta 0, c is not read.
template <int digits>
void finish_halves(float alpha, const Matrix<const float>& sums, float beta, Half<digits>* c,
                   Index c_row_stride);

}  // namespace viewkit::detail::cpu
