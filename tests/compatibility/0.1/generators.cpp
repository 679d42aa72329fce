// The bits of generated data, as the release made them.
#include <viewkit/viewkit.hpp>

#include "support.hpp"

namespace release_0_1 {

using viewkit::generate;

/// Crosses 2^32, from a position that begins no block of the random source.
constexpr std::int64_t first_position = (std::int64_t{1} << 32) - 1001;
constexpr int digested_count = 2000;

/// FNV-1a over the bytes of the elements.
template <class T>
std::uint64_t digest_of(const std::vector<T>& elements) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(elements.data());
  std::uint64_t hash = 0xcbf29ce484222325;
  for (std::size_t i = 0; i < elements.size() * sizeof(T); ++i) {
    hash = (hash ^ bytes[i]) * 0x100000001b3;
  }
  return hash;
}

template <class T, class Generator>
std::uint64_t generated(const Generator& generator) {
  std::vector<T> elements(digested_count);
  for (int i = 0; i < digested_count; ++i) elements[i] = generate<T>(generator, first_position + i);
  return digest_of(elements);
}

template <class T, class Generator>
std::uint64_t filled(const Generator& generator) {
  const Kokkos::View<T*> view("view", digested_count);
  viewkit::fill(view, generator, first_position);
  return digest_of(values(view));
}

TEST_CASE("fill with constant and iota") {
  const Vector v("v", 3);
  viewkit::fill(v, viewkit::constant(2.5));
  CHECK(values(v) == Doubles{2.5, 2.5, 2.5});
  viewkit::fill(Exec(), v, viewkit::iota());
  CHECK(values(v) == Doubles{0, 1, 2});
  viewkit::fill(Exec(), v, viewkit::iota(-4), 10);
  CHECK(values(v) == Doubles{6, 7, 8});
  CHECK(generate<double>(viewkit::iota(0.5), 2) == 2.5);
  CHECK(generate<Complex>(viewkit::constant(3), 9).imag() == 0);
  CHECK_THROWS_AS(viewkit::fill(v, viewkit::uniform(1, 0, 7)), viewkit::Error);
}

TEST_CASE("uniform") {
  const auto reals = viewkit::uniform(-1.0, 3.0, 0x0123456789abcdef);
  CHECK(bits(generate<float>(reals, 0)) == 0x3f918458);
  CHECK(bits(generate<double>(reals, 0)) == 0xbfcfb01c0eee7bb0);
  CHECK(filled<float>(reals) == 0x4036fc201332f631);
  CHECK(filled<double>(reals) == 0xf47e10e5aca2b09d);
  CHECK(filled<Kokkos::complex<float>>(reals) == 0x4edbf2b77c44cab8);
  CHECK(filled<Complex>(reals) == 0x7cbbe448182250f6);
  CHECK(generated<double>(reals) == filled<double>(reals));

  const auto integers = viewkit::uniform(3, 100, 1);
  CHECK(generated<std::int8_t>(integers) == 0x56b08c592ea9936f);
  CHECK(generated<std::uint16_t>(integers) == 0xaec618ff615033a1);
  CHECK(generated<std::int32_t>(integers) == 0xaab275d02aafdb59);
  CHECK(generated<std::uint64_t>(integers) == 0xb3da995d0473cd79);
  CHECK(generated<std::int32_t>(viewkit::uniform(-2000000000, 1000000000, 1)) ==
        0xaf2696a9bfebd264);
}

TEST_CASE("normal") {
  const auto normal = viewkit::normal(1, 2, 3);
  CHECK(bits(generate<double>(normal, 0)) == 0xbfd89c6f49a50114);
  CHECK(filled<float>(normal) == 0xb914db481b83fa99);
  CHECK(filled<double>(normal) == 0x962b2752dd1e72d3);
  CHECK(filled<Complex>(normal) == 0xfc79f874632e5497);
}

TEST_CASE("random_bits") {
  CHECK(generate<std::uint32_t>(viewkit::random_bits(4), 0) == 0x21e6f369);
  CHECK(generated<std::uint8_t>(viewkit::random_bits(4)) == 0xcbb4a4a0e3513472);
  CHECK(generated<std::int64_t>(viewkit::random_bits(4)) == 0x91109ea5102b18a0);
  CHECK(generated<float>(viewkit::random_bits(4)) == 0xdf88d90fb6653b75);
  CHECK(generated<double>(viewkit::random_bits(4)) == 0x91109ea5102b18a0);

  const viewkit::BitOptions defaults, options{4, 20, 2};
  CHECK(Indices{defaults.begin_bit, defaults.end_bit, defaults.entropy_reduction} ==
        Indices{0, 128, 0});
  CHECK(generated<std::uint32_t>(viewkit::random_bits(4, options)) == 0xe8fea45e3375ef15);
}

TEST_CASE("random_sign and with_signed_zeros") {
  CHECK(generated<std::int32_t>(viewkit::random_sign(5)) == 0x505d0db0cf1c8d70);
  CHECK(generated<double>(viewkit::random_sign(5)) == 0xbf5e72e003f32a5);
  CHECK(generated<float>(viewkit::with_signed_zeros(viewkit::uniform(1, 2, 6), 7)) ==
        0xfdc50618dc2df205);
}

TEST_CASE("each member has a sequence of its own") {
  const auto uniform = viewkit::uniform(0, 1000, 8);
  CHECK(generated<Kokkos::Array<float, 3>>(uniform) == 0x23910483e48e3f55);
  CHECK(generated<Kokkos::pair<std::int32_t, float>>(uniform) == 0xf32a7fb47e0d14c8);
#ifdef KOKKOS_ENABLE_CUDA
  CHECK(generated<float3>(uniform) == generated<Kokkos::Array<float, 3>>(uniform));
#endif
}

TEST_CASE("random_segments") {
  const Kokkos::View<std::int64_t*> offsets = viewkit::random_segments(1000, 50, 9);
  CHECK(values(offsets).size() == 51);
  CHECK(values(offsets).back() == 1000);
  CHECK(digest_of(values(offsets)) == 0xda773b78c24487f);
  CHECK(values(viewkit::random_segments(Exec(), 1000, 50, 9)) == values(offsets));
  CHECK(values(viewkit::random_segments<HostExec>(1000, 50, 9)) == values(offsets));
}

}  // namespace release_0_1
