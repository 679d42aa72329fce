// The files in files/ were saved by the release: float16, bfloat16 and longdouble by its
// `viewkit convert`, and the others by save_npy and save_csv.
#include <array>
#include <cfloat>
#include <cmath>
#include <limits>

#include <viewkit/viewkit.hpp>

#include "support.hpp"

namespace release_0_1 {

std::string saved(const std::string& name) { return VIEWKIT_SAVED_FILES "/" + name; }

template <class T>
using HostMatrix = Kokkos::View<T**, Kokkos::LayoutRight, Kokkos::HostSpace>;

/// Two rows of four.
template <class T>
using Table = std::array<T, 8>;

template <class T>
Table<T> integer_table() {
  using Limits = std::numeric_limits<T>;
  return {Limits::min(), Limits::max(), 0, 1, 2, 100, Limits::min() + 1, Limits::max() - 1};
}

template <class T>
Table<T> real_table() {
  using Limits = std::numeric_limits<T>;
  return {T(1) / 3,
          -T(0),
          Limits::max(),
          Limits::min(),
          Limits::infinity(),
          -Limits::infinity(),
          Limits::quiet_NaN(),
          Limits::denorm_min()};
}

template <class T>
Table<Kokkos::complex<T>> complex_table() {
  const Table<T> parts = real_table<T>();
  Table<Kokkos::complex<T>> table;
  for (int i = 0; i < 8; ++i) table[i] = Kokkos::complex<T>(parts[i], parts[(i + 1) % 8]);
  return table;
}

template <class T>
bool is_same_number(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
  } else {
    return a == b;
  }
}

template <class T>
bool is_same_number(Kokkos::complex<T> a, Kokkos::complex<T> b) {
  return is_same_number(a.real(), b.real()) && is_same_number(a.imag(), b.imag());
}

template <class T>
void check_table(const std::string& name, const Table<T>& expected,
                 const viewkit::CsvOptions& options = {}) {
  CAPTURE(name);
  const auto loaded = has(name, ".npy") ? viewkit::load_npy<HostMatrix<T>>(saved(name))
                                        : viewkit::load_csv<HostMatrix<T>>(saved(name), options);
  REQUIRE((loaded.extent(0) == 2 && loaded.extent(1) == 4));
  for (int i = 0; i < 8; ++i) {
    CAPTURE(i);
    CHECK(is_same_number(loaded(i / 4, i % 4), expected[i]));
  }
}

template <class T>
void check_type(const std::string& type, const Table<T>& expected) {
  for (const bool fortran_order : {false, true}) {
    const std::string name = type + (fortran_order ? "_fortran.npy" : ".npy");
    const viewkit::NpyInfo info = viewkit::npy_info(saved(name));
    CHECK(info.element_type == type);
    CHECK(info.fortran_order == fortran_order);
    check_table(name, expected);
  }
  check_table(type + ".csv", expected);
}

TEST_CASE("saved files of every element type") {
  check_type("bool", Table<bool>{true, false, false, true, true, true, false, false});
  check_type("int8", integer_table<std::int8_t>());
  check_type("int16", integer_table<std::int16_t>());
  check_type("int32", integer_table<std::int32_t>());
  check_type("int64", integer_table<std::int64_t>());
  check_type("uint8", integer_table<std::uint8_t>());
  check_type("uint16", integer_table<std::uint16_t>());
  check_type("uint32", integer_table<std::uint32_t>());
  check_type("uint64", integer_table<std::uint64_t>());
  check_type("float32", real_table<float>());
  check_type("float64", real_table<double>());
  check_type("complex64", complex_table<float>());
  check_type("complex128", complex_table<double>());
}

TEST_CASE("saved files of the types that not every machine has") {
  const float infinity = INFINITY, nan = NAN;
  CHECK(viewkit::npy_info(saved("float16.npy")).element_type == "float16");
  check_table<float>("float16.npy",
                     {0x1.554p-2f, -0.0f, 65504, 0x1p-14f, infinity, -infinity, nan, 0x1p-24f});
  check_table<float>("bfloat16.npy", {0x1.56p-2f, -0.0f, 0x1.fep127f, 0x1p-126f, infinity,
                                      -infinity, nan, 0x1p-133f});
  // The file holds the 80 bits of x86, which other processors and the compilers of GPUs lack.
#if LDBL_MANT_DIG == 64 && !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)
  check_table("longdouble.npy", real_table<long double>());
#endif
}

TEST_CASE("saved tables with every separator and decimal mark") {
  const std::pair<std::string, char> separators[] = {
      {"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"bar", '|'}, {"space", ' '}};
  for (const auto& separator : separators) {
    for (const char mark : {'.', ','}) {
      if (mark == separator.second) continue;
      const std::string name = separator.first + (mark == '.' ? "_point" : "_comma") +
                               (separator.second == '\t' ? ".tsv" : ".csv");
      check_table(name, real_table<double>());
      check_table(name, real_table<double>(), {separator.second, mark, 0});
    }
  }
}

TEST_CASE("saved files of rank 0 to 3") {
  CHECK(values(viewkit::load_npy<Kokkos::View<double>>(saved("rank0.npy"))) == Doubles{0.1});
  CHECK(values(viewkit::load_npy<Vector>(saved("rank1.npy"))) == Doubles{1, 2.5, -3});
  CHECK(values(viewkit::load_csv<Vector>(saved("rank1.csv"))) == Doubles{1, 2.5, -3});
  for (const char* name : {"rank3.npy", "rank3_fortran.npy"}) {
    const auto loaded = viewkit::load_npy<Batch>(saved(name));
    CHECK((loaded.extent(0) == 2 && loaded.extent(1) == 3 && loaded.extent(2) == 2));
    CHECK(values(loaded) == Doubles{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  }
}

TEST_CASE("saved files without elements") {
  CHECK(viewkit::load_npy<Vector>(saved("empty_rank1.npy")).extent(0) == 0);
  const auto no_rows = viewkit::load_npy<Matrix>(saved("empty_rank2.npy"));
  CHECK((no_rows.extent(0) == 0 && no_rows.extent(1) == 3));
  CHECK(viewkit::load_csv<Matrix>(saved("empty.csv")).size() == 0);
}

TEST_CASE("a saved NaN keeps its sign and payload") {
  CHECK(bits(values(viewkit::load_npy<Vector>(saved("nan.npy"))).at(0)) == 0xfff8000000abcdef);
}

}  // namespace release_0_1
