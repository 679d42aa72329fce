#include <limits>

#include <viewkit/test_types.hpp>
#include <viewkit/viewkit.hpp>

#include "support.hpp"

namespace release_0_1 {

struct Particle {
  float position[2];
  int id;
};

struct Interval {
  int ends[2];
};

}  // namespace release_0_1

template <>
struct viewkit::Members<release_0_1::Particle>
    : viewkit::MemberList<&release_0_1::Particle::position, &release_0_1::Particle::id> {};

template <>
struct viewkit::Members<release_0_1::Interval> {
  template <class Visitor, class... Elements>
  KOKKOS_FUNCTION static void visit(Visitor&& visitor, Elements&... elements) {
    visitor(elements.ends[0]...);
    visitor(elements.ends[1]...);
  }
};

namespace release_0_1 {

TEST_CASE("Members and MemberList") {
  const auto particle = viewkit::generate<Particle>(viewkit::uniform(0, 1000, 8), 5);
  CHECK(bits(particle.position[0]) == 0x42ec0dc0);
  CHECK(bits(particle.position[1]) == 0x43507614);
  CHECK(bits(particle.id) == 0x190);

  const auto interval = viewkit::generate<Interval>(viewkit::iota(10), 5);
  CHECK(Indices{interval.ends[0], interval.ends[1]} == Indices{15, 15});
}

template <class T>
void check_test_type(const std::string& text_of_five) {
  const T two(2), three(3), five(5);
  CHECK((two + three == five && two != three));
  CHECK((two < three && two <= three && three > two && three >= two));
  CHECK_FALSE((two == three || three < two || three <= two || two > three || two >= three));
  T sum = Kokkos::reduction_identity<T>::sum();
  sum += five;
  CHECK(streamed(sum) == text_of_five);
  CHECK((viewkit::generate<T>(viewkit::constant(5), 0) == five));

  using Limits = std::numeric_limits<T>;
  static_assert(Limits::is_specialized);
  CHECK((Limits::lowest() < two && two < Limits::max() && Limits::min() == Limits::lowest()));
  CHECK((Kokkos::reduction_identity<T>::min() == Limits::max()));
  CHECK((Kokkos::reduction_identity<T>::max() == Limits::lowest()));
}

TEST_CASE("test_types") {
  namespace types = viewkit::test_types;
  check_test_type<types::Padded>("(5, 5, 5, 5)");
  check_test_type<types::NonTrivial>("(5, 5)");
  check_test_type<types::Large<12>>("((5, 5, 5))");

  const types::Padded padded(258);
  CHECK(Indices{padded.a, padded.b, padded.c, padded.d} == Indices{2, 258, 258, 258});
  const types::NonTrivial non_trivial;
  CHECK(Indices{non_trivial.a, non_trivial.b} == Indices{0, 0});
  CHECK(types::Large<12>(7).words[2] == 7);
  static_assert(sizeof(types::Large<12>) == 12 && !std::is_trivially_copyable_v<types::NonTrivial>);
}

}  // namespace release_0_1
