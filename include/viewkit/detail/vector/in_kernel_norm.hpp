// serial::norm and team::norm.
#pragma once

#include <viewkit/detail/reduce/in_kernel.hpp>
#include <viewkit/detail/vector/norm.hpp>

namespace viewkit::detail::vector {

/// Any norm, by the rule that the host's uses.
template <class Crew, int depth, class T>
struct NormByRule {
  Crew crew;
  LoopNest<depth> loops;
  const T* xs;

  template <class Rule, class Sum = typename Rule::Sum>
  KOKKOS_INLINE_FUNCTION RealOf<T> operator()(const Rule& rule) const {
#if !VIEWKIT_ON_DEVICE
    // A complex modulus is rounded, and the bits of a reproducible norm are promised in a kernel
    // too.
    constexpr bool rounds = is_complex<T> && std::is_same_v<Rule, Moduli<Sum, T>>;
    [[maybe_unused]] const std::conditional_t<rounds, DefaultEnvironment, bool> environment{false};
#endif
    return reduce::value_of<RealOf<T>>(
        reduce_elements<Sum>(crew, loops, [&](Index i, Index, Sum& sum) {
          const T element[] = {xs[i]};
          rule.add(sum, element, element);
        }));
  }
};

/// The root of a plain sum of squares. Only if that sum is too large or too small to be trusted is
/// it taken again, of scaled elements.
template <class Crew, int depth, class T, class Real = RealOf<T>>
KOKKOS_FORCEINLINE_FUNCTION Real two_norm(const Crew& crew, const LoopNest<depth>& loops,
                                          const T* xs) {
  const auto sum_of_squares = [&](const auto& scaled) VIEWKIT_INLINED {
    return reduce::fast_sum<Real>(crew, loops, [&](Index i, Index) VIEWKIT_INLINED {
      const Real re = scaled(real_part(xs[i])), im = scaled(imaginary_part(xs[i]));
      return is_complex<T> ? re * re + im * im : re * re;
    });
  };
  // Scaled by this or its inverse, no square that matters leaves the normal numbers.
  constexpr auto large = static_cast<Real>(sizeof(Real) == 4 ? 0x1p90 : 0x1p600);
  const Real sum = sum_of_squares([](Real part) VIEWKIT_INLINED { return part; });
  if (__builtin_expect(sum >= 1 / large && sum <= large, 1)) return std::sqrt(sum);

  const Real scale = sum < 1 ? large : 1 / large, inverse = sum < 1 ? 1 / large : large;
  return rounded_product(std::sqrt(sum_of_squares([&](Real part) VIEWKIT_INLINED {
                           return rounded_product(part, scale);
                         })),
                         inverse);
}

template <class Crew, class X>
KOKKOS_FORCEINLINE_FUNCTION auto kernel_norm(const Crew& crew, const X& x, Norm kind,
                                             Summation summation) {
  VIEWKIT_ASSERT_BLAS_VIEW(VIEWKIT_IN_KERNEL("norm"), "x", X);
  using T = KernelElementOf<X>;
  const T* const xs = pointer_of<const T>(x);
  if (!xs) return RealOf<T>(0);  // Static extents need not have memory.
  auto loops = loops_over(operand_of(x), operand_of(x));
  if (kind == Norm::two && summation == Summation::fast) return two_norm(crew, loops, xs);
  if constexpr (!is_complex<T>) {
    if (kind == Norm::max) {
      const auto add = [&](Index i, Index, Largest<T>& largest)
                           VIEWKIT_INLINED { reduce::add_one(largest, xs[i]); };
      return with_one_nan(bit_cast<T>(reduce_elements<Largest<T>>(crew, loops, add).bits));
    }
    if (summation == Summation::fast) {
      return reduce::fast_sum<T>(crew, loops,
                                 [&](Index i, Index) VIEWKIT_INLINED { return std::fabs(xs[i]); });
    }
  }
  return with_norm<T>(kind, summation, NormByRule<Crew, depth_of<X>, T>{crew, loops.copied(), xs});
}

}  // namespace viewkit::detail::vector
