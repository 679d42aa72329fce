// What compiles is right: element types and memory traits off the beaten track.
#include <catch2/catch_template_test_macros.hpp>

#include <complex>
#include <cstdint>
#include <vector>

#include <viewkit/viewkit.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cuda_fp16.h>
#endif

namespace viewkit::test {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Standard = std::complex<double>;

template <class Data>
using AtomicView = Kokkos::View<Data, Kokkos::MemoryTraits<Kokkos::Atomic>>;

template <class T, class Call>
void on_every_path(const Call& call) {
  for (const GemmPath path : all_gemm_paths) {
    CAPTURE(name(path));
    if (has_gemm_path<T>(path)) call(path);
  }
}

template <class X>
struct Square {
  X a, c;

  KOKKOS_FUNCTION void operator()(int) const { serial::gemm(1, adjoint(a), a, 0, c); }
};

TEST_CASE("std::complex is a complex number, wherever it lies") {
  const Kokkos::View<double*> memory("memory", 64);
  for (const int offset : {0, 1}) {  // It need not be aligned as Kokkos::complex is.
    auto* const data = reinterpret_cast<Standard*>(memory.data() + offset);
    const Kokkos::View<Standard**> a(data, 2, 2), c(data + 4, 2, 2);
    const Kokkos::View<Standard*> x(data, 4), out(data + 4, 2);
    fill(a, constant(Standard(0, 1)));

    on_every_path<Standard>([&](GemmPath path) {
      fill(c, constant(7));
      gemm(Standard(0, 1), adjoint(a), a, 1, c, path);
      CHECK(compare(c, Standard(7, 2)).ok());
    });
    Kokkos::parallel_for(1, Square<Kokkos::View<Standard**>>{a, c});
    CHECK(compare(c, 2).ok());
    batched_gemm(1, Kokkos::View<Standard***>(data, 1, 2, 2),
                 Kokkos::View<Standard***>(data, 1, 2, 2), 0,
                 Kokkos::View<Standard***>(data + 4, 1, 2, 2));
    CHECK(compare(c, -2).ok());

    for (const Summation how : {Summation::fast, Summation::reproducible}) {
      CHECK(dot(x, x, how) == Standard(4));
      CHECK(sum(a, how) == Standard(0, 4));
      batched_dot(a, a, out, how);
      CHECK(compare(out, 2).ok());
    }
    CHECK(compare(a, Standard(0.05, 1), Tolerance::absolute(0.1)).ok());
    CHECK(!compare(a, Standard(0.15, 1), Tolerance::absolute(0.1)).ok());

    const Kokkos::View<Kokkos::complex<double>*> same("same", 4);
    fill(x, uniform(-1, 1, 3));
    fill(same, uniform(-1, 1, 3));
    CHECK(compare(x, same).ok());
  }
}

template <class T>
struct Assemble {
  Kokkos::View<T**> identity;
  AtomicView<T**> c;
  int beta;

  KOKKOS_FUNCTION void operator()(int) const { serial::gemm(1, identity, identity, beta, c); }
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& member) const {
    team::gemm(member, 1, identity, identity, beta, c);
  }
};

TEMPLATE_TEST_CASE("no update of an atomic C is lost", "", double, int, Kokkos::complex<float>) {
  constexpr int count = 200000;
  const Kokkos::View<TestType**> identity("identity", 2, 2), plain("c", 2, 2);
  const auto diagonal = [](const auto& x) {
    return as_matrix<Exec::memory_space>(x.data(), 2, 1, 3);
  };
  fill(diagonal(identity), constant(1));

  Kokkos::parallel_for(Kokkos::RangePolicy<>(0, count), Assemble<TestType>{identity, plain, 1});
  Kokkos::parallel_for(Kokkos::TeamPolicy<>(count, 1), Assemble<TestType>{identity, plain, 1});
  CHECK(compare(plain, std::vector<int>{2 * count, 0, 0, 2 * count}).ok());

  // c = 1 - c, an odd number of times.
  Kokkos::parallel_for(Kokkos::RangePolicy<>(0, 2001), Assemble<TestType>{identity, plain, -1});
  CHECK(compare(diagonal(plain), 1 - 2 * count).ok());
  Kokkos::parallel_for(Kokkos::RangePolicy<>(0, 100), Assemble<TestType>{identity, plain, 0});
  CHECK(compare(plain, identity).ok());
}

TEST_CASE("gemm and batched_gemm take an atomic C") {
  const Kokkos::View<float**> a("a", 1100, 3), plain("c", 1100, 1100);
  fill(a, constant(2));
  on_every_path<float>([&](GemmPath path) {
    fill(plain, constant(5));
    gemm(2, a, transposed(a), 3, AtomicView<float**>(plain), path);
    CHECK(compare(plain, 39).ok());
  });
  gemm(0, a, transposed(a), 2, AtomicView<float**>(plain));
  CHECK(compare(plain, 78).ok());

  const Kokkos::View<float***> as("as", 64, 8, 8), cs("cs", 64, 8, 8);
  fill(as, constant(1));
  for (int round = 0; round < 2; ++round) batched_gemm(1, as, as, 1, AtomicView<float***>(cs));
  CHECK(compare(cs, 16).ok());
}

TEST_CASE("an integer product is right whenever it fits") {
  const Kokkos::View<std::int32_t**> a("a", 1, 2), c("c", 1, 1);
  const Kokkos::View<std::int32_t**> b("b", 2, 1);
  fill(a, iota(1 << 30));
  fill(Kokkos::subview(b, 0, Kokkos::ALL), constant(-1000));
  fill(Kokkos::subview(b, 1, Kokkos::ALL), constant(1000));
  on_every_path<std::int32_t>([&](GemmPath path) {
    gemm(-1, a, b, 0, c, path);
    CHECK(compare(c, -1000).ok());
  });
}

#ifdef KOKKOS_ENABLE_CUDA
TEST_CASE("__half is a number to every function, and its products are added in float") {
  const Kokkos::View<__half**> a("a", 3, 5000), c("c", 3, 3);
  fill(a, constant(1));
  on_every_path<__half>([&](GemmPath path) {
    gemm(1, a, transposed(a), 0, c, path);
    CHECK(compare(c, 5000).ok());
  });
  CHECK(sum(a) == 15000);
  CHECK(compare(c, 5001, Tolerance::absolute(2)).ok());
  fill(a, uniform(1, 2, 1));
  CHECK(static_cast<float>(minmax(a).min) == 1);
}
#endif

TEST_CASE("elements that own memory can be copied onto themselves") {
  std::vector<std::string> words = {"a", "b", "c"};
  using Words =
      Kokkos::View<std::string*, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
  copy(Words(words.data() + 1, 2), Words(words.data(), 2));
  CHECK(words == std::vector<std::string>{"a", "a", "b"});
}

}  // namespace
}  // namespace viewkit::test
