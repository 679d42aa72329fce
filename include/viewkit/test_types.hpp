// Element types that find what a generic kernel wrongly assumes. Each is ordered member by member,
// adds without overflow, prints, and has Members, std::numeric_limits and reduction identities.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <ostream>

#include <viewkit/detail/compare/format.hpp>
#include <viewkit/detail/kokkos/compat.hpp>
#include <viewkit/element.hpp>

namespace viewkit {

namespace detail {

/// The operators of a struct of signed integers, from its Members.
template <class T>
struct TestElement {
  friend KOKKOS_FUNCTION bool operator==(const T& a, const T& b) { return order(a, b) == 0; }
  friend KOKKOS_FUNCTION bool operator!=(const T& a, const T& b) { return order(a, b) != 0; }
  friend KOKKOS_FUNCTION bool operator<(const T& a, const T& b) { return order(a, b) < 0; }
  friend KOKKOS_FUNCTION bool operator>(const T& a, const T& b) { return order(a, b) > 0; }
  friend KOKKOS_FUNCTION bool operator<=(const T& a, const T& b) { return order(a, b) <= 0; }
  friend KOKKOS_FUNCTION bool operator>=(const T& a, const T& b) { return order(a, b) >= 0; }

  friend KOKKOS_FUNCTION T& operator+=(T& a, const T& b) {
    add(a, b);
    return a;
  }
  friend KOKKOS_FUNCTION T operator+(T a, const T& b) { return a += b; }

  friend std::ostream& operator<<(std::ostream& out, const T& a) { return out << element_text(a); }

  // The reducers of Kokkos 3 join volatile values.
  using Volatile = const volatile T&;
  friend KOKKOS_FUNCTION bool operator<(Volatile a, Volatile b) { return order(a, b) < 0; }
  friend KOKKOS_FUNCTION bool operator>(Volatile a, Volatile b) { return order(a, b) > 0; }
  friend KOKKOS_FUNCTION void operator+=(volatile T& a, Volatile b) { add(a, b); }
  template <class = void>
  KOKKOS_FUNCTION void operator=(Volatile b) volatile {
    for_each_leaf([](auto& to, auto from) { to = from; }, static_cast<volatile T&>(*this), b);
  }

 private:
  friend T;
  TestElement() = default;

  /// Each member wraps around, so a sum does not depend on the order of its terms.
  template <class Qualified>
  KOKKOS_FUNCTION static void add(Qualified& a, const Qualified& b) {
    for_each_leaf([](auto& sum, auto term) { sum = static_cast<std::uint64_t>(sum) + term; }, a, b);
  }

  template <class Qualified>
  KOKKOS_FUNCTION static int order(const Qualified& a, const Qualified& b) {
    int sign = 0;
    for_each_leaf([&](auto x, auto y) { sign = sign != 0 ? sign : (x > y) - (x < y); }, a, b);
    return sign;
  }
};

template <class T>
struct TestLimits {
  static constexpr bool is_specialized = true;

  KOKKOS_FUNCTION static T max() { return extreme(1); }
  KOKKOS_FUNCTION static T lowest() { return extreme(0); }
  KOKKOS_FUNCTION static T min() { return lowest(); }

 private:
  KOKKOS_FUNCTION static T extreme(int below_sign_bit) {
    T element{};
    const auto set = [&](auto& member) {
      member = (std::uint64_t{1} << (8 * sizeof(member) - 1)) - below_sign_bit;
    };
    for_each_leaf(set, element);
    return element;
  }
};

template <class T>
struct TestIdentities {
  KOKKOS_FUNCTION static T sum() { return T(0); }
  KOKKOS_FUNCTION static T min() { return TestLimits<T>::max(); }
  KOKKOS_FUNCTION static T max() { return TestLimits<T>::lowest(); }
};

}  // namespace detail

namespace test_types {

/// Members of four widths, with padding between them: its bytes say less than its value.
struct Padded : detail::TestElement<Padded> {
  std::int8_t a;
  std::int64_t b;
  std::int16_t c;
  std::int32_t d;

  Padded() = default;
  KOKKOS_FUNCTION explicit Padded(std::int64_t value) : a(value), b(value), c(value), d(value) {}
  using TestElement::operator=;
};

/// Neither trivially constructible nor trivially copyable.
struct NonTrivial : detail::TestElement<NonTrivial> {
  std::int64_t a;
  std::int32_t b;

  KOKKOS_FUNCTION NonTrivial() : NonTrivial(0) {}
  KOKKOS_FUNCTION explicit NonTrivial(std::int64_t value) : a(value), b(value) {}
  KOKKOS_FUNCTION NonTrivial(const NonTrivial& other) : TestElement(), a(other.a), b(other.b) {}
  NonTrivial& operator=(const NonTrivial&) = default;
  using TestElement::operator=;
};

/// Of any size, to outgrow registers and scratch memory.
template <std::size_t Bytes>
struct Large : detail::TestElement<Large<Bytes>> {
  static_assert(Bytes > 0 && Bytes % 4 == 0,
                "viewkit::test_types::Large: Bytes must be a positive multiple of 4");
  std::int32_t words[Bytes / 4];

  Large() = default;
  KOKKOS_FUNCTION explicit Large(std::int64_t value) {
    for (std::int32_t& word : words) word = static_cast<std::int32_t>(value);
  }
  using detail::TestElement<Large>::operator=;
};

}  // namespace test_types

template <>
struct Members<test_types::Padded> : MemberList<&test_types::Padded::a, &test_types::Padded::b,
                                                &test_types::Padded::c, &test_types::Padded::d> {};
template <>
struct Members<test_types::NonTrivial>
    : MemberList<&test_types::NonTrivial::a, &test_types::NonTrivial::b> {};
template <std::size_t Bytes>
struct Members<test_types::Large<Bytes>> : MemberList<&test_types::Large<Bytes>::words> {};

}  // namespace viewkit

template <>
struct std::numeric_limits<viewkit::test_types::Padded>
    : viewkit::detail::TestLimits<viewkit::test_types::Padded> {};
template <>
struct std::numeric_limits<viewkit::test_types::NonTrivial>
    : viewkit::detail::TestLimits<viewkit::test_types::NonTrivial> {};
template <std::size_t Bytes>
struct std::numeric_limits<viewkit::test_types::Large<Bytes>>
    : viewkit::detail::TestLimits<viewkit::test_types::Large<Bytes>> {};

template <>
struct Kokkos::reduction_identity<viewkit::test_types::Padded>
    : viewkit::detail::TestIdentities<viewkit::test_types::Padded> {};
template <>
struct Kokkos::reduction_identity<viewkit::test_types::NonTrivial>
    : viewkit::detail::TestIdentities<viewkit::test_types::NonTrivial> {};
template <std::size_t Bytes>
struct Kokkos::reduction_identity<viewkit::test_types::Large<Bytes>>
    : viewkit::detail::TestIdentities<viewkit::test_types::Large<Bytes>> {};

#include <viewkit/detail/core/epilogue.hpp>
