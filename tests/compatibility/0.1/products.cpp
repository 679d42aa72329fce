#include <viewkit/viewkit.hpp>

#include "support.hpp"

namespace release_0_1 {

using viewkit::GemmPath;

Matrix left_factor() { return make<Matrix>({1, 2, 3, 4, 5, 6}, 2, 3); }
Matrix right_factor() { return make<Matrix>({7, 8, 9, 10, 11, 12}, 3, 2); }
Matrix ones() { return make<Matrix>({1, 1, 1, 1}, 2, 2); }

TEST_CASE("gemm") {
  const Matrix a = left_factor(), b = right_factor(), c = ones();
  viewkit::gemm(2.0, a, b, 3.0, c);
  CHECK(values(c) == Doubles{119, 131, 281, 311});
  viewkit::gemm(Exec(), 1, a, b, 0, c);
  CHECK(values(c) == Doubles{58, 64, 139, 154});
  viewkit::gemm(1.0, a, viewkit::transposed(a), 0.0, c, GemmPath::tiled);
  CHECK(values(c) == Doubles{14, 32, 32, 77});
  viewkit::gemm(Exec(), 1.0, viewkit::transposed(b), b, 0.0, c, GemmPath::reduce);
  CHECK(values(c) == Doubles{251, 278, 278, 308});
  CHECK_THROWS_AS(viewkit::gemm(1.0, a, a, 0.0, c), viewkit::Error);
}

TEST_CASE("every GemmPath has its name, and computes or throws") {
  const std::pair<GemmPath, std::string> paths[] = {
      {GemmPath::automatic, "automatic"}, {GemmPath::reduce, "reduce"},
      {GemmPath::tiled, "tiled"},         {GemmPath::tuned, "tuned"},
      {GemmPath::split, "split"},         {GemmPath::kokkos_kernels, "kokkos_kernels"}};
  for (const auto& path : paths) {
    CAPTURE(path.second);
    CHECK(name(path.first) == path.second);
    int listed = 0;
    for (const GemmPath each : viewkit::all_gemm_paths) listed += each == path.first;
    CHECK(listed == 1);

    const Matrix a = left_factor(), b = right_factor(), c = ones();
    if (viewkit::has_gemm_path<double>(path.first)) {
      viewkit::gemm(1.0, a, b, 1.0, c, path.first);
      CHECK(values(c) == Doubles{59, 65, 140, 155});
    } else {
      CHECK_THROWS_AS(viewkit::gemm(1.0, a, b, 1.0, c, path.first), viewkit::Error);
    }
  }
  static_assert(viewkit::name(GemmPath::split)[0] == 's');
  static_assert(viewkit::has_gemm_path<int>(viewkit::all_gemm_paths[0]));
  static_assert(viewkit::has_gemm_path<float, HostExec>(GemmPath::tuned));
}

TEST_CASE("config.hpp says which paths there are") {
  CHECK(std::string("" VIEWKIT_VERSION).find_first_not_of("0123456789") > 0);
  CHECK(viewkit::has_gemm_path<float>(GemmPath::kokkos_kernels) == VIEWKIT_WITH_KOKKOS_KERNELS);
#if VIEWKIT_WITH_CUDA_KERNELS
  CHECK(viewkit::has_gemm_path<float, Kokkos::Cuda>(GemmPath::split));
#endif
}

TEST_CASE("adjoint") {
  using ComplexMatrix = Kokkos::View<Complex**, Kokkos::LayoutRight>;
  const auto a = make<ComplexMatrix>({Complex(1, 2), Complex(3, 4)}, 2, 1);
  const auto b = make<ComplexMatrix>({Complex(5, 6), Complex(7, 8)}, 2, 1);
  const ComplexMatrix c("c", 1, 1);
  viewkit::gemm(Complex(0, 1), viewkit::adjoint(a), b, 0.0, c);
  CHECK(values(c)[0].real() == 8);
  CHECK(values(c)[0].imag() == 70);
}

TEST_CASE("as_matrix") {
  using Space = Exec::memory_space;
  const Vector memory = vector_of({1, 2, 3, 4, 5, 6});
  const auto by_rows = viewkit::as_matrix<Space>(memory.data(), 2, 2, 3);
  const auto by_columns = viewkit::as_matrix<Space>(memory.data(), 2, 2, 1, 4);
  static_assert(std::is_same_v<decltype(by_rows)::array_layout, Kokkos::LayoutStride>);
  const Matrix c = ones();
  viewkit::gemm(1.0, by_rows, by_columns, 0.0, c);
  CHECK(values(c) == Doubles{5, 17, 14, 50});
  CHECK_THROWS_AS(viewkit::as_matrix<Space>(memory.data(), -1, 2, 3), viewkit::Error);
}

TEST_CASE("batched_gemm") {
  const auto as = make<Batch>({1, 2, 3, 4}, 2, 1, 2), bs = make<Batch>({5, 6, 7, 8}, 2, 2, 1);
  const auto cs = make<Batch>({1, 2}, 2, 1, 1);
  viewkit::batched_gemm(1.0, as, bs, 10.0, cs);
  CHECK(values(cs) == Doubles{27, 73});
  viewkit::batched_gemm(Exec(), 2.0, as, bs, 0.0, cs);
  CHECK(values(cs) == Doubles{34, 106});
  CHECK_THROWS_AS(viewkit::batched_gemm(1.0, as, as, 0.0, cs), viewkit::Error);
}

struct ProductsInAKernel {
  Matrix a = left_factor(), b = right_factor(), by_thread = ones(), by_team = ones();

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    viewkit::serial::gemm(1.0, a, b, 2.0, by_thread);
    viewkit::team::gemm(team, 1.0, viewkit::adjoint(b), viewkit::transposed(a), 0.0, by_team);
  }
};

TEST_CASE("serial::gemm and team::gemm") {
  const ProductsInAKernel kernel;
  Kokkos::parallel_for("products", Kokkos::TeamPolicy<Exec>(1, 1), kernel);
  CHECK(values(kernel.by_thread) == Doubles{60, 66, 141, 156});
  CHECK(values(kernel.by_team) == Doubles{58, 139, 64, 154});
}

}  // namespace release_0_1
