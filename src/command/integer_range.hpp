// Whether a product of integer matrices fits its type. The kernels would wrap around in silence.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <viewkit/mirror.hpp>

#include "array_file.hpp"
#include "io/number.hpp"

namespace viewkit::driver {

/// A sum of products of 64-bit integers: `low` + 2^128 `carries`.
struct ExactSum {
  detail::Int128 low = 0;
  std::int64_t carries = 0;

  void add(detail::Int128 term) {
    if (__builtin_add_overflow(low, term, &low)) carries += term < 0 ? -1 : 1;
  }

  long double rounded() const { return static_cast<long double>(low) + 0x1p128L * carries; }

  /// Whether `factor` times the sum, plus `rest`, is a T. `rest` is a product of two of them.
  template <class T>
  bool fits(T factor, detail::Int128 rest) const {
    // `rest` is at most 2^126, and cannot bring back what has left 128 bits.
    detail::Int128 value = 0;
    if ((carries != 0 && factor != 0) || __builtin_mul_overflow(low, factor, &value) ||
        __builtin_add_overflow(value, rest, &value)) {
      return false;
    }
    return value >= std::numeric_limits<T>::min() && value <= std::numeric_limits<T>::max();
  }
};

/// Throws Error unless every entry of alpha A B + beta C is a T.
template <class T>
void require_no_overflow(T alpha, const Matrix<T>& a_matrix, const Matrix<T>& b_matrix, T beta,
                         const Matrix<T>& c_matrix) {
  using detail::Int128;
  const auto a = to_host(a_matrix);
  const auto b = to_host(b_matrix);
  const auto c = to_host(c_matrix);
  const auto magnitude = [](T value) { return std::abs(static_cast<long double>(value)); };
  const auto largest = [&](const auto& matrix) {
    long double most = 0;
    for (std::size_t i = 0; i < matrix.size(); ++i) {
      most = std::max(most, magnitude(matrix.data()[i]));
    }
    return most;
  };
  const long double b_bound = magnitude(alpha) * largest(b);
  const long double c_bound = magnitude(beta) * largest(c);

  for (std::size_t i = 0; i < c.extent(0); ++i) {
    // Most rows are far from the limit, and need no second product.
    long double bound = c_bound;
    for (std::size_t k = 0; k < a.extent(1); ++k) bound += magnitude(a(i, k)) * b_bound;
    if (bound < 0.99L * std::numeric_limits<T>::max()) continue;

    std::vector<ExactSum> sums(c.extent(1));
    for (std::size_t k = 0; k < a.extent(1); ++k) {
      for (std::size_t j = 0; j < sums.size(); ++j) sums[j].add(Int128{a(i, k)} * b(k, j));
    }
    for (std::size_t j = 0; j < sums.size(); ++j) {
      const Int128 rest = Int128{beta} * c(i, j);
      if (sums[j].fits(alpha, rest)) continue;
      detail::fail("viewkit gemm", "entry (", i, ", ", j, ") would be about ",
                   alpha * sums[j].rounded() + static_cast<long double>(rest), ", which overflows ",
                   detail::io::name_of(detail::number_type_of<T>()),
                   "; save the inputs in a wider type");
    }
  }
}

}  // namespace viewkit::driver
