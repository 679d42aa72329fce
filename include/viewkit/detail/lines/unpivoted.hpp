// Gaussian elimination without pivoting, in orders that threads can share. Needs no Kokkos.
//
// It is as accurate as partial pivoting while every row that serves as a pivot is diagonally
// dominant, as all are on a dominant line. Each is tested, and one that fails makes a later
// diagonal entry NaN. The last pivot then tells whether the result can be trusted.
#pragma once

#include <viewkit/detail/lines/line.hpp>

namespace viewkit::detail::lines {

/// A row divided by its diagonal entry: before x(j) + x(i) + after x(k) = y.
template <class T, class B>
struct Pivot {
  T before, after;
  B y;

  VIEWKIT_INLINE static Pivot of(const Row<T, B>& row) {
    const T inverse = reciprocal(row.diagonal);
    Pivot pivot{row.lower * inverse, row.upper * inverse, times(inverse, row.b)};
    // The margin is for rounding on a line that is only just dominant. An infinite diagonal has the
    // inverse 0.
    const bool is_dominant = modulus(pivot.before) + modulus(pivot.after) <= RealOf<T>(1.02);
    if (!is_dominant || inverse == T(0)) pivot.after = solve::not_a_number<T>();
    return pivot;
  }

  VIEWKIT_INLINE B solution(const B& x_before, const B& x_after) const {
    return less_product(less_product(y, before, x_before), after, x_after);
  }

  /// Eliminates x(i) from the next row, whose `lower` then refers to x(j).
  VIEWKIT_INLINE void remove_from_next(Row<T, B>& row) const {
    row.diagonal = less_product(row.diagonal, row.lower, after);
    row.b = less_product(row.b, row.lower, y);
    row.lower = T(0) - row.lower * before;
  }
  /// Eliminates x(i) from row j, whose `upper` then refers to x(k).
  VIEWKIT_INLINE void remove_from_previous(Row<T, B>& row) const {
    row.diagonal = less_product(row.diagonal, row.upper, before);
    row.b = less_product(row.b, row.upper, y);
    row.upper = T(0) - row.upper * after;
  }

 private:
  VIEWKIT_INLINE static T reciprocal(const T& x) {
    if constexpr (is_complex<T>) {
      return solve::is_divisor(x) ? solve::reciprocal_of(x).times(T(1)) : T(0);
    } else {
      return quick_reciprocal(x);
    }
  }
};

/// A last pivot up to this size could be the rounding error of a singular line. The cap keeps long
/// lines of floats from always falling back to pivoting.
template <class T>
VIEWKIT_INLINE RealOf<T> singular_threshold(Index n, const T& given_diagonal) {
  const auto size = bit_cast<RealOf<T>>(solve::abs1_bits(given_diagonal));
  return size * lesser(solve::epsilon<T>() * static_cast<RealOf<T>>(n), RealOf<T>(0x1p-8));
}

/// Solves the last row left, which is its own neighbour on both sides. False if it may be singular.
template <class T, class B>
VIEWKIT_INLINE bool solve_last(const Row<T, B>& row, RealOf<T> threshold, B& x) {
  const T pivot = row.lower + row.diagonal + row.upper;
  const solve::Reciprocal<T> reciprocal = solve::reciprocal_of(pivot);
  x = times(reciprocal.rest, solve::times_real(row.b, reciprocal.scale));
  return solve::is_divisor(pivot) && solve::abs1_bits(pivot) > solve::abs1_bits(threshold);
}

/// Cyclic reduction in place, on a periodic line; an open one has zeros at its ends. Each level
/// removes every other row, and row 0 stays to the end. Returns whether B can be trusted.
template <class Crew, class T, class B>
VIEWKIT_INLINE bool cyclic_reduction(const Crew& crew, const Line<T, B>& line,
                                     RealOf<T> threshold) {
  const auto n = static_cast<int>(line.size());
  int level = 0;
  VIEWKIT_UNROLL_BY(1)
  for (; (n - 1) >> level > 0; ++level) {
    const int last = (n - 1) >> level;  // Counting the rows that are left.
    crew.for_each(last / 2 + 1, [&](int kept) VIEWKIT_INLINED {
      const int j = 2 * kept, previous = j > 0 ? j - 1 : last;
      Row<T, B> row = line[j << level];
      if (previous % 2 == 1) Pivot<T, B>::of(line[previous << level]).remove_from_next(row);
      if (j < last) Pivot<T, B>::of(line[(j + 1) << level]).remove_from_previous(row);
      line.set(j << level, row);
    });
    crew.sync();
  }

  B first;
  const bool is_trusted = solve_last(line[0], threshold, first);
  crew.sync();
  crew.once([&] { line.b[0] = first; });
  crew.sync();
  VIEWKIT_UNROLL_BY(1)
  while (level-- > 0) {
    const int last = (n - 1) >> level;
    crew.for_each((last + 1) / 2, [&](int removed) VIEWKIT_INLINED {
      const int j = 2 * removed + 1;
      line.b[j << level] =
          Pivot<T, B>::of(line[j << level])
              .solution(line.b[(j - 1) << level], line.b[j < last ? (j + 1) << level : 0]);
    });
    crew.sync();
  }
  return is_trusted;
}

}  // namespace viewkit::detail::lines
