#include <cmath>
#include <cstdint>
#include <numeric>

#include <viewkit/npy.hpp>

#include "support/scratch.hpp"
#include "support/views.hpp"

using namespace viewkit::test;
using Catch::Matchers::ContainsSubstring;
using viewkit::load_npy;
using viewkit::save_npy;

namespace {

template <class T>
using Right = Kokkos::View<T**, Kokkos::LayoutRight>;
template <class T>
using Left = Kokkos::View<T**, Kokkos::LayoutLeft>;
using Vector = Kokkos::View<double*>;

int run_numpy(const std::string& action, const Scratch& folder) {
  const std::string command = "'" VIEWKIT_PYTHON "' '" VIEWKIT_NUMPY_SCRIPT "' ";
  return std::system((command + action + " '" + folder.path("") + "'").c_str());
}

const Scratch& numpy_files() {
  static const Scratch folder;
  static const int status = run_numpy("write", folder);
  REQUIRE(status == 0);
  return folder;
}

std::string from_numpy(const std::string& name) { return numpy_files().path(name + ".npy"); }

template <class View>
void load_and_save(const std::string& name) {
  save_npy(from_numpy("saved_" + name), load_npy<View>(from_numpy(name)));
}

template <class View = Vector>
std::string load_error(const std::string& path) {
  return error_of([&] { load_npy<View>(path); });
}

}  // namespace

TEST_CASE("load_npy reads every type, order and byte order into either layout") {
  for (const std::string code :
       {"i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "g", "c8", "c16"}) {
#ifdef VIEWKIT_NUMPY_IS_FOREIGN
    if (code == "g") continue;  // It has the long double of another processor.
#endif
    for (const char* variant : {"_C_little", "_C_big", "_F_little", "_F_big"}) {
      const std::string path = from_numpy("matrix_" + code + variant);
      CAPTURE(path);
      CHECK(memory_of(load_npy<Right<double>>(path)) == std::vector<double>{1, 2, 3, 4, 5, 6});
      CHECK(memory_of(load_npy<Left<double>>(path)) == std::vector<double>{1, 4, 2, 5, 3, 6});
    }
  }
  for (const char* name : {"version_1", "version_2", "version_3"}) {
    CHECK(memory_of(load_npy<Vector>(from_numpy(name))) == std::vector<double>{0, 1, 2});
  }
  using Strided = Kokkos::View<const int* [3], Kokkos::LayoutStride>;
  CHECK(memory_of(load_npy<Strided>(from_numpy("matrix_?_F_big"))) == std::vector(6, 1));
}

TEST_CASE("npy_info tells type and shape") {
  const viewkit::NpyInfo info = viewkit::npy_info(from_numpy("matrix_c8_F_big"));
  CHECK(info.element_type == "complex64");
  CHECK(info.extents == std::vector<std::int64_t>{2, 3});
  CHECK(info.fortran_order);
}

TEST_CASE("NumPy reads what save_npy writes") {
  load_and_save<Right<bool>>("extremes_bool");
  load_and_save<Right<std::int8_t>>("extremes_int8");
  load_and_save<Right<std::int16_t>>("extremes_int16");
  load_and_save<Right<std::int32_t>>("extremes_int32");
  load_and_save<Right<long long>>("extremes_int64");
  load_and_save<Right<std::uint8_t>>("extremes_uint8");
  load_and_save<Right<std::uint16_t>>("extremes_uint16");
  load_and_save<Right<std::uint32_t>>("extremes_uint32");
  load_and_save<Right<std::uint64_t>>("extremes_uint64");
  if constexpr (sizeof(Kokkos::Experimental::half_t) == 2) {
    load_and_save<Left<Kokkos::Experimental::half_t>>("extremes_float16");
  }
  load_and_save<Right<float>>("extremes_float32");
  load_and_save<Left<double>>("extremes_float64");
#ifndef KOKKOS_ENABLE_CUDA  // nvcc warns of any View of long double.
  load_and_save<Right<long double>>("extremes_float128");
#endif
  load_and_save<Left<Kokkos::complex<float>>>("extremes_complex64");
  load_and_save<Right<Kokkos::complex<double>>>("extremes_complex128");
  load_and_save<Kokkos::View<double>>("rank_0");
  load_and_save<Kokkos::View<double********, Kokkos::LayoutRight>>("rank_8");
  load_and_save<Right<double>>("empty");
  load_and_save<Vector>("version_1");
  save_npy(from_numpy("saved_slice"), cube_slice());
  save_npy(Kokkos::DefaultExecutionSpace(), from_numpy("saved_padded"), padded_matrix());
  CHECK(run_numpy("check", numpy_files()) == 0);
}

TEST_CASE("every half-precision value widens as in NumPy") {
  const auto actual = memory_of(load_npy<Kokkos::View<float*>>(from_numpy("halves")));
  const auto expected = memory_of(load_npy<Kokkos::View<float*>>(from_numpy("halves_as_floats")));
  CHECK(std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(),
                   [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); }));
}

TEST_CASE("a View of several pieces survives a change of layout and type") {
  const Scratch scratch;
  constexpr int rows = 1501;
  constexpr int columns = 1499;
  std::vector<float> values(rows * columns);
  std::iota(values.begin(), values.end(), 0.0f);
  const auto memory = memory_holding(values);
  save_npy(scratch.path("a"), Left<float>(memory.data(), rows, columns));
  save_npy(scratch.path("b"), load_npy<Right<double>>(scratch.path("a")));
  CHECK((memory_of(load_npy<Left<float>>(scratch.path("b"))) == values));
}

TEST_CASE("load_npy converts only where no value changes") {
  CHECK_THAT(load_error<Right<float>>(from_numpy("extremes_float64")),
             ContainsSubstring("element (0, 0) is 1.7976931348623157e+308 (float64), which "
                               "float32 cannot hold exactly"));
  CHECK_THAT(load_error<Right<double>>(from_numpy("extremes_int64")),
             ContainsSubstring("(0, 1) is 9223372036854775807"));
  CHECK_THAT(load_error<Right<long long>>(from_numpy("extremes_uint64")),
             ContainsSubstring("(0, 1)"));
  CHECK_THAT(load_error<Right<std::uint64_t>>(from_numpy("extremes_int8")),
             ContainsSubstring("-128"));
  CHECK_THAT(load_error<Right<double>>(from_numpy("extremes_complex64")),
             ContainsSubstring("0.1j"));
  CHECK_THAT(load_error<Right<long long>>(from_numpy("extremes_float16")),
             ContainsSubstring("6e-08"));
  CHECK_THAT(load_error<Right<bool>>(from_numpy("matrix_u1_F_big")),
             ContainsSubstring("(1, 0) is 4"));
}

TEST_CASE("the long double of another machine is refused, and two raw bytes may be bfloat16") {
  const Scratch scratch;
  const auto file = [&](const std::string& type, const std::string& data) {
    return scratch.write(
        "a", npy_file("{'descr':'" + type + "','fortran_order':False,'shape':(1,1)}", data));
  };
  // A third, in IEEE's 128 bits and in x86's 80.
  const std::string quadruple = std::string(14, '\x55') + "\xfd\x3f";
  const std::string extended = "\xab" + std::string(7, '\xaa') + "\xfd\x3f" + std::string(6, '\0');
  const bool is_x86 = std::numeric_limits<long double>::digits == 64;
  CHECK_THAT(load_error<Right<double>>(file("<f16", is_x86 ? quadruple : extended)),
             ContainsSubstring("another kind of machine"));
  CHECK_THAT(load_error<Right<float>>(file("|V2", "ab")), ContainsSubstring("bfloat16"));
}

TEST_CASE("load_npy names what is wrong with a file") {
  const Scratch scratch;
  const auto with_shape = [&](const std::string& shape) {
    return scratch.write(shape,
                         npy_file("{'descr':'<f8','fortran_order':False,'shape':" + shape + '}',
                                  std::string(15, '\0')));
  };
  const std::pair<std::string, const char*> cases[] = {
      {from_numpy("objects"), "Python objects"},
      {from_numpy("records"), "records"},
      {from_numpy("strings"), "strings"},
      {from_numpy("dates"), "dates"},
      {from_numpy("rank_9"), "above the limit of 8"},
      {from_numpy("empty"), "(0 x 3) has rank 2, but must have rank 1"},
      {numpy_files().path("archive.npz"), ".npz"},
      {scratch.path("missing"), "No such file"},
      {scratch.path(""), "is a directory"},
      {scratch.write("nothing", ""), "is empty"},
      {scratch.write("text", "1,2\n3,4\n"), "is not a .npy file"},
      {scratch.write("short", "\x93NUM"), "cut off"},
      {scratch.write("future", {"\x93NUMPY\4\0\0\0", 10}), "version 4.0"},
      {scratch.write("header", {"\x93NUMPY\2\0\xff\xff\xff\xff", 12}), "claims 4294967295 bytes"},
      {scratch.write("keys", npy_file("{'descr': '<f8'}")), "lacks"},
      {with_shape("(2,)"), "takes 16 bytes, but 15 follow"},
      {with_shape("(1000000000000000,)"), "shape is too large"},
      {with_shape("(4294967296, 4294967296)"), "larger than any file"},
      {with_shape("(-1,)"), "malformed"},
  };
  for (const auto& [path, cause] : cases) {
    CHECK_THAT(load_error(path),
               ContainsSubstring("viewkit::load_npy: " + path) && ContainsSubstring(cause));
  }
  CHECK(load_error(with_shape("(1L,)")).empty());
  CHECK_THAT(load_error<Kokkos::View<double* [4]>>(from_numpy("empty")),
             ContainsSubstring("extent 1 at 4"));
}
