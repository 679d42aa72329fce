// Shows a View, what it is and where it lives.
#include <iostream>

#include <viewkit/describe.hpp>
#include <viewkit/device.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/print.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::View<float**, Kokkos::LayoutRight> grid("grid", 100, 50);
  viewkit::fill(grid, viewkit::iota());
  viewkit::print(std::cout, grid);

  const auto column = Kokkos::subview(grid, Kokkos::ALL, 1);
  viewkit::PrintOptions options;
  options.separator = ", ";
  options.threshold = 10;
  options.edge_count = 2;
  std::cout << viewkit::to_string(column, options);

  std::cout << viewkit::describe(column) << '\n';
  std::cout << viewkit::device_info() << '\n' << viewkit::memory_usage() << '\n';
}
