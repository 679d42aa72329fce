// The kernels that read and write types narrower than those of the arithmetic.
#pragma once

#include <cstring>

#include "cpu/arch/prefetch.hpp"
#include "cpu/gemm/kernels.hpp"
#include "cpu/gemm/simd.hpp"

namespace viewkit::detail::cpu {

template <class Simd, class From, class = void>
inline constexpr bool converts = false;
template <class Simd, class From>
inline constexpr bool
    converts<Simd, From, decltype(void(Simd::load(std::declval<const From*>())))> = true;

/// A vector of floats as their bits, and as their upper halves, which are bfloat16 numbers. Left to
/// itself, a compiler converts those in pieces of a vector.
template <int lanes>
struct FloatWords {
  using Whole [[gnu::vector_size(4 * lanes)]] = std::uint32_t;
  using Upper [[gnu::vector_size(2 * lanes)]] = std::uint16_t;
};

/// Copies the first `count` of a vector's elements. It is one masked load or store where the CPU
/// has that for their size. With `pads`, zeros follow them.
template <int lanes, bool pads, class T>
VIEWKIT_INLINE void copy_some(const T* __restrict__ from, T* __restrict__ to, int count) {
  using Word [[gnu::may_alias]] = BitsOf<T>;
  const auto* const source = reinterpret_cast<const Word*>(from);
  auto* const target = reinterpret_cast<Word*>(to);
#pragma GCC unroll 1
  for (Word lane = 0; lane < lanes; ++lane) {
    if (lane < static_cast<Word>(count)) {
      target[lane] = source[lane];
    } else if (pads) {
      target[lane] = 0;
    }
  }
}

/// One vector.
template <class Simd, class From, class Real>
VIEWKIT_INLINE void widen_lanes(const From* __restrict__ from, Real* __restrict__ to) {
  if constexpr (converts<Simd, From>) {
    Simd::store(to, Simd::load(from));
  } else if constexpr (std::is_same_v<From, BFloat16> && std::is_same_v<Real, float>) {
    using Words = FloatWords<Simd::lanes>;
    typename Words::Upper upper;
    std::memcpy(&upper, from, sizeof upper);
    Simd::store(to, bit_cast<typename Simd::Pack>(
                        __builtin_convertvector(upper, typename Words::Whole) << 16));
  } else {
    // Kept a loop for the loop vectoriser, which does better here than that for straight code.
#pragma GCC unroll 1
    for (int lane = 0; lane < Simd::lanes; ++lane) to[lane] = convert<Real>(from[lane]);
  }
}

template <class Simd, class From, class Real>
VIEWKIT_INLINE void widen_row(const From* from, Index stride, Index count, Real* to, bool pads) {
  constexpr Index lanes = Simd::lanes;
  if (stride == 1 && count >= lanes) {  // The last vector overlaps the one before.
    if (pads && count % lanes != 0) Simd::store(to + count / lanes * lanes, Simd::broadcast(0));
    for (Index j = 0; j + lanes < count; j += lanes) {
      prefetch(from + j, 2 * prefetch_bytes);
      widen_lanes<Simd>(from + j, to + j);
    }
    return widen_lanes<Simd>(from + count - lanes, to + count - lanes);
  }
  for (Index j = 0; j < count; j += lanes) {
    const auto some = static_cast<int>(lesser(lanes, count - j));
    From gathered[lanes] = {};
    if (stride == 1) {
      copy_some<lanes, true>(from, gathered, some);
    } else {
      for (Index e = 0; e < some; ++e) gathered[e] = from[(j + e) * stride];
    }
    Real wide[lanes];
    widen_lanes<Simd>(gathered, wide);
    Simd::store(to + j, Simd::load(wide), pads ? Simd::lanes : some);
  }
}

template <class Simd, class Real = typename Simd::Real>
void widen_matrix(const AnyMatrix& source, Real* to, Index to_row_stride, bool pads) {
  const AnyMatrix from = source;
  from.data.visit_within<Real>([&](const auto* first) {
    for (Index i = 0; i < from.rows; ++i)
      widen_row<Simd>(first + i * from.row_stride, from.column_stride, from.columns,
                      to + i * to_row_stride, pads);
  });
}

template <class Simd, class Half>
VIEWKIT_INLINE void finish_lanes(float alpha, const float* __restrict__ sums, float beta,
                                 Half* __restrict__ c) {
  auto results = Simd::broadcast(alpha) * Simd::load(sums);
  float wide[Simd::lanes];
  if (beta != 0) {
    widen_lanes<Simd>(c, wide);
    results = Simd::multiply_add(Simd::broadcast(beta), Simd::load(wide), results);
  }
  results = with_one_nan<Simd>(results);
  if constexpr (converts<Simd, Half>) {
    Simd::store(c, results);
  } else if constexpr (std::is_same_v<Half, BFloat16>) {
    using Words = FloatWords<Simd::lanes>;
    const auto bits = bit_cast<typename Words::Whole>(results);
    const auto upper =
        __builtin_convertvector((bits + 0x7fff + (bits >> 16 & 1)) >> 16, typename Words::Upper);
    std::memcpy(static_cast<void*>(c), &upper, sizeof upper);
  } else {
    Simd::store(wide, results);
#pragma GCC unroll 1
    for (int lane = 0; lane < Simd::lanes; ++lane) c[lane] = Half(wide[lane]);
  }
}

template <class Simd, class Half>
VIEWKIT_INLINE void finish_row(float alpha, const float* sums, float beta, Half* c, Index count) {
  constexpr Index lanes = Simd::lanes;
  if (beta == 0 && count >= lanes) {  // The last vector overlaps the one before.
    finish_lanes<Simd>(alpha, sums + count - lanes, 0, c + count - lanes);
    count = (count - 1) / lanes * lanes;
  }
  for (; count >= lanes; count -= lanes, sums += lanes, c += lanes)
    finish_lanes<Simd>(alpha, sums, beta, c);
  if (count == 0) return;
  const auto rest = static_cast<int>(count);
  float last_sums[lanes];
  Half last[lanes] = {};
  Simd::store(last_sums, Simd::load(sums, rest));
  if (beta != 0) copy_some<lanes, true>(c, last, rest);
  finish_lanes<Simd>(alpha, last_sums, beta, last);
  copy_some<lanes, false>(last, c, rest);
}

/// Only floats are ever rounded to 16 bits.
template <class Simd, class Half, class Real = typename Simd::Real>
void finish_matrix([[maybe_unused]] Real alpha, [[maybe_unused]] const Matrix<const Real>& given,
                   [[maybe_unused]] Real beta, [[maybe_unused]] void* c,
                   [[maybe_unused]] Index c_row_stride) {
  if constexpr (std::is_same_v<Real, float>) {
    const Matrix<const float> sums = given.copied();  // A store could alias the caller's.
    for (Index i = 0; i < sums.rows; ++i)
      finish_row<Simd>(alpha, &sums(i, 0), beta, static_cast<Half*>(c) + i * c_row_stride,
                       sums.columns);
  }
}

}  // namespace viewkit::detail::cpu
