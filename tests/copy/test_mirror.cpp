#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <random>
#include <string>

#include <viewkit/mirror.hpp>

#include "support/scratch.hpp"
#include "support/views.hpp"

using namespace viewkit::test;
using Catch::Matchers::ContainsSubstring;
using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;

namespace {

using Extents = std::array<std::size_t, 8>;

/// Lays the dimensions out in a random order, some with gaps. Returns the span.
std::size_t random_layout(const Extents& extents, std::mt19937& random,
                          Kokkos::LayoutStride& layout) {
  std::array<int, 8> order{};
  std::iota(order.begin(), order.end(), 0);
  if (random() % 3 != 0) std::shuffle(order.begin(), order.end(), random);
  const bool has_gaps = random() % 2 == 0;
  std::size_t stride = has_gaps ? 1 + random() % 2 : 1;
  for (const int d : order) {
    layout.dimension[d] = extents[d];
    layout.stride[d] = stride;
    stride *= extents[d] + (has_gaps && extents[d] > 1 ? random() % 2 : 0);
  }
  return stride;
}

std::size_t offset(const Kokkos::LayoutStride& layout, std::size_t position) {
  std::size_t sum = 0;
  for (int d = 0; d < 8; position /= layout.dimension[d++]) {
    sum += position % layout.dimension[d] * layout.stride[d];
  }
  return sum;
}

/// Copies elements of `size` bytes between random layouts, and checks every byte around them too.
template <std::size_t size, class To, class From>
void check_random_copy(const Extents& extents, std::mt19937& random) {
  using Element = std::array<unsigned char, size>;
  Kokkos::LayoutStride to_layout;
  Kokkos::LayoutStride from_layout;
  const auto random_bytes = [&](std::size_t elements) {
    std::vector<unsigned char> bytes(elements * size + 16);
    for (auto& byte : bytes) byte = static_cast<unsigned char>(random());
    return bytes;
  };
  auto expected = random_bytes(random_layout(extents, random, to_layout));
  const auto source = random_bytes(random_layout(extents, random, from_layout));
  const auto to_memory = memory_holding<To>(expected);
  const auto from_memory = memory_holding<From>(source);
  const std::size_t shift = std::size_t{1} << random() % 5;  // Every alignment from 1 to 16.
  const Kokkos::View<Element********, Kokkos::LayoutStride, To> to(
      reinterpret_cast<Element*>(to_memory.data() + shift), to_layout);
  const Kokkos::View<const Element********, Kokkos::LayoutStride, From> from(
      reinterpret_cast<Element*>(from_memory.data()), from_layout);

  viewkit::copy(to, from);
  for (std::size_t i = 0; i < to.size(); ++i) {
    std::copy_n(&source[offset(from_layout, i) * size], size,
                &expected[shift + offset(to_layout, i) * size]);
  }
  REQUIRE((memory_of(to_memory) == expected));
}

template <std::size_t size>
void check_random_copies() {
  std::mt19937 random(size);
  for (int round = 0; round < 60; ++round) {
    Extents extents{1, 1, 1, 1, 1, 1, 1, 1};
    const int rank = round % 9;
    for (int d = 0; d < rank; ++d)
      extents[d] = 1 + random() % (rank == 1 ? 5000 : rank == 2 ? 150 : rank < 5 ? 9 : 3);
    CAPTURE(size, round);
    check_random_copy<size, Device, Device>(extents, random);
    check_random_copy<size, Host, Device>(extents, random);
    check_random_copy<size, Device, Host>(extents, random);
  }
}

}  // namespace

TEST_CASE("copy moves the elements and nothing else, between any layouts and spaces") {
  check_random_copies<3>();
  check_random_copies<16>();
}

TEST_CASE("copy transposes words of every size, also where one side is short") {
  std::mt19937 random(1);
  for (const std::size_t side : {2, 3, 4, 5, 8, 17, 70}) {
    for (int round = 0; round < 32; ++round) {
      const Extents extents{side, 1 + random() % (round % 2 == 0 ? 40 : 2000), 1, 1, 1, 1, 1, 1};
      CAPTURE(side, round);
      check_random_copy<2, Device, Device>(extents, random);
      check_random_copy<4, Device, Device>(extents, random);
      check_random_copy<8, Device, Device>(extents, random);
    }
  }
}

TEST_CASE("copy crosses spaces in pieces when both sides have gaps") {
  constexpr std::size_t rows = 3;
  constexpr std::size_t columns = 1'500'001;  // Above 32 MiB in all.
  std::vector<std::int64_t> values(rows * (columns + 1));
  std::iota(values.begin(), values.end(), 0);
  const auto memory = memory_holding(values);
  const Kokkos::View<std::int64_t**, Kokkos::LayoutStride> device(
      memory.data(), Kokkos::LayoutStride(rows, columns + 1, columns, 1));
  std::vector<std::int64_t> result((rows + 1) * columns, -1);
  const Kokkos::View<std::int64_t**, Kokkos::LayoutStride, Host> host(
      result.data(), Kokkos::LayoutStride(rows, 1, columns, rows + 1));

  viewkit::copy(host, device);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < result.size(); ++i) {
    const std::size_t row = i % (rows + 1);
    wrong += result[i] != (row == rows ? -1 : values[row * (columns + 1) + i / (rows + 1)]);
  }
  CHECK(wrong == 0);

  Kokkos::deep_copy(memory, -1);
  viewkit::copy(device, host);
  for (std::size_t row = 0; row < rows; ++row) values[row * (columns + 1) + columns] = -1;
  CHECK((memory_of(memory) == values));
}

TEST_CASE("copy reads all of an overlapping source before it writes") {
  const auto memory = memory_holding(std::vector{1, 2, 3, 4, 5, 6, 7, 8, 9});
  viewkit::copy(Kokkos::View<int**, Kokkos::LayoutLeft>(memory.data(), 3, 3),
                Kokkos::View<int**, Kokkos::LayoutRight>(memory.data(), 3, 3));
  CHECK(memory_of(memory) == std::vector{1, 4, 7, 2, 5, 8, 3, 6, 9});
  viewkit::copy(Kokkos::View<int*>(memory.data() + 1, 8), Kokkos::View<int*>(memory.data(), 8));
  CHECK(memory_of(memory) == std::vector{1, 1, 4, 7, 2, 5, 8, 3, 6});
}

TEST_CASE("copy assigns elements that own memory") {
  std::string to[2];
  std::string from[] = {std::string(100, 'a'), "b"};
  viewkit::copy(Kokkos::View<std::string*, Host>(to, 2), Kokkos::View<std::string*, Host>(from, 2));
  CHECK(to[0] == from[0]);
  CHECK(to[0].data() != from[0].data());
  CHECK(to[1] == "b");
}

TEST_CASE("copy refuses other extents and takes empty Views") {
  const Kokkos::View<double**, Kokkos::LayoutLeft> wide("wide", 7, 11);
  CHECK_THAT(error_of([&] { viewkit::copy(wide, padded_matrix()); }),
             ContainsSubstring("viewkit::copy: destination \"wide\" (7 x 11) and source \"padded\" "
                               "(11 x 7) must have the same extents"));
  CHECK(viewkit::to_host(Kokkos::View<double**, Kokkos::LayoutLeft>("empty", 0, 3)).extent(1) == 3);
}

TEST_CASE("to_host takes slices and padded Views") {
  const auto slice = viewkit::to_host(cube_slice());
  const auto padded = viewkit::to_host(Device(), padded_matrix());
  STATIC_CHECK(viewkit::is_host_accessible<decltype(slice)>);
  for (int j = 0; j < 7; ++j) {
    for (int i = 0; i < 8; ++i) CHECK(slice(i, j) == 100 * i + 30 + j);
    for (int i = 0; i < 11; ++i) CHECK(padded(i, j) == 10 * i + j);
  }
}

TEST_CASE("to_host and to_device copy only what is elsewhere") {
  STATIC_CHECK(viewkit::is_host_accessible<Kokkos::HostSpace>);
  STATIC_CHECK(viewkit::is_host_accessible<Host>);
  double values[] = {1, 2, 3, 4, 5, 6};
  const Kokkos::View<const double* [3], Kokkos::LayoutRight, Host> host(values, 2);
  const auto device = viewkit::to_device(host);
  CHECK(viewkit::to_host(host).data() == values);
  CHECK(viewkit::to_device(Host(), host).data() == values);
  CHECK(viewkit::to_device(device).data() == device.data());
  CHECK((device.data() == values) == viewkit::is_host_accessible<Device>);
  CHECK(memory_of(device) == std::vector<double>(values, values + 6));
  CHECK(viewkit::to_host(viewkit::to_device(Kokkos::View<double, Host>(values + 4)))() == 5);
}

#ifdef KOKKOS_ENABLE_CUDA
TEST_CASE("copy takes pinned and managed memory, and any stream") {
  STATIC_CHECK(!viewkit::is_host_accessible<Kokkos::CudaSpace>);
  cudaStream_t stream{};
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  {
    const Kokkos::Cuda exec(stream);
    const Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::CudaHostPinnedSpace> pinned("p", 11,
                                                                                          7);
    const Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::CudaUVMSpace> managed("m", 11, 7);
    const Kokkos::View<double**, Kokkos::LayoutRight, Host> host("h", 11, 7);
    const auto source = padded_matrix();
    viewkit::copy(exec, pinned, source);
    viewkit::copy(exec, managed, pinned);
    viewkit::copy(exec, host, managed);
    exec.fence();
    CHECK(host(10, 6) == 106);
    CHECK(host(2, 1) == 21);
  }
  cudaStreamDestroy(stream);
}
#endif
