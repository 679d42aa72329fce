// The sum kernels for vectors of any width. Each instruction set's file compiles its own copy, with
// contraction off: a fused product would give a reproducible sum other digits.
#pragma once

#include <cstring>
#include <utility>

#include "cpu/sum_kernels.hpp"

namespace viewkit::detail::cpu {
namespace {

using reduce::BinnedSum;
using reduce::Word;

template <class T, int count>
struct SimdOf {
  using type __attribute__((vector_size(count * sizeof(T)))) = T;
};
template <class T, int count>
using Simd = typename SimdOf<T, count>::type;

template <class T, int count, class From, std::size_t... k>
VIEWKIT_INLINE Simd<T, count> convert(const From* from, std::index_sequence<k...>) {
  return Simd<T, count>{from[k]...};  // One instruction; GCC's __builtin_convertvector takes four.
}

template <class T, int count, class From>
VIEWKIT_INLINE Simd<T, count> load(const From* from) {
  if constexpr (std::is_same_v<T, From>) {
    Simd<T, count> values;
    std::memcpy(&values, from, sizeof(values));
    return values;
  } else {
    return convert<T, count>(from, std::make_index_sequence<count>());
  }
}

/// x[i] * y[i] or x[i].
template <class Real, bool are_products>
struct Terms {
  const Real* x;
  const Real* y;

  /// `count` terms from i on, computed as Ts.
  template <class T, int count>
  VIEWKIT_INLINE Simd<T, count> at(Index i) const {
    if constexpr (are_products) return load<T, count>(x + i) * load<T, count>(y + i);
    return load<T, count>(x + i);
  }

  template <class T>
  VIEWKIT_INLINE T one(Index i) const {
    if constexpr (are_products) return static_cast<T>(x[i]) * static_cast<T>(y[i]);
    return x[i];
  }

  /// Hardware prefetchers stop at the end of each page.
  VIEWKIT_INLINE void prefetch(Index i) const {
    constexpr Index ahead = 2048 / sizeof(Real);
    __builtin_prefetch(x + i + ahead);
    if constexpr (are_products) __builtin_prefetch(y + i + ahead);
  }
};

/// Sums the lanes pairwise, as Totals.
template <class Total, int count, class Lanes>
VIEWKIT_INLINE Total sum_of_lanes(Lanes vector) {
  std::decay_t<decltype(vector[0])> lanes[count];
  std::memcpy(lanes, &vector, sizeof(lanes));
  if constexpr (count == 2) {
    return static_cast<Total>(lanes[0]) + static_cast<Total>(lanes[1]);
  } else {
    const auto halved = load<Total, count / 2>(lanes) + load<Total, count / 2>(lanes + count / 2);
    return sum_of_lanes<Total, count / 2>(halved);
  }
}

/// A term passes through at most 10 additions in its own precision before it reaches the sum.
template <int bytes, class Sum, class Real, bool are_products>
void add_fast(Sum& sum, Terms<Real, are_products> terms, Index count) {
  constexpr int width = bytes / sizeof(Real);
  constexpr int chains = 4;
  constexpr int chain_length = 8;
  constexpr Index line = 64 / sizeof(Real);
  const auto add_to_sum = [&](double total) {
    Sum part;
    part.total = total;
    sum.join(part);
  };

  Index i = 0;
  for (; i + chains * chain_length * width <= count; i += chains * chain_length * width) {
    Simd<Real, width> totals[chains] = {};
#pragma GCC unroll 32
    for (int k = 0; k < chains * chain_length; ++k) {
      if (k * width % line == 0) terms.prefetch(i + k * width);
      totals[k % chains] += terms.template at<Real, width>(i + k * width);
    }
    add_to_sum(sum_of_lanes<double, width>((totals[0] + totals[1]) + (totals[2] + totals[3])));
  }
  while (i + width <= count) {
    Simd<Real, width> total = {};
    for (int k = 0; k < chain_length && i + width <= count; ++k, i += width) {
      terms.prefetch(i);
      total += terms.template at<Real, width>(i);
    }
    add_to_sum(sum_of_lanes<double, width>(total));
  }
  if (i == count) return;
  double rest = 0;
  for (; i < count; ++i) rest += terms.template one<double>(i);
  add_to_sum(rest);
}

/// Finds the digits of a block of terms in one window, and whether that window was high enough.
template <int width>
class BlockDigits {
 public:
  VIEWKIT_INLINE explicit BlockDigits(int window) : window_(window) {
#pragma GCC unroll 3
    for (int k = 0; k < BinnedSum::bins; ++k) {
      anchors_[k] = reinterpret_cast<Doubles>(Words{} + BinnedSum::anchor(window + k));
    }
  }

  VIEWKIT_INLINE void add(Simd<double, width> rest) {
    // Bare exponents are never NaN, so the floating-point maximum sees every one.
    const auto power = reinterpret_cast<Doubles>(reinterpret_cast<Words>(rest) & Word{0x7ff} << 52);
    largest_ = power > largest_ ? power : largest_;
#pragma GCC unroll 3
    for (int k = BinnedSum::bins - 1; k >= 0; --k) {
      const Doubles anchored = rest + anchors_[k];
      digits_[k] += reinterpret_cast<Words>(anchored);
      rest -= anchored - anchors_[k];
    }
  }

  VIEWKIT_INLINE int window_needed() const {
    const Doubles lanes = largest_;  // Indexing the member would keep it out of a register.
    double largest = 0;
    for (int k = 0; k < width; ++k) largest = greater(largest, lanes[k]);
    return BinnedSum::window_for(reduce::FloatBits<double>::of(largest).field());
  }

  /// `count` includes the zeros that filled up the last vector.
  VIEWKIT_INLINE void add_to(BinnedSum& sum, Index count) const {
#pragma GCC unroll 3
    for (int k = 0; k < BinnedSum::bins; ++k) {
      const Word anchors = static_cast<Word>(count) * BinnedSum::anchor(window_ + k);
      sum.add_digits(k, static_cast<std::int64_t>(sum_of_lanes<Word, width>(digits_[k]) - anchors));
    }
  }

 private:
  using Doubles = Simd<double, width>;
  using Words = Simd<Word, width>;

  Doubles anchors_[BinnedSum::bins];
  Words digits_[BinnedSum::bins] = {};
  Doubles largest_ = {};
  int window_;
};

/// Returns false, having added nothing, for terms that are not finite or in the last window.
template <int width, class Source>
VIEWKIT_INLINE bool add_block(BinnedSum& sum, const Source& terms, Index begin, Index end) {
  while (sum.window() < BinnedSum::last_window) {
    BlockDigits<width> block(sum.window());
    Index i = begin;
    for (; i + width <= end; i += width) {
      terms.prefetch(i);
      block.add(terms.template at<double, width>(i));
    }
    if (i < end) {
      double last[width] = {};
      for (int k = 0; i + k < end; ++k) last[k] = terms.template one<double>(i + k);
      block.add(load<double, width>(last));
    }
    const int window = block.window_needed();
    if (window >= BinnedSum::last_window) return false;
    if (window <= sum.window()) {
      block.add_to(sum, round_up(end - begin, width));
      return true;
    }
    sum.raise(window);
  }
  return false;
}

template <int bytes, class Real, bool are_products>
void add_binned(BinnedSum& sum, Terms<Real, are_products> terms, Index count) {
  constexpr Index block = 2048;  // Its digits fit 64 bits, and it is still in L1 for a second try.
  for (Index begin = 0; begin < count; begin += block) {
    const Index end = lesser(begin + block, count);
    // Any term gives a window that is not too high, and most give the right one.
    sum.raise(lesser(BinnedSum::window_for(
                         reduce::FloatBits<double>::of(terms.template one<double>(begin)).field()),
                     BinnedSum::last_window - 1));
    if (add_block<bytes / sizeof(double)>(sum, terms, begin, end)) continue;
    for (Index i = begin; i < end; ++i) sum.add(terms.template one<double>(i));
  }
}

template <int bytes, class Sum, class Real>
void add_simd(Sum& sum, const Real* x, const Real* y, Index count) {
  Sum local = sum;  // Stays in registers, where `sum` might alias the terms.
  const auto add = [&](auto terms) {
    if constexpr (std::is_same_v<Sum, BinnedSum>) {
      add_binned<bytes>(local, terms, count);
    } else {
      add_fast<bytes>(local, terms, count);
    }
  };
  y ? add(Terms<Real, true>{x, y}) : add(Terms<Real, false>{x, y});
  sum = local;
}

template <int bytes>
SumKernels sums_of_width() {
  return {add_simd<bytes>, add_simd<bytes>, add_simd<bytes>, add_simd<bytes>};
}

}  // namespace
}  // namespace viewkit::detail::cpu
