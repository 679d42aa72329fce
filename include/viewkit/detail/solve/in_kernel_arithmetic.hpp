// The last argument of a serial:: or team:: solve. A call without it compiles only the native code.
#pragma once

#include <viewkit/arithmetic.hpp>
#include <viewkit/detail/backend/crew.hpp>
#include <viewkit/detail/core/environment.hpp>
#include <viewkit/detail/solve/crew.hpp>

namespace viewkit::detail {

/// A serial:: solve calls the team:: one with OneThread in place of a team member.
VIEWKIT_INLINE OneThread whole_team(OneThread thread) { return thread; }

struct AlwaysNative {};

template <class How>
inline constexpr bool is_arithmetic = std::is_same_v<std::decay_t<How>, Arithmetic> ||
                                      std::is_same_v<std::decay_t<How>, AlwaysNative>;
// These tell an Arithmetic from an optional output in the same place.
template <class How>
using IfArithmetic = std::enable_if_t<is_arithmetic<How>, int>;
template <class How>
using IfNotArithmetic = std::enable_if_t<!is_arithmetic<How>, int>;

namespace solve {

template <class Crew, class T>
VIEWKIT_INLINE void make_canonical([[maybe_unused]] const Crew& crew,
                                   [[maybe_unused]] const Matrix<T>& x,
                                   [[maybe_unused]] bool is_lower) {
  if constexpr (!std::is_const_v<T>) {
    for_each_entry(crew, x, [&](Index i, Index j) VIEWKIT_INLINED {
      if (!is_lower || j <= i) x(i, j) = canonical(x(i, j));
    });
  }
}

/// Returns work(the member's team as a crew, matrices...), on Strict numbers if the arithmetic is
/// reproducible. With `is_lower`, the work touches only lower triangles.
template <bool is_lower = false, class How, class Member, class Work, class... T>
VIEWKIT_INLINE auto in_arithmetic([[maybe_unused]] How arithmetic, const Member& member,
                                  const Work& work, const Matrix<T>&... matrices) {
  static_assert(is_arithmetic<How>, "viewkit: a solve's last argument must be an Arithmetic");
  const auto crew = detail::whole_team(member);
  if constexpr (std::is_same_v<How, Arithmetic>) {
    if (arithmetic == Arithmetic::reproducible) {
#if !VIEWKIT_ON_DEVICE
      const DefaultEnvironment environment(/*uses_long_double=*/false);
#endif
      const auto result =
          work(crew_for<Strict<float>>(crew), matrices.template as<StrictOf<T>>()...);
      crew.sync();
      (make_canonical(crew, matrices.template as<StrictOf<T>>(), is_lower), ...);
#if !VIEWKIT_ON_DEVICE
      pin(result);
#endif
      return result;
    }
  }
  return work(crew, matrices...);
}

}  // namespace solve
}  // namespace viewkit::detail
