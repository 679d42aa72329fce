// vector::strict_modulus on vectors. Contraction must be off.
#pragma once

#include <viewkit/detail/vector/cpu_vectors.hpp>
#include <viewkit/detail/vector/formula.hpp>

#include "cpu/reduce/simd.hpp"

namespace viewkit::detail::cpu {
namespace {

template <class Doubles, class Real, std::size_t... lane>
VIEWKIT_INLINE auto moduli_of(const Real* parts, Index stride, std::index_sequence<lane...>) {
  using Pack = Lanes<double, Doubles::lanes>;
  using Words = Lanes<std::uint64_t, Doubles::lanes>;
  using Reals = Lanes<Real, Doubles::lanes>;
  Pack re = widened<Doubles::lanes>(Reals{parts[lane * stride]...});
  Pack im = widened<Doubles::lanes>(Reals{parts[lane * stride + 1]...});
  Pack factor = Pack{} + 1;
  if constexpr (std::is_same_v<Real, double>) {  // A double holds the square of any float.
    using Range = vector::SquareRange;
    const auto size = [](Pack x) { return Pack(Words(x) << 1 >> 1); };
    const Pack larger = size(re) > size(im) ? size(re) : size(im);
    const auto scale = [&](int sign) {
      return larger < Range::least       ? factor * Range::scale(-sign)
             : larger < 1 / Range::least ? factor
                                         : factor * Range::scale(sign);
    };
    re *= scale(1);
    im *= scale(1);
    factor = scale(-1);
  }
  return Doubles::square_root(re * re + im * im) * factor;
}

template <class Doubles, class Real>
void store_moduli(const Vector<const Unaligned<Complex<Real>>>& x, double* moduli) {
  constexpr int width = Doubles::lanes;
  constexpr auto lanes = std::make_index_sequence<width>();
  const auto [data, size, stride] = x;
  const auto* const parts = reinterpret_cast<const Real*>(data);
  Index i = 0;
  for (; stride == 1 && i + width <= size; i += width)
    Doubles::store(moduli + i, moduli_of<Doubles>(parts + 2 * i, 2, lanes));
  for (; i + width <= size; i += width)
    Doubles::store(moduli + i, moduli_of<Doubles>(parts + 2 * i * stride, 2 * stride, lanes));
  for (; i < size; ++i) moduli[i] = modulus(parts[2 * i * stride], parts[2 * i * stride + 1]);
}

template <class Doubles>
inline constexpr ModuliKernels moduli_kernels_for{{store_moduli<Doubles, float>},
                                                  {store_moduli<Doubles, double>}};

}  // namespace
}  // namespace viewkit::detail::cpu
