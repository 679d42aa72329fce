// Names the axes over which a reduction or a product runs.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <cstdint>
#include <type_traits>

#include <viewkit/detail/core/macros.hpp>

namespace viewkit {

/// What `along` returns.
struct Along {
  int count = 0;
  std::int64_t axes[8] = {};
};

/// Axes in any order, counted from 0. The function that is given them checks them.
template <class... Axes>
VIEWKIT_INLINE constexpr Along along(Axes... axes) {
  static_assert((std::is_integral_v<Axes> && ...) && sizeof...(Axes) <= 8,
                "viewkit::along: the axes must be up to eight integers");
  return {sizeof...(Axes), {static_cast<std::int64_t>(axes)...}};
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
