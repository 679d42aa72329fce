// Substitution, which turns B into the solution of a triangular system. Needs no Kokkos.
#pragma once

#include <viewkit/detail/solve/update.hpp>
#include <viewkit/solve_options.hpp>

namespace viewkit::detail::solve {

/// For at most panel_width rows, which a thread holds in registers. Ends with a sync.
template <Triangle triangle, class Crew, class A, class T, class Integer>
VIEWKIT_INLINE void substitute_panel(const Crew& crew, const A& a, const Matrix<T, Integer>& b,
                                     Diagonal diagonal, bool is_conjugated = false) {
  const auto count = static_cast<int>(b.rows);
  const auto row = [&](int step) { return triangle == Triangle::lower ? step : count - 1 - step; };
  const auto entry = [&](int i, int j) { return conjugate_if(is_conjugated, a(row(i), row(j))); };
  const bool divides = diagonal == Diagonal::stored;

  share_columns(crew, b, [&](const Matrix<T, Integer>& own) VIEWKIT_INLINED {
    Reciprocal<T> reciprocals[panel_width] = {};
    VIEWKIT_UNROLL
    for (int i = 0; i < panel_width; ++i) {
      if (divides && i < count) reciprocals[i] = reciprocal_of(entry(i, i));
    }
    for (Integer column = 0; column < own.columns; ++column) {
      T x[panel_width];
      VIEWKIT_UNROLL
      for (int i = 0; i < panel_width; ++i) {
        if (i >= count) break;
        x[i] = own(row(i), column);
        VIEWKIT_UNROLL
        for (int j = 0; j < i; ++j) x[i] = minus_product(x[i], entry(i, j), x[j]);
        if (divides) x[i] = reciprocals[i].times(x[i]);
        own(row(i), column) = x[i];
      }
    }
  });
  crew.sync();
}

/// One thread brings each panel up to date just before it is solved, which writes least. A larger
/// crew updates all later rows at once, which gives every thread work.
template <Triangle triangle, class Crew, class A, class T, class Integer>
VIEWKIT_INLINE void substitute(const Crew& crew, const A& a, const Matrix<T, Integer>& b,
                               Diagonal diagonal, bool is_conjugated = false) {
  const Integer n = b.rows;
  struct Rows {
    Integer first, count;
  };
  const auto rows = [&](Integer begin, Integer end) {
    return Rows{triangle == Triangle::lower ? begin : n - end, end - begin};
  };
  const auto of_a = [&](Rows i, Rows j) { return a.block(i.first, j.first, i.count, j.count); };
  const auto of_b = [&](Rows i) { return b.block(i.first, 0, i.count, b.columns); };
  const auto update = [&](Rows later, Rows solved) VIEWKIT_INLINED {
    subtract_product(crew, of_b(later), of_a(later, solved), of_b(solved),
                     is_conjugated ? Conjugate::a : Conjugate::neither);
  };

  for (Integer begin = 0; begin < n; begin += panel_width) {
    const Integer end = lesser<Integer>(begin + panel_width, n);
    const Rows panel = rows(begin, end);
    if constexpr (Crew::is_solo) update(panel, rows(0, begin));
    substitute_panel<triangle>(crew, of_a(panel, panel), of_b(panel), diagonal, is_conjugated);
    if constexpr (!Crew::is_solo) update(rows(end, n), panel);
  }
}

/// Fills B with NaN if the status is not 0.
template <class Crew, class T, class Integer>
VIEWKIT_INLINE void spoil_if_failed(const Crew& crew, const Matrix<T, Integer>& b, int status) {
  if (status != 0)
    for_each_entry(crew, b, [&](Integer i, Integer j) { b(i, j) = not_a_number<T>(); });
}

/// Returns the status.
template <class Crew, class A, class B>
VIEWKIT_INLINE int triangular_solve(const Crew& crew, const A& a, const B& b, Triangle triangle,
                                    Diagonal diagonal, bool is_conjugated) {
  int status = 0;
  if (diagonal == Diagonal::stored) {
    for (int k = 0; k < a.rows; ++k) note_step(status, k, is_divisor(a(k, k)));
  }
  if (triangle == Triangle::lower) {
    substitute<Triangle::lower>(crew, a, b, diagonal, is_conjugated);
  } else {
    substitute<Triangle::upper>(crew, a, b, diagonal, is_conjugated);
  }
  spoil_if_failed(crew, b, status);
  return status;
}

}  // namespace viewkit::detail::solve
