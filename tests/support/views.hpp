// Views with known contents, set and read back through Kokkos alone.
#pragma once

#include <limits>
#include <vector>

#include <Kokkos_Core.hpp>

namespace viewkit::test {

/// The values, in one run of memory in `Space`.
template <class Space = Kokkos::DefaultExecutionSpace, class T>
Kokkos::View<T*, Space> memory_holding(std::vector<T> values) {
  Kokkos::View<T*, Space> view(Kokkos::view_alloc("v", Kokkos::WithoutInitializing), values.size());
  Kokkos::deep_copy(view, Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

/// All that the View spans, gaps included, in the order of memory.
template <class View>
auto memory_of(const View& view) {
  using T = typename View::non_const_value_type;
  std::vector<T> values(view.span());
  Kokkos::deep_copy(
      Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()),
      Kokkos::View<T*, typename View::memory_space>(const_cast<T*>(view.data()), view.span()));
  return values;
}

/// An 11 x 7 matrix of 10 i + j in columns that are padded with NaN to 16.
inline auto padded_matrix() {
  std::vector<double> values(16 * 7, std::numeric_limits<double>::quiet_NaN());
  for (int i = 0; i < 11; ++i) {
    for (int j = 0; j < 7; ++j) values[i + 16 * j] = 10 * i + j;
  }
  const Kokkos::View<double**, Kokkos::LayoutLeft> whole("padded", 16, 7);
  Kokkos::deep_copy(Kokkos::View<double*>(whole.data(), values.size()), memory_holding(values));
  return Kokkos::subview(whole, Kokkos::make_pair(0, 11), Kokkos::ALL);
}

/// The slice (:, 3, :) of an 8 x 8 x 8 cube of 100 i + 10 j + k.
inline auto cube_slice() {
  std::vector<double> values;
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; ++j) {
      for (int k = 0; k < 8; ++k) values.push_back(100 * i + 10 * j + k);
    }
  }
  const Kokkos::View<double***, Kokkos::LayoutRight> cube("cube", 8, 8, 8);
  Kokkos::deep_copy(Kokkos::View<double*>(cube.data(), values.size()), memory_holding(values));
  return Kokkos::subview(cube, Kokkos::ALL, 3, Kokkos::ALL);
}

}  // namespace viewkit::test
