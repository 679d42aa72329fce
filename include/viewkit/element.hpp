// The one customisation point: how fill, compare and print see inside an element.
#pragma once

#include <cstddef>
#include <type_traits>

#include <Kokkos_Core.hpp>

namespace viewkit {

/// Specialise this for a struct, and fill, compare and print treat it member by member:
///
///     template <>
///     struct viewkit::Members<Particle> : viewkit::MemberList<&Particle::mass, &Particle::id> {};
///
/// A member is a number, an array or another type with Members. A specialisation has one function,
/// `visit(visitor, elements...)`, which calls `visitor(elements.member...)` for each member in
/// turn. The elements may be const. MemberList writes that function.
template <class T>
struct Members {
  using Unspecialised = T;
};

/// Members::visit for the data members that are listed.
template <auto... Pointers>
struct MemberList {
  template <class Visitor, class... Elements>
  KOKKOS_FORCEINLINE_FUNCTION static void visit(Visitor&& visitor, Elements&... elements) {
    (visit_one<Pointers>(visitor, elements...), ...);
  }

 private:
  template <auto Pointer, class Visitor, class... Elements>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_one(Visitor& visitor, Elements&... elements) {
    visitor(elements.*Pointer...);
  }
};

namespace detail {

template <class T, class = void>
inline constexpr bool has_members = true;
template <class T>
inline constexpr bool has_members<T, std::void_t<typename Members<T>::Unspecialised>> = false;

template <std::size_t Size>
struct IndexedMembers {
  template <class Visitor, class... Elements>
  KOKKOS_FORCEINLINE_FUNCTION static void visit(Visitor&& visitor, Elements&... elements) {
    for (std::size_t i = 0; i != Size; ++i) visitor(elements[i]...);
  }
};

/// Calls `visitor` on each innermost member of the elements, which are walked side by side. A type
/// without Members is its own innermost member.
template <class Visitor, class First, class... Rest>
KOKKOS_FORCEINLINE_FUNCTION void for_each_leaf(Visitor&& visitor, First& first, Rest&... rest) {
  using T = std::remove_cv_t<First>;
  if constexpr (has_members<T>) {
    Members<T>::visit([&](auto&... members) { for_each_leaf(visitor, members...); }, first,
                      rest...);
  } else {
    visitor(first, rest...);
  }
}

}  // namespace detail

template <class T, std::size_t Size>
struct Members<T[Size]> : detail::IndexedMembers<Size> {};

template <class T, std::size_t Size>
struct Members<Kokkos::Array<T, Size>> : detail::IndexedMembers<Size> {};

template <class First, class Second>
struct Members<Kokkos::pair<First, Second>>
    : MemberList<&Kokkos::pair<First, Second>::first, &Kokkos::pair<First, Second>::second> {};

template <class T>
struct Members<Kokkos::complex<T>> {
  template <class Visitor, class... Elements>
  KOKKOS_FORCEINLINE_FUNCTION static void visit(Visitor&& visitor, Elements&... elements) {
    // A const complex number gives its parts by value; these calls bind them to references.
    const auto visit_parts = [&](auto&&... parts) { visitor(parts...); };
    visit_parts(elements.real()...);
    visit_parts(elements.imag()...);
  }
};

#ifdef KOKKOS_ENABLE_CUDA
#define VIEWKIT_VECTOR_MEMBERS(NAME)                                   \
  template <>                                                          \
  struct Members<NAME##1> : MemberList<&NAME##1 ::x> {};               \
  template <>                                                          \
  struct Members<NAME##2> : MemberList<&NAME##2 ::x, &NAME##2 ::y> {}; \
  template <>                                                          \
  struct Members<NAME##3> : MemberList<&NAME##3 ::x, &NAME##3 ::y, &NAME##3 ::z> {};
#define VIEWKIT_VECTOR4_MEMBERS(TYPE) \
  template <>                         \
  struct Members<TYPE> : MemberList<&TYPE::x, &TYPE::y, &TYPE::z, &TYPE::w> {};
#define VIEWKIT_NARROW_VECTORS(NAME) VIEWKIT_VECTOR_MEMBERS(NAME) VIEWKIT_VECTOR4_MEMBERS(NAME##4)
// CUDA 13 deprecates the four-wide vectors of 8-byte numbers for ones that name their alignment.
#if CUDART_VERSION >= 13000
#define VIEWKIT_WIDE_VECTORS(NAME) \
  VIEWKIT_VECTOR_MEMBERS(NAME)     \
  VIEWKIT_VECTOR4_MEMBERS(NAME##4_16a) VIEWKIT_VECTOR4_MEMBERS(NAME##4_32a)
#else
#define VIEWKIT_WIDE_VECTORS(NAME) VIEWKIT_NARROW_VECTORS(NAME)
#endif

// clang-format off
VIEWKIT_NARROW_VECTORS(char) VIEWKIT_NARROW_VECTORS(uchar)
VIEWKIT_NARROW_VECTORS(short) VIEWKIT_NARROW_VECTORS(ushort)
VIEWKIT_NARROW_VECTORS(int) VIEWKIT_NARROW_VECTORS(uint)
VIEWKIT_WIDE_VECTORS(long) VIEWKIT_WIDE_VECTORS(ulong)
VIEWKIT_WIDE_VECTORS(longlong) VIEWKIT_WIDE_VECTORS(ulonglong)
VIEWKIT_NARROW_VECTORS(float) VIEWKIT_WIDE_VECTORS(double)
// clang-format on

#undef VIEWKIT_VECTOR_MEMBERS
#undef VIEWKIT_VECTOR4_MEMBERS
#undef VIEWKIT_NARROW_VECTORS
#undef VIEWKIT_WIDE_VECTORS
#endif

}  // namespace viewkit
