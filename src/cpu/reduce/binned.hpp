// The kernel of Summation::reproducible, which finds the digits of BinnedSum with its anchors.
// Contraction must be off: a fused product would have other digits.
#pragma once

#include <viewkit/detail/reduce/binned_sum.hpp>

#include "cpu/reduce/simd.hpp"

namespace viewkit::detail::cpu {
namespace {

using reduce::BinnedSum;
using reduce::Word;

/// Adds the terms from `begin` to `end`, raising the window and starting again if it was too low.
/// Returns false, having added nothing, for terms that are not finite or in the last window.
template <int width, class Source>
VIEWKIT_INLINE bool add_block(BinnedSum& sum, const Source& terms, Index begin, Index end) {
  using Doubles = Lanes<double, width>;
  using Words = Lanes<Word, width>;
  using Halves = Lanes<std::int32_t, 2 * width>;
  while (sum.window() < BinnedSum::last_window) {
    const int window = sum.window();
    const auto anchor = [&](int k) { return bit_cast<double>(BinnedSum::anchor(window + k)); };
    const double top = anchor(2), middle = anchor(1), bottom = anchor(0);
    Words top_digits = {}, middle_digits = {}, bottom_digits = {};
    Halves largest = {};
    const auto add = [&](Doubles term) {
      const auto exponent =
          reinterpret_cast<Halves>(reinterpret_cast<Words>(term) & Word{0x7ff} << 52);
      largest = exponent > largest ? exponent : largest;
      const Doubles at_top = term + top;
      const Doubles rest = term - (at_top - top);
      const Doubles at_middle = rest + middle;
      // One addition fewer than above: `bottom` is a whole number of the middle bin's units.
      const Doubles at_bottom = rest + ((middle + bottom) - at_middle);
      top_digits += reinterpret_cast<Words>(at_top);
      middle_digits += reinterpret_cast<Words>(at_middle);
      bottom_digits += reinterpret_cast<Words>(at_bottom);
    };
    Index i = begin;
    for (; i + width <= end; i += width) {
      terms.prefetch(i);
      add(terms.template at<double, width>(i));
    }
    if (i < end) {
      double last[width] = {};
      for (int k = 0; i + k < end; ++k) last[k] = terms.template one<double>(i + k);
      add(load<double, width>(last));
    }

    const Word field = fold<Word, width>(reinterpret_cast<Words>(largest) >> 52,
                                         [](auto a, auto b) { return a > b ? a : b; });
    const int needed = BinnedSum::window_for(static_cast<int>(field));
    if (needed >= BinnedSum::last_window) return false;
    if (needed > window) {
      sum.raise(needed);
      continue;
    }
    const auto deposit = [&](int k, Words digits) {
      const Word anchors = divide_up(end - begin, width) * BinnedSum::anchor(window + k);
      sum.add_digits(k, static_cast<std::int64_t>(fold<Word, width>(digits - anchors, plus)));
    };
    deposit(2, top_digits);
    deposit(1, middle_digits);
    deposit(0, bottom_digits);
    return true;
  }
  return false;
}

template <int width, class Real, bool are_products>
[[gnu::noinline]] void add_terms_binned(BinnedSum& sum, Terms<Real, are_products> terms,
                                        Index count) {
  constexpr Index block = 2048;  // Its digits fit 64 bits, and it is still in L1 for a second try.
  for (Index begin = 0; begin < count; begin += block) {
    const Index end = lesser(begin + block, count);
    // Any term gives a window that is not too high, and most give the right one.
    sum.raise(lesser(BinnedSum::window_for(
                         reduce::FloatBits<double>::of(terms.template one<double>(begin)).field()),
                     BinnedSum::last_window - 1));
    if (add_block<width>(sum, terms, begin, end)) continue;
    for (Index i = begin; i < end; ++i) sum.add(terms.template one<double>(i));
  }
}

template <int width, class Real>
void add_binned(BinnedSum& sum, const Real* x, const Real* y, Index count) {
  if (y) {
    add_terms_binned<width>(sum, Terms<Real, true>{x, y}, count);
  } else {
    add_terms_binned<width>(sum, Terms<Real, false>{x, y}, count);
  }
}

}  // namespace
}  // namespace viewkit::detail::cpu
