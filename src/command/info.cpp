// viewkit info: the build and the hardware.
#include <iostream>

#include <viewkit/config.hpp>
#include <viewkit/device.hpp>

#include "command.hpp"

namespace viewkit::driver {
namespace {

template <class Exec>
void describe_space() {
  std::cout << device_info(Exec()) << "\n  usage: " << memory_usage(Exec()) << '\n';
}

bool info() {
  std::cout << "viewkit " VIEWKIT_VERSION " on Kokkos " << KOKKOS_VERSION / 10000 << '.'
            << KOKKOS_VERSION / 100 % 100 << '.' << KOKKOS_VERSION % 100 << '\n';
  describe_space<Kokkos::DefaultExecutionSpace>();
  if constexpr (!detail::runs_on_host<Kokkos::DefaultExecutionSpace>) {
    describe_space<Kokkos::DefaultHostExecutionSpace>();
  }
  return true;
}

const Subcommand info_subcommand("info", "Describe the device and the host",
                                 [](CLI::App&) { return Action(info); });

}  // namespace
}  // namespace viewkit::driver
