// Factors a band matrix on the host, in Strict numbers. Needs no Kokkos.
#pragma once

#include <vector>

#include <viewkit/detail/lines/band.hpp>

namespace viewkit::detail::lines {

/// Rows and steps are counted in an int.
inline constexpr Index most_band_rows = Index{1} << 30;

/// Fills `table`, which the factors point to. T is float, double or Complex of either, with any
/// alignment. Throws Error if the matrix is singular or not finite.
template <class T>
BandFactors<T> factor_bands(const char* function, const Matrix<const T>& bands, Index below,
                            bool is_periodic, std::vector<T>& table);

}  // namespace viewkit::detail::lines
