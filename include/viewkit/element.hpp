// The one customisation point: how fill, compare and print see inside an element.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <cstddef>
#include <type_traits>

#include <viewkit/detail/backend/vector_types.hpp>
#include <viewkit/detail/kokkos/compat.hpp>

namespace viewkit {

namespace detail {

/// What Members is without a specialisation: those of complex numbers and of the vendors' vectors.
template <class T, bool = is_complex<T> || vector_width<T> != 0>
struct BuiltInMembers {
  using Unspecialised = T;
};

template <class T>
struct BuiltInMembers<T, true> {
  template <class Visitor, class... Elements>
  KOKKOS_FORCEINLINE_FUNCTION static void visit(Visitor&& visitor, Elements&... elements) {
    if constexpr (is_complex<T>) {
      visitor(parts_of(elements)[0]...);
      visitor(parts_of(elements)[1]...);
    } else {
      visitor(elements.x...);
      if constexpr (vector_width<T> > 1) visitor(elements.y...);
      if constexpr (vector_width<T> > 2) visitor(elements.z...);
      if constexpr (vector_width<T> > 3) visitor(elements.w...);
    }
  }
};

}  // namespace detail

/// Specialise this for a struct, and fill, compare and print treat it member by member:
///
///     template <>
///     struct viewkit::Members<Particle> : viewkit::MemberList<&Particle::mass, &Particle::id> {};
///
/// A member is a number, an array or another type with Members. A specialisation has one function,
/// `visit(visitor, elements...)`, which calls `visitor(elements.member...)` for each member in
/// turn. The elements may be const. MemberList writes that function.
template <class T>
struct Members : detail::BuiltInMembers<T> {};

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

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
