// The serial:: and team:: forms of each function under one name.
#pragma once

#include <viewkit/viewkit.hpp>

namespace viewkit::bench {

/// In the place of a team's member.
struct Thread {};

/// serial::name or team::name, by who calls.
#define VIEWKIT_EITHER(name)                                             \
  template <class Who, class... Arguments>                               \
  KOKKOS_FORCEINLINE_FUNCTION auto name([[maybe_unused]] const Who& who, \
                                        const Arguments&... arguments) { \
    if constexpr (std::is_same_v<Who, Thread>) {                         \
      return serial::name(arguments...);                                 \
    } else {                                                             \
      return team::name(who, arguments...);                              \
    }                                                                    \
  }

namespace either {
// clang-format off
VIEWKIT_EITHER(copy) VIEWKIT_EITHER(fill) VIEWKIT_EITHER(scale) VIEWKIT_EITHER(axpby)
VIEWKIT_EITHER(dot) VIEWKIT_EITHER(norm) VIEWKIT_EITHER(minmax) VIEWKIT_EITHER(gemv)
VIEWKIT_EITHER(gemm) VIEWKIT_EITHER(apply_matrix) VIEWKIT_EITHER(triangular_solve)
VIEWKIT_EITHER(cholesky) VIEWKIT_EITHER(cholesky_solve) VIEWKIT_EITHER(tridiagonal_solve)
VIEWKIT_EITHER(lu) VIEWKIT_EITHER(lu_solve) VIEWKIT_EITHER(inverse) VIEWKIT_EITHER(determinant)
VIEWKIT_EITHER(qr) VIEWKIT_EITHER(apply_q) VIEWKIT_EITHER(least_squares)
VIEWKIT_EITHER(pseudo_inverse) VIEWKIT_EITHER(eigh) VIEWKIT_EITHER(svd) VIEWKIT_EITHER(polar)
// clang-format on
}  // namespace either

#undef VIEWKIT_EITHER

}  // namespace viewkit::bench
