// Memory: none left at finalize, bounded workspace, running out of it, and very large Views.
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>

#include <iostream>
#include <map>

#include <viewkit/viewkit.hpp>

namespace viewkit::test {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Matrix = Kokkos::View<float**>;

/// The library's live allocations and their sizes.
std::map<const void*, std::uint64_t>& allocations() {
  static std::map<const void*, std::uint64_t> live;
  return live;
}

std::uint64_t bytes_held() {
  std::uint64_t bytes = 0;
  for (const auto& allocation : allocations()) bytes += allocation.second;
  return bytes;
}

void watch_allocations() {
  using Kokkos::Tools::SpaceHandle;
  Kokkos::Tools::Experimental::set_allocate_data_callback(
      [](SpaceHandle, const char* label, const void* address, std::uint64_t bytes) {
        if (std::string(label).rfind("viewkit::", 0) == 0) allocations()[address] = bytes;
      });
  Kokkos::Tools::Experimental::set_deallocate_data_callback(
      [](SpaceHandle, const char*, const void* address, std::uint64_t) {
        allocations().erase(address);
      });
}

Matrix ones(std::size_t rows, std::size_t columns) {
  const Matrix matrix("ones", rows, columns);
  fill(matrix, constant(1));
  return matrix;
}

#ifdef KOKKOS_ENABLE_CUDA
// This comes first: the workspace that later tests leave behind would be enough for it.
TEST_CASE("running out of device memory throws, and leaves the library usable") {
  const Matrix a = ones(512, 4096), c("c", 512, 512);
  const Kokkos::View<float*, Kokkos::HostSpace> host("host", 1 << 24);
  const auto corner = Kokkos::subview(c, std::pair(0, 8), std::pair(0, 8));
  const auto strip = Kokkos::subview(a, std::pair(0, 8), Kokkos::ALL);
  const auto large = ones(2048, 2048), product = ones(2048, 2048);
  gemm(1, large, large, 0, product);  // Loads the kernels, which takes memory too.
  const Kokkos::View<double**> doubles("doubles", 1024, 1024), squared("squared", 1024, 1024);
  fill(doubles, constant(1));
  gemm(1, doubles, doubles, 0, squared);
  gemm(1, a, transposed(a), 0, c, GemmPath::reduce);

  std::vector<void*> hoard;
  for (std::size_t bytes = std::size_t{1} << 36; bytes >= 1 << 20; bytes /= 2) {
    for (void* block = nullptr; cudaMalloc(&block, bytes) == cudaSuccess;) hoard.push_back(block);
  }
  cudaGetLastError();
  CHECK_THROWS_AS(gemm(1, strip, transposed(strip), 0, corner, GemmPath::reduce), Error);
  CHECK_THROWS_AS(to_device(host), std::exception);
  const bool emulates = has_gemm_path<float>(GemmPath::split);
  if (emulates) {
    CHECK_NOTHROW(gemm(2, large, large, 0, product, GemmPath::split));
    CHECK_NOTHROW(gemm(2, doubles, doubles, 0, squared, GemmPath::split));
  }
  for (void* block : hoard) cudaFree(block);

  CHECK(compare(product, emulates ? 4096 : 2048).ok());
  CHECK(compare(squared, emulates ? 2048 : 1024).ok());
  gemm(2, strip, transposed(strip), 0, corner, GemmPath::reduce);
  CHECK(compare(corner, 8192).ok());
  CHECK(sum(to_device(host)) == 0);
}
#endif

TEST_CASE("gemm's workspace does not grow with its operands") {
  const Matrix a = ones(24, 1 << 19), c("c", 24, 24);
  const std::uint64_t before = bytes_held();
  for (const GemmPath path : {GemmPath::automatic, GemmPath::reduce, GemmPath::tiled}) {
    gemm(1, a, transposed(a), 0, c, path);
    CHECK(compare(c, 1 << 19).ok());
  }
  CHECK(bytes_held() - before < a.size() * sizeof(float) / 4);
}

// main checks that Kokkos::finalize frees it.
TEST_CASE("workspace is kept for the next call, after an exception too") {
  const Matrix a = ones(4, 1 << 18), c("c", 4, 4);
  const Kokkos::View<float*> out("out", 4);
  batched_dot(a, a, out, Summation::reproducible);
  gemm(1, a, transposed(a), 0, c, GemmPath::reduce);
  measure([&] { minmax(a); }, {0, 1, 1, 1.0, 0.0, /*flush_cache=*/true});
  const std::uint64_t held = bytes_held();
  CHECK(held > 0);

  const auto interrupted = [&] {
    const detail::Workspace workspace(Exec(), 1);
    throw std::logic_error("interrupted");
  };
  CHECK_THROWS_AS(interrupted(), std::logic_error);
  batched_dot(a, a, out, Summation::reproducible);
  gemm(1, a, transposed(a), 0, c, GemmPath::reduce);
  CHECK(compare(c, 1 << 18).ok());
  CHECK(bytes_held() == held);
}

TEST_CASE("positions past 2^32", "[.huge]") {  // Needs 17 GiB.
  constexpr std::int64_t columns = 4, rows = (std::int64_t{1} << 30) + 3, size = rows * columns;
  const Kokkos::View<float*> flat(Kokkos::view_alloc(Kokkos::WithoutInitializing, "flat"), size);
  fill(flat, constant(0));
  const auto last_row = Kokkos::subview(flat, std::pair(size - columns, size));
  fill(last_row, iota(1));

  for (const Summation how : {Summation::fast, Summation::reproducible}) {
    CHECK(sum(flat, how) == 10);
    CHECK(dot(flat, flat, how) == 30);
  }
  CHECK(static_cast<std::int64_t>(minmax(flat).max_index) == size - 1);
  CHECK(compare(flat, 0).mismatches == 4);
  CHECK(to_string(flat).find("2 3 4]") != std::string::npos);

  const auto tall = as_matrix<Exec::memory_space>(flat.data(), rows, columns, columns);
  const Matrix gram("gram", columns, columns);
  for (const GemmPath path : {GemmPath::automatic, GemmPath::reduce}) {
    gemm(1, transposed(tall), tall, 0, gram, path);
    CHECK(sum(gram) == 100);
  }

  fill(flat, uniform(0.0, 1.0, 1));
  const Kokkos::View<float*> expected("expected", columns);
  fill(expected, uniform(0.0, 1.0, 1), size - columns);
  CHECK(compare(last_row, expected).ok());
}

}  // namespace
}  // namespace viewkit::test

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  viewkit::test::watch_allocations();
  const int status = Catch::Session().run(argc, argv);
  Kokkos::finalize();
  if (viewkit::test::allocations().empty()) return status;
  std::cerr << viewkit::test::bytes_held() << " bytes outlived Kokkos::finalize\n";
  return 1;
}
