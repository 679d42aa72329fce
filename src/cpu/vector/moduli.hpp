// The kernels of the 1-norm and the maximum norm. Contraction must be off.
#pragma once

#include <viewkit/detail/vector/cpu_vectors.hpp>
#include <viewkit/detail/vector/formula.hpp>

#include "cpu/reduce/simd.hpp"

namespace viewkit::detail::cpu {
namespace {

/// vector::strict_modulus on vectors.
template <class Doubles, class Real, std::size_t... lane>
VIEWKIT_INLINE auto moduli_of(const Real* parts, Index stride, std::index_sequence<lane...>,
                              Index last = Doubles::lanes - 1) {
  using Pack = Lanes<double, Doubles::lanes>;
  using Words = Lanes<std::uint64_t, Doubles::lanes>;
  using Reals = Lanes<Real, Doubles::lanes>;
  Pack re = widened<Doubles::lanes>(Reals{parts[lesser<Index>(lane, last) * stride]...});
  Pack im = widened<Doubles::lanes>(Reals{parts[lesser<Index>(lane, last) * stride + 1]...});
  Pack factor = Pack{} + 1;
  if constexpr (std::is_same_v<Real, double>) {  // A double holds the square of any float.
    using Range = vector::SquareRange;
    const auto size = [](Pack x) { return Pack(Words(x) << 1 >> 1); };
    const Pack largest = size(re) > size(im) ? size(re) : size(im);
    const auto scale = [&](int sign) {
      return largest < Range::least       ? factor * Range::scale(-sign)
             : largest < 1 / Range::least ? factor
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
  for (; stride == 1 && i + width <= size; i += width) {
    for (int e = 0; e < 2 * width; e += 64 / sizeof(Real))
      prefetch(parts + 2 * i + e, 4 * prefetch_bytes);
    Doubles::store(moduli + i, moduli_of<Doubles>(parts + 2 * i, 2, lanes));
  }
  for (; i + width <= size; i += width)
    Doubles::store(moduli + i, moduli_of<Doubles>(parts + 2 * i * stride, 2 * stride, lanes));
  if (i == size) return;
  // The last number stands in for those that are missing.
  const Real* const rest = parts + 2 * i * stride;
  const auto count = static_cast<int>(size - i);
  Doubles::store(moduli + i, moduli_of<Doubles>(rest, 2 * stride, lanes, count - 1), count);
}

/// The larger magnitude in each lane, by the bits. `largest` has no signs.
template <class Pack>
VIEWKIT_INLINE Pack larger_magnitudes(Pack largest, Pack numbers) {
  using Integers = decltype(largest < numbers);
  return Pack(larger(Integers(largest), Integers(without_signs(numbers, -Pack{}))));
}

template <class Simd, class Real>
BitsOf<Real> largest_magnitude(const Matrix<const Real>& x) {
  using Pack = typename Simd::Pack;
  constexpr int width = Simd::lanes;
  Pack even = {}, odd = {};
  const auto add = [](Pack& largest, Pack numbers)
                       VIEWKIT_INLINED { largest = larger_magnitudes(largest, numbers); };
  for (Index i = 0; i < x.rows; ++i) {
    const Real* const row = &x(i, 0);
    Index j = 0;
    for (; j + 2 * width <= x.columns; j += 2 * width) {
      add(even, Simd::load(row + j));
      add(odd, Simd::load(row + j + width));
    }
    for (; j < x.columns; j += width)
      add(even, Simd::load(row + j, static_cast<int>(lesser<Index>(width, x.columns - j))));
  }
  using Bits = BitsOf<Real>;
  return fold<Bits, width>(Lanes<Bits, width>(larger_magnitudes(even, odd)), larger);
}

/// Columns are read a few at a time, each as a long run of memory.
template <class Simd, class Real>
void largest_magnitudes(BitsOf<Real>* largest, const Matrix<const Real>& given) {
  constexpr Index width = Simd::lanes, depth = 8;
  const Matrix<const Real> x = given;  // A local copy, so that stores cannot alias it.
  const Index ahead = prefetch_distance<Real>(depth, x.rows, x.column_stride);
  for (Index first = 0; first < x.columns; first += depth) {
    for (Index i = 0; i < x.rows; i += width) {
      const auto count = static_cast<int>(lesser(width, x.rows - i));
      auto* const own = reinterpret_cast<Real*>(largest + i);
      auto found = Simd::load(own, count);
      for (Index j = first; j < lesser(first + depth, x.columns); ++j) {
        prefetch(&x(i, j), ahead);
        found = larger_magnitudes(found, Simd::load(&x(i, j), count));
      }
      Simd::store(own, found, count);
    }
  }
}

template <class Floats, class Doubles>
inline constexpr ModuliKernels moduli_kernels_for{
    {store_moduli<Doubles, float>, largest_magnitude<Floats>, largest_magnitudes<Floats>},
    {store_moduli<Doubles, double>, largest_magnitude<Doubles>, largest_magnitudes<Doubles>}};

}  // namespace
}  // namespace viewkit::detail::cpu
