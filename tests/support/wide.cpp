#include "wide.hpp"

#include <cmath>

namespace viewkit::test {

void ReferenceEntry::add(const Wide& x, const Wide& y) {
  const Wide term(x.real() * y.real() - x.imag() * y.imag(),
                  x.real() * y.imag() + x.imag() * y.real());
  value += term;
  scale += std::abs(term.real()) + std::abs(term.imag());
}

long double ReferenceEntry::error_of(Wide actual) const {
  const long double error = actual == value ? 0 : std::abs(actual - value) / scale;
  return std::isnan(error) ? INFINITY : error;
}

void add_product(int m, int n, int k, const Wide* a, const Wide* b, Wide* c) {
  for (int i = 0; i < m; ++i) {
    for (int p = 0; p < k; ++p) {
      const Wide x = a[i * k + p];
      for (int j = 0; x != 0.0L && j < n; ++j) c[i * n + j] += x * b[p * n + j];
    }
  }
}

}  // namespace viewkit::test
