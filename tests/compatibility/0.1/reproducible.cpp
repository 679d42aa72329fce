// The bits of reproducible sums, as the release computed them.
#include <cmath>

#include <viewkit/viewkit.hpp>

#include "support.hpp"

namespace release_0_1 {

constexpr auto reproducible = viewkit::Summation::reproducible;
using Accumulator = viewkit::ReproducibleAccumulator<double>;

template <class T>
Kokkos::View<T*> normal_terms(std::uint64_t seed) {
  Kokkos::View<T*> terms("terms", 10007);
  viewkit::fill(terms, viewkit::normal(0, 1000, seed));
  return terms;
}

TEST_CASE("reproducible dot and sum") {
  const auto x = normal_terms<double>(1), y = normal_terms<double>(2);
  CHECK(bits(viewkit::sum(x, reproducible)) == 0xc0c294f6ef3d863c);
  CHECK(bits(viewkit::dot(x, y, reproducible)) == 0x41a249b18f141eaf);

  const auto u = normal_terms<float>(1), v = normal_terms<float>(2);
  CHECK(bits(viewkit::sum(u, reproducible)) == 0xc7b263a9);
  CHECK(bits(viewkit::dot(u, v, reproducible)) == 0x4c5c3081);

  const Complex z = viewkit::dot(normal_terms<Complex>(1), normal_terms<Complex>(2), reproducible);
  CHECK(bits(z.real()) == 0x41a6561bf156e006);
  CHECK(bits(z.imag()) == 0x419f23024bdcbb80);

  using Narrow = Kokkos::complex<float>;
  const Narrow w = viewkit::dot(normal_terms<Narrow>(1), normal_terms<Narrow>(2), reproducible);
  CHECK(bits(w.real()) == 0x4c3d9fbf);
  CHECK(bits(w.imag()) == 0x4c72b9db);
}

TEST_CASE("reproducible batched_dot and segmented_dot") {
  const auto x = normal_terms<double>(1), y = normal_terms<double>(2);
  const Vector rows("rows", 2), segments("segments", 2);
  viewkit::batched_dot(Matrix(x.data(), 2, 5000), Matrix(y.data(), 2, 5000), rows, reproducible);
  CHECK(bits(values(rows)[0]) == 0x418480e6ee854ae8);
  CHECK(bits(values(rows)[1]) == 0x419b256cddf45a3f);
  const auto offsets = make<Kokkos::View<int*>>({0, 5000, 10000}, 3);
  viewkit::segmented_dot(x, y, offsets, segments, reproducible);
  CHECK(values(segments) == values(rows));
}

// An exact sum would give a third each time, so these results show where the bins lie.
TEST_CASE("what a reproducible sum keeps of a small term") {
  const auto beside = [](int exponent) {
    const double large = std::ldexp(1.0, exponent);
    return bits(viewkit::sum(vector_of({large, 1.0 / 3, -large}), reproducible));
  };
  CHECK(beside(40) == 0x3fd5555555555555);
  CHECK(beside(80) == 0x3fd5555000000000);
  CHECK(beside(120) == 0x3fd5555000000000);
  CHECK(beside(200) == 0);
  CHECK(bits(viewkit::sum(vector_of({5e-324, 1e-323}), reproducible)) == 3);
  CHECK(bits(viewkit::sum(vector_of({INFINITY, -INFINITY}), reproducible)) == 0x7ff8000000000000);
}

struct AddTerms {
  Vector terms;

  KOKKOS_FUNCTION void operator()(int i, Accumulator& sum) const { sum += terms(i); }
};

TEST_CASE("ReproducibleAccumulator and ReproducibleSum") {
  Accumulator first, second;
  CHECK(first.value() == 0);
  (first += 1e16) += 1;
  second.add_product(-1e8, 1e8);
  first.join(second);
  CHECK(first.value() == 1);

  const AddTerms kernel{normal_terms<double>(1)};
  const Kokkos::RangePolicy<Exec> all(0, 10007);
  Accumulator in_variable;
  Kokkos::parallel_reduce("sum", all, kernel, viewkit::ReproducibleSum<double>(in_variable));
  CHECK(bits(in_variable.value()) == 0xc0c294f6ef3d863c);

  using Space = Exec::memory_space;
  const Kokkos::View<Accumulator, Space> in_view("in_view");
  Kokkos::parallel_reduce("sum", all, kernel, viewkit::ReproducibleSum<double, Space>(in_view));
  CHECK(bits(values(in_view)[0].value()) == 0xc0c294f6ef3d863c);
}

}  // namespace release_0_1
