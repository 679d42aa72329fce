#include <cmath>
#include <cstdint>
#include <iomanip>
#include <numeric>
#include <sstream>

#include <viewkit/describe.hpp>
#include <viewkit/device.hpp>
#include <viewkit/print.hpp>

#include "support/scratch.hpp"
#include "support/views.hpp"

using namespace viewkit::test;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;
using viewkit::to_string;
using viewkit::detail::element_text;

namespace {

struct Particle {
  float position[2];
  std::int8_t charge;
};

struct Money {
  int cents;
};

std::ostream& operator<<(std::ostream& out, Money money) {
  return out << std::hex << '$' << money.cents;
}

enum class Colour : char { red = 65 };

auto counting(int size) {
  std::vector<int> values(size);
  std::iota(values.begin(), values.end(), 0);
  return memory_holding(values);
}

}  // namespace

template <>
struct viewkit::Members<Particle> : viewkit::MemberList<&Particle::position, &Particle::charge> {};

TEST_CASE("print has a heading and aligns each column") {
  const auto memory = memory_holding(std::vector{1.0, -2.5, 3.0, 400.0, 0.1, 6.0});
  CHECK(to_string(memory) == "\"v\": double, 6\n[1 -2.5 3 400 0.1 6]\n");
  CHECK(to_string(Kokkos::View<const double**, Kokkos::LayoutRight>(memory.data(), 2, 3)) ==
        "double, 2 x 3\n"
        "[[  1 -2.5 3]\n"
        " [400  0.1 6]]\n");
  CHECK(to_string(Kokkos::View<double>(memory.data() + 1)) == "double, scalar\n-2.5\n");
  CHECK(to_string(Kokkos::View<double*>("none", 0)) == "\"none\": double, 0\n[]\n");
}

TEST_CASE("print nests higher ranks in logical order") {
  const auto memory = counting(8);
  CHECK(to_string(Kokkos::View<int***, Kokkos::LayoutLeft>(memory.data(), 2, 2, 2)) ==
        "int, 2 x 2 x 2\n[[[0 4]\n  [2 6]]\n\n [[1 5]\n  [3 7]]]\n");
  CHECK(to_string(Kokkos::View<int********>(memory.data(), 1, 1, 1, 1, 1, 1, 1, 2)) ==
        "int, 1 x 1 x 1 x 1 x 1 x 1 x 1 x 2\n[[[[[[[[0 1]]]]]]]]\n");
}

TEST_CASE("print leaves out the middle of large Views") {
  viewkit::PrintOptions options;
  options.heading = false;
  const auto memory = counting(2000);
  const Kokkos::View<int**, Kokkos::LayoutRight> matrix(memory.data(), 20, 100);
  CHECK(to_string(memory, options) == "[0 1 2 ... 1997 1998 1999]\n");
  CHECK_THAT(to_string(counting(1000), options), !ContainsSubstring("..."));

  options.edge_count = 1;
  options.separator = ", ";
  CHECK(to_string(matrix, options) == "[[   0, ...,   99],\n ...,\n [1900, ..., 1999]]\n");
  options.edge_count = 0;
  CHECK(to_string(matrix, options) == "[...]\n");
  options.everything = true;
  CHECK_THAT(to_string(memory, options), ContainsSubstring(" 999, 1000, "));
  options.edge_count = -1;
  CHECK_THAT(error_of([&] { to_string(memory, options); }), ContainsSubstring("edge_count (-1)"));
}

TEST_CASE("print fetches only what it shows") {
  const auto memory = counting(1);
  const Kokkos::View<int**, Kokkos::LayoutStride> vast(
      memory.data(), Kokkos::LayoutStride(1 << 24, 0, 1 << 24, 0));
  CHECK_THAT(to_string(vast), StartsWith("int, 16777216 x 16777216\n[[0 0 0 ... 0 0 0]\n"));
}

TEST_CASE("print shows the elements of slices and padded Views, and no gaps") {
  CHECK_THAT(to_string(cube_slice()),
             StartsWith("\"cube\": double, 8 x 8\n[[ 30  31  32  33  34  35  36  37]\n [130 131"));
  const std::string padded = to_string(padded_matrix());
  CHECK_THAT(padded,
             EndsWith(" 96]\n [100 101 102 103 104 105 106]]\n") && !ContainsSubstring("nan"));
}

TEST_CASE("print neither uses nor changes the stream's state or the locale") {
  const GermanNumbers locale;
  std::ostringstream out;
  out << std::fixed << std::showpos << std::setprecision(1) << std::setw(50);
  const auto flags = out.flags();
  viewkit::print(out, memory_holding(std::vector{1234.5625}));
  viewkit::print(Kokkos::DefaultExecutionSpace(), out, memory_holding(std::vector{Money{74565}}));
  CHECK_THAT(out.str(), StartsWith("\"v\": double, 1\n[1234.5625]\n") && EndsWith("[$12345]\n"));
  CHECK(out.flags() == flags);
  CHECK(out.precision() == 1);
  CHECK(out.width() == 50);
}

TEST_CASE("a number has the fewest digits that read back") {
  CHECK(element_text(0.1f) == "0.1");
  CHECK(element_text(0.1 + 0.2) == "0.30000000000000004");
  CHECK(element_text(std::nextafter(1.0, 2.0)) == "1.0000000000000002");
  CHECK(element_text(100000.0) == "100000");
  CHECK(element_text(1.2345679e10f) == "1.2345679e+10");
  CHECK(element_text(0.0001f) == "0.0001");
  CHECK(element_text(5e-324) == "5e-324");
  CHECK(element_text(-0.0) == "-0");
  CHECK(element_text(-HUGE_VAL) == "-inf");
  CHECK(element_text(-std::nan("")) == "nan");
  CHECK(element_text(2.0 / 3, 3) == "0.667");
  CHECK(element_text(Kokkos::complex<double>(-1e-300 / 3, -1e-300 / 3), 1000).size() == 95);
  CHECK(element_text(123456, 3) == "123456");
}

TEST_CASE("every kind of element prints") {
  CHECK(element_text('A') == "65");
  CHECK(element_text(std::int8_t{-5}) == "-5");
  CHECK(element_text(std::uint8_t{200}) == "200");
  CHECK(element_text(true) == "true");
  CHECK(element_text(~__uint128_t{0}) == "340282366920938463463374607431768211455");
  CHECK(element_text(static_cast<__int128_t>(__uint128_t{1} << 127)) ==
        "-170141183460469231731687303715884105728");
  CHECK(element_text(Kokkos::Experimental::cast_to_half(0.1f)) == "0.1");
  CHECK(element_text(Kokkos::complex<float>(1, -2.5)) == "1-2.5j");
  CHECK(element_text(Kokkos::pair<int, double>(1, 2.0 / 3), 2) == "(1, 0.67)");
  CHECK(element_text(Kokkos::Array<char, 3>{1, 2, 3}) == "(1, 2, 3)");
  CHECK(element_text(Colour::red) == "65");
  CHECK_THAT(to_string(memory_holding(std::vector{Particle{{0.5, 1}, -1}})),
             EndsWith("Particle, 1\n[((0.5, 1), -1)]\n"));
#ifdef KOKKOS_ENABLE_CUDA
  CHECK(to_string(memory_holding(std::vector{float4{1, 2, 3, 4}})) ==
        "\"v\": float4, 1\n[(1, 2, 3, 4)]\n");
#endif
}

TEST_CASE("describe tells logical from allocated bytes") {
  const viewkit::ViewInfo info = viewkit::describe(cube_slice());
  CHECK(info.extents == std::vector<std::int64_t>{8, 8});
  CHECK(info.logical_bytes == 512);
  CHECK(info.allocated_bytes >= (7 * 64 + 8) * 8);
  CHECK(info.allocated_bytes <= 4096);
  std::ostringstream out;
  out << viewkit::describe(Kokkos::View<float* [3], Kokkos::LayoutLeft, Kokkos::HostSpace>("a", 2));
  CHECK(out.str() ==
        "\"a\": float, 2 x 3, LayoutLeft with strides (1, 2) in Host, 24 bytes of 24 allocated");
}

TEST_CASE("device_info and memory_usage describe the host") {
  const Kokkos::DefaultHostExecutionSpace host;
  const viewkit::DeviceInfo info = viewkit::device_info(host);
  const viewkit::MemoryUsage usage = viewkit::memory_usage(host);
  CHECK(info.threads == host.concurrency());
  CHECK(info.memory_bytes == usage.total);
  CHECK((usage.used > 0 && usage.free > 0 && usage.used + usage.free == usage.total));
  REQUIRE(!info.name.empty());
  std::ostringstream out;
  out << info << viewkit::MemoryUsage{1 << 29, 3U << 29, 1U << 31};
  CHECK_THAT(out.str(), ContainsSubstring(info.name) && ContainsSubstring("instruction set: ") &&
                            EndsWith("0.5 GiB used, 1.5 GiB free, 2 GiB total"));
}

#ifdef KOKKOS_ENABLE_CUDA
TEST_CASE("device_info and memory_usage describe the GPU") {
  const viewkit::DeviceInfo info = viewkit::device_info();
  CHECK(info.compute_capability >= 50);
  CHECK(info.multiprocessors > 0);
  CHECK((info.theoretical_bandwidth > 1e10 && info.theoretical_bandwidth < 1e14));
  const viewkit::MemoryUsage before = viewkit::memory_usage();
  const Kokkos::View<char*> block("block", 256 << 20);
  CHECK(viewkit::memory_usage().used >= before.used + (200 << 20));
  CHECK(before.total == info.memory_bytes);
}
#endif
