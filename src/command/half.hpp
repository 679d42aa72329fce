// NumPy's float16 as an element type on the host, which Kokkos has only in some builds.
#pragma once

#include <Kokkos_Macros.hpp>

#include <viewkit/detail/core/number.hpp>

#include "io/number.hpp"

namespace viewkit::driver {

/// Kernels are compiled for the device as well, where this one is never used.
struct Half {
  detail::io::ShortFloat<10> number;

  Half() = default;

  KOKKOS_FUNCTION explicit Half([[maybe_unused]] float value) : number() {
#if !VIEWKIT_ON_DEVICE
    number = number.nearest(value);
#endif
  }

  KOKKOS_FUNCTION explicit operator float() const {
#if VIEWKIT_ON_DEVICE
    return 0;
#else
    return static_cast<float>(number.value());
#endif
  }
};

}  // namespace viewkit::driver

template <>
inline constexpr int viewkit::detail::float_digits<viewkit::driver::Half> = 11;
