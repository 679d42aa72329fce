// A program may end Kokkos in any way, and may call viewkit until then. A crash fails the test.
#include <cstdio>
#include <cstdlib>

#include <string>

#include <viewkit/viewkit.hpp>

namespace {

/// Takes workspace, and every table and label that the library keeps.
void use_library() {
  const Kokkos::View<float**> a("a", 8, 1 << 16), c("c", 8, 8);
  const Kokkos::View<float*> out("out", 8);
  viewkit::fill(a, viewkit::constant(1));
  viewkit::gemm(1, a, viewkit::transposed(a), 0, c);
  viewkit::gemm(1, a, viewkit::transposed(a), 1, c, viewkit::GemmPath::reduce);
  viewkit::batched_dot(a, a, out);
  if (viewkit::compare(c, 2 << 16).ok() && viewkit::sum(out) == 8 << 16) return;
  std::puts("wrong result");
  std::_Exit(1);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string way = argc > 1 ? argv[1] : "atexit";
  if (way == "static_guard") {
    static const Kokkos::ScopeGuard guard(argc, argv);
  } else {
    Kokkos::initialize(argc, argv);
    if (way != "hook_in_main") std::atexit([] { Kokkos::finalize(); });
  }
  // At exit, either runs after the destructors of the statics that the first call makes.
  if (way == "call_at_exit") std::atexit(use_library);
  if (way == "call_in_hook" || way == "hook_in_main") Kokkos::push_finalize_hook(use_library);
  use_library();
  if (way == "hook_in_main") Kokkos::finalize();
}
