// Nothing else may be defined here: a program with its own main must never need this object.
#include <Kokkos_Core.hpp>
#include <catch2/catch_session.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);  // Takes the --kokkos-... arguments out.
  return Catch::Session().run(argc, argv);
}
