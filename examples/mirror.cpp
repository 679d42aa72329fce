// Reads one slice of a device View on the host, changes it and writes it back.
#include <iostream>

#include <viewkit/mirror.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::View<double***> cube("cube", 8, 8, 8);
  const auto slice = Kokkos::subview(cube, Kokkos::ALL, 3, Kokkos::ALL);

  const auto on_host = viewkit::to_host(slice);
  on_host(2, 5) = 42;
  if constexpr (!viewkit::is_host_accessible<decltype(slice)>) viewkit::copy(slice, on_host);

  // The same elements in the other layout, by way of the device.
  const Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace> columns("columns", 8, 8);
  viewkit::copy(columns, viewkit::to_device(on_host));
  std::cout << columns(2, 5) << '\n';
  return columns(2, 5) == 42 ? 0 : 1;
}
