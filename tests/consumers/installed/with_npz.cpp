#include <viewkit/npz.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  viewkit::save_npz("bundle.npz", viewkit::named("v", Kokkos::View<float*>("v", 3)));
  return viewkit::load_npz<Kokkos::View<float*>>("bundle.npz", "v").size() == 3 ? 0 : 1;
}
