// A BinnedSum in each lane of a vector, and the terms that go into it. Contraction must be off: a
// fused product would have other digits.
#pragma once

#include "cpu/reduce/simd.hpp"

namespace viewkit::detail::cpu {
namespace {

using reduce::BinnedSum;
using reduce::Word;

/// The doubles in one of Simd's vectors.
template <class Simd>
inline constexpr int double_lanes = sizeof(typename Simd::Pack) / sizeof(double);

/// Makes the terms of a RowTerms, as doubles. With 2 `parts`, the even lanes have those of the real
/// part, and the odd lanes those of the imaginary part.
template <class Simd, bool has_y, int part_count, bool drops_signs = false>
class BinnedTerms {
  using Real = typename Simd::Real;
  using Doubles = Lanes<double, double_lanes<Simd>>;
  using EachLane = std::make_index_sequence<double_lanes<Simd>>;

 public:
  static constexpr bool are_products = has_y;
  static constexpr int parts = part_count;
  static constexpr int width = double_lanes<Simd>;

  VIEWKIT_INLINE explicit BinnedTerms(bool conjugates)
      : signs_(conjugates ? pair(1, -1) : pair(-1, 1)) {}

  VIEWKIT_INLINE static Doubles read(const Real* from) { return load<double, width>(from); }
  /// The lanes from `count` on are 0.
  VIEWKIT_INLINE static Doubles read(const Real* from, int count) {
    return first_lanes(Simd::load(from, count), EachLane());
  }
  VIEWKIT_INLINE static Doubles repeated(const Real* number) {
    return parts == 1 ? static_cast<double>(*number) - Doubles{} : pair(number[0], number[1]);
  }

  /// Calls visit(terms) once, or for a complex product twice.
  template <class Visit>
  VIEWKIT_INLINE void make(Doubles x, [[maybe_unused]] Doubles y, const Visit& visit) const {
    if constexpr (!are_products) {
      visit(drops_signs ? without_signs(x, -Doubles{}) : x);
    } else if constexpr (parts == 1) {
      visit(x * y);
    } else {
      visit(with_parts<0, 0>(x) * y);
      visit(with_parts<1, 1>(x) * (with_parts<1, 0>(y) * signs_));
    }
  }

 private:
  VIEWKIT_INLINE static Doubles pair(double even, double odd) {
    return blended(even - Doubles{}, odd - Doubles{}, EachLane());
  }
  template <std::size_t... lane>
  VIEWKIT_INLINE static Doubles first_lanes(typename Simd::Pack x, std::index_sequence<lane...>) {
    return Doubles{x[lane]...};
  }

  Doubles signs_;  // Of a complex product's second terms.
};

/// Calls `visit` with the BinnedTerms that make these terms.
template <class Simd, class Real, class Visit>
VIEWKIT_INLINE void with_binned_terms(const RowTerms<Real>& terms, const Visit& visit) {
  if (terms.drops_signs) return visit(BinnedTerms<Simd, false, 1, true>(false));
  with_kind_of(terms, [&](auto are_products, auto parts) VIEWKIT_INLINED {
    visit(BinnedTerms<Simd, are_products, parts>(terms.conjugates));
  });
}

/// For the rare terms that lanes cannot take.
[[gnu::noinline]] inline void add_term(BinnedSum& sum, double term) { sum.add(term); }

/// The bits of a NaN that stands for a result which only the scalar code can find. A result that
/// really is NaN has no sign.
inline constexpr Word undecided = Word{0xfff8} << 48;

template <class Real>
VIEWKIT_INLINE bool is_undecided(Real result) {
  return __builtin_isnan(result) & (__builtin_signbit(result) != 0);
}

/// Value-initialise it for an empty sum. From BinnedSum::last_window on, a lane's digits mean
/// nothing. Its sum is still known if it has a special term: an infinity or NaN.
///
/// The functions that take `for_each` call for_each(visit), which calls visit(terms) for each of
/// some vectors.
template <int width>
class LaneBins {
  using Doubles = Lanes<double, width>;
  using Words = Lanes<Word, width>;
  using Integers = Lanes<std::int64_t, width>;
  using Halves = Lanes<std::int32_t, 2 * width>;  // Before AVX-512, only these have all operations.
  using EachLane = std::make_index_sequence<width>;
  static constexpr int bins = BinnedSum::bins, bin_bits = BinnedSum::bin_bits;

 public:
  static constexpr Index most_terms = 1 << 14;  ///< In all lanes that are added up, for 64 bits.

  /// Raises the windows ahead of these terms, which spares `add` a second pass.
  template <class ForEach>
  VIEWKIT_INLINE void expect(const ForEach& for_each) {
    Halves largest = {};
    for_each([&](Doubles terms) VIEWKIT_INLINED { largest = larger(largest, exponents(terms)); });
    raise(windows_for(largest));
  }

  /// Raises the even lanes to one window and the odd ones to another.
  VIEWKIT_INLINE void raise(Word even, Word odd) {
    raise(blended(Words{} + even, Words{} + odd, EachLane()));
  }

  /// Finds the digits with the anchors of BinnedSum, and starts again if a window was too low.
  template <class ForEach>
  VIEWKIT_INLINE void add(const ForEach& for_each) {
    for (;;) {
      const Doubles top = anchor(2), middle = anchor(1), bottom = anchor(0);
      Words sums[bins] = {};
      Halves largest = {};
      Word count = 0;
      for_each([&](Doubles terms) VIEWKIT_INLINED {
        largest = larger(largest, exponents(terms));
        const Doubles at_top = terms + top;
        const Doubles rest = terms - (at_top - top);
        const Doubles at_middle = rest + middle;
        sums[2] += Words(at_top);
        sums[1] += Words(at_middle);
        // One addition fewer than above: `bottom` is a whole number of the middle bin's units.
        sums[0] += Words(rest + ((middle + bottom) - at_middle));
        ++count;
      });
      const Words wanted = windows_for(largest);
      const Words rises = wanted - window_;
      if (__builtin_expect(any(rises | Words(Halves(wanted) >= BinnedSum::last_window)), 0)) {
        if (any(rises)) {
          raise(wanted);
          continue;
        }
        add_specials(for_each);
      }
      VIEWKIT_IN_REGISTERS
      for (int k = 0; k < bins; ++k) digits_[k] += sums[k] - count * Words(anchor(k));
      return;
    }
  }

  /// False, with nothing added, if the lane's sum is not known.
  VIEWKIT_INLINE bool add_lane_to(BinnedSum& sum, int lane) const {
    const auto window = static_cast<int>(window_[lane]);
    if (window >= BinnedSum::last_window) {
      add_term(sum, specials_[lane]);
      return specials_[lane] != 0;
    }
    sum.raise(window);
    for (int k = 0, steps = sum.window() - window; k + steps < bins; ++k)
      sum.add_digits(k, static_cast<std::int64_t>(digits_[k + steps][lane]));
    return true;
  }

  /// The same for all lanes, which go to one real sum or to the two parts of a complex one. Their
  /// windows are not below that of their sum.
  template <int parts>
  VIEWKIT_INLINE bool add_lanes_to(BinnedSum* sum) {
    auto windows = fold_to_pair<Word, width>(window_, larger);
    const Word highest = greater<Word>(windows[0], windows[1]);
    if (highest >= BinnedSum::last_window) return add_with_specials_to<parts>(sum, windows);
    if (parts == 1) windows[0] = windows[1] = highest;
    raise(windows[0], windows[1]);
    for (int part = 0; part < parts; ++part) sum[part].raise(static_cast<int>(windows[part]));
    VIEWKIT_IN_REGISTERS
    for (int k = 0; k < bins; ++k) {
      const auto pair = fold_to_pair<Word, width>(digits_[k], plus);
      for (int part = 0; part < parts; ++part)
        sum[part].add_digits(
            k, static_cast<std::int64_t>(parts == 1 ? pair[0] + pair[1] : pair[part]));
    }
    return true;
  }

  /// BinnedSum::value, or `undecided`. For a float it is rounded to odd, so that it can be rounded
  /// again.
  template <class Real>
  VIEWKIT_INLINE Doubles values() const {
    constexpr Word mask = (Word{1} << bin_bits) - 1;
    const Words middle = digits_[1] + Words(Integers(digits_[0]) >> bin_bits);
    const Words top = digits_[2] + Words(Integers(middle) >> bin_bits);
    const auto value_of = [&](int k, Words digit) VIEWKIT_INLINED {
      return Doubles(Words(anchor(k)) + digit) - anchor(k);
    };
    const Doubles a = value_of(2, top), b = value_of(1, middle & mask);
    const Doubles upper = a + b, error = b - (upper - a);
    // Once the upper bins have been rounded, the lowest only breaks ties.
    const Words low = digits_[0] & mask;
    const auto breaks_tie = (error != 0) & (low != 0);
    const Doubles rest = error + value_of(0, breaks_tie ? Words{} + mask / 2 + 1 : low);
    Doubles sum = upper + rest;
    if constexpr (std::is_same_v<Real, float>) {
      const Doubles lost = rest - (sum - upper);
      const Words toward_zero = Words(sum) - ((Words(sum) ^ Words(lost)) >> 63);
      sum = lost != 0 ? Doubles(toward_zero | 1) : sum;
    }
    const auto fits =
        ((top + (Word{1} << 51)) >> 52 == 0) & (window_ < Word{BinnedSum::last_window});
    const Doubles special =
        specials_ == specials_ ? specials_ : Doubles{} + reduce::FloatBits<double>::nan();
    return fits ? sum : specials_ != 0 ? special : Doubles(Words{} + undecided);
  }

 private:
  VIEWKIT_INLINE static bool any(Words lanes) { return fold<Word, width>(lanes, either) != 0; }

  template <class ForEach>
  VIEWKIT_INLINE void add_specials(const ForEach& for_each) {
    for_each([&](Doubles terms)
                 VIEWKIT_INLINED { specials_ += terms - terms == 0 ? Doubles{} : terms; });
  }

  /// `windows` are the highest of the even lanes and of the odd ones.
  template <int parts>
  VIEWKIT_INLINE bool add_with_specials_to(BinnedSum* sum, Lanes<Word, 2> windows) const {
    auto specials = fold_to_pair<double, width>(specials_, plus);
    if (parts == 1) specials[0] = specials[1] = specials[0] + specials[1];
    for (int part = 0; part < 2; ++part) {
      if (windows[part] >= BinnedSum::last_window && specials[part] == 0) return false;
    }
    // The lanes that add nothing belong to a sum that another lane makes special.
    for (int lane = 0; lane < width; ++lane) add_lane_to(sum[lane % parts], lane);
    return true;
  }

  VIEWKIT_INLINE static Halves exponents(Doubles terms) {
    return Halves(Words(terms) & Word{0x7ff} << 52);
  }

  /// BinnedSum::window_for, unless the present window is higher.
  VIEWKIT_INLINE Words windows_for(Halves largest) const {
    const Halves fields = Halves(Words(largest) >> 52);
    return Words(larger(Halves(window_), ((fields + 52) * 21846 >> 20) - (bins - 1)));
  }

  VIEWKIT_INLINE Doubles anchor(int k) const {
    return Doubles((Words(Halves(window_) * bin_bits) << 52) + BinnedSum::anchor(k));
  }

  /// No window falls.
  VIEWKIT_INLINE void raise(Words window) {
    const Words steps = window - window_, none = {};
    digits_[0] = steps == 0 ? digits_[0] : steps == 1 ? digits_[1] : steps == 2 ? digits_[2] : none;
    digits_[1] = steps == 0 ? digits_[1] : steps == 1 ? digits_[2] : none;
    digits_[2] = steps == 0 ? digits_[2] : none;
    window_ = window;
  }

  Words window_;
  Words digits_[bins];
  Doubles specials_;  // The sum of the special terms, or 0.
};

}  // namespace
}  // namespace viewkit::detail::cpu
