// Arithmetic with more precision and range than any that is tested. The tests spend much of their
// time here, so it is compiled once, with optimisation and without sanitizers.
#pragma once

#include <complex>

namespace viewkit::test {

using Wide = std::complex<long double>;

/// One entry of a product, and the sum of its terms' magnitudes.
struct ReferenceEntry {
  Wide value;
  long double scale = 0;

  void add(const Wide& x, const Wide& y);

  /// Relative to the scale; infinite for NaN.
  long double error_of(Wide actual) const;
};

/// C += A B for row-major matrices, leaving out the terms in which A has a zero.
void add_product(int m, int n, int k, const Wide* a, const Wide* b, Wide* c);

}  // namespace viewkit::test
