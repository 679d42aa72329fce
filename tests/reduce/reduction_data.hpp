// Data and a serial reference for the tests of the reductions.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <viewkit/detail/kokkos/compat.hpp>
#include <viewkit/detail/kokkos/spaces.hpp>
#include <viewkit/error.hpp>

namespace reduction_test {

using Exec = Kokkos::DefaultExecutionSpace;
using ComplexFloat = Kokkos::complex<float>;
using ComplexDouble = Kokkos::complex<double>;
using Catch::Matchers::ContainsSubstring;
using viewkit::detail::Index;
using viewkit::detail::RealOf;

template <class Data>
using Strided = Kokkos::View<Data, Kokkos::LayoutStride, Exec>;

template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

template <class T>
Kokkos::View<T*> upload(const std::vector<T>& values, const std::string& label = "data") {
  Kokkos::View<T*> view(label, values.size());
  Kokkos::deep_copy(view, HostSpan<const T>(values.data(), values.size()));
  return view;
}

template <class T>
std::vector<T> download(const Kokkos::View<T*>& view) {
  std::vector<T> values(view.size());
  Kokkos::deep_copy(HostSpan<T>(values.data(), values.size()), view);
  return values;
}

/// Teams of several threads, and on a GPU of several lanes, for the functions used in kernels.
inline Kokkos::TeamPolicy<> teams(int count) {
  if (viewkit::detail::runs_on_host<Exec>) return {count, Exec().concurrency() % 2 == 0 ? 2 : 1};
  return {count, 32, 4};
}

/// Where the elements of a matrix lie in its memory.
struct Placement {
  Index row_stride;
  Index column_stride;
  Index offset = 0;
};

/// A row-major table of values on the device, placed among NaNs that spoil any sum that reads them.
template <class T>
struct Placed {
  Kokkos::View<T*> memory;
  Strided<const T**> matrix;
  Strided<const T*> first_row;

  Placed(const std::vector<T>& values, Index rows, Index columns, const Placement& at) {
    const Index span = at.offset + rows * at.row_stride + columns * at.column_stride + 8;
    std::vector<T> host(span, T(std::numeric_limits<RealOf<T>>::quiet_NaN()));
    for (Index i = 0; i < rows; ++i) {
      for (Index j = 0; j < columns; ++j) {
        host[at.offset + i * at.row_stride + j * at.column_stride] = values[i * columns + j];
      }
    }
    memory = upload(host);
    const T* const data = memory.data() + at.offset;
    matrix = Strided<const T**>(
        data, Kokkos::LayoutStride(rows, at.row_stride, columns, at.column_stride));
    first_row = Strided<const T*>(data, Kokkos::LayoutStride(columns, at.column_stride));
  }

  Placed(const std::vector<T>& values, Index stride, Index offset)
      : Placed(values, 1, static_cast<Index>(values.size()), {1, stride, offset}) {}
};

/// Integers from -8 to 8, so that every order of summation is exact.
template <class T>
std::vector<T> small_integers(Index count, unsigned seed) {
  std::minstd_rand random(seed);
  const auto next = [&] { return static_cast<RealOf<T>>(static_cast<int>(random() % 17) - 8); };
  std::vector<T> values(count);
  for (T& value : values) {
    value = next();
    if constexpr (viewkit::detail::is_complex<T>) value.imag(next());
  }
  return values;
}

/// Numbers of `digits` bits and either sign, whose exponents span `spread` from `lowest` on. Few
/// digits make ties, and a third of the numbers cancel an earlier one.
template <class Real>
std::vector<Real> hard_terms(std::mt19937_64& random, Index count, int digits, int lowest,
                             int spread) {
  std::vector<Real> terms;
  for (Index i = 0; i < count; ++i) {
    const auto whole = static_cast<Real>(random() >> (64 - digits));
    const int exponent = lowest + static_cast<int>(random() % spread) - digits;
    const Real drawn = std::ldexp(random() % 2 == 0 ? whole : -whole, exponent);
    terms.push_back(i > 0 && random() % 3 == 0 ? -terms[i - 1 - random() % std::min<Index>(i, 4)]
                                               : drawn);
  }
  return terms;
}

/// The dot over [begin, end), for values from small_integers().
template <class T>
T reference_dot(const std::vector<T>& x, const std::vector<T>& y, Index begin, Index end) {
  T sum = 0;
  for (Index i = begin; i < end; ++i) sum += viewkit::detail::conjugate_if(true, x[i]) * y[i];
  return sum;
}

}  // namespace reduction_test
