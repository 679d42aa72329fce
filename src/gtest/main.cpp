// Nothing else may be defined here: a program with its own main must never need this object.
#include <gmock/gmock.h>
#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);  // Takes the --kokkos-... arguments out.
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
