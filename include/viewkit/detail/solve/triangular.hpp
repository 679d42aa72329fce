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
      T x[panel_width] = {};
      VIEWKIT_UNROLL
      for (int i = 0; i < panel_width; ++i) {
        if (i >= count) break;
        x[i] = own(row(i), column);
        VIEWKIT_UNROLL
        for (int j = 0; j < i; ++j) x[i] = minus_product(x[i], entry(i, j), x[j]);
        if (divides) x[i] = reciprocals[i].times(x[i]);
      }
      VIEWKIT_UNROLL
      for (int i = 0; i < panel_width; ++i) {
        if (i < count) own(row(i), column) = x[i];
      }
    }
  });
  crew.sync();
}

/// For one thread and one column, which goes from the product to the division in registers.
template <Triangle triangle, class A, class T, class Integer>
VIEWKIT_INLINE void substitute_column(const A& given_a, const Matrix<T, Integer>& given_b,
                                      Diagonal diagonal, bool is_conjugated) {
  const auto n = static_cast<int>(given_b.rows);
  if (n == 0) return;
  // An upper triangle is a lower one, read from its end.
  constexpr int sign = triangle == Triangle::lower ? 1 : -1;
  const int start = triangle == Triangle::lower ? 0 : n - 1;
  const A a{&given_a(start, start), n, n, sign * given_a.row_stride, sign * given_a.column_stride};
  const Matrix<T, Integer> b{&given_b(start, 0), n, 1, sign * given_b.row_stride, 0};
  const auto entry = [&](int i, int j)
                         VIEWKIT_INLINED { return conjugate_if(is_conjugated, a(i, j)); };

  const auto divided = [&](const T& x, int i) VIEWKIT_INLINED {
    return diagonal == Diagonal::stored ? reciprocal_of(entry(i, i)).times(x) : x;
  };

  int first = 0;  // The rows that fill no panel come first.
  for (; first < n % panel_width; ++first) {
    T x = b(first, 0);
    VIEWKIT_UNROLL
    for (int p = 0; p < panel_width - 2; ++p) {
      if (p < first) x = minus_product(x, entry(first, p), b(p, 0));
    }
    b(first, 0) = divided(x, first);
  }
  for (; first < n; first += panel_width) {
    T x[panel_width];
    VIEWKIT_UNROLL
    for (int r = 0; r < panel_width; ++r) x[r] = b(first + r, 0);
    VIEWKIT_UNROLL_BY(2)
    for (int p = 0; p < first; ++p) {
      VIEWKIT_UNROLL
      for (int r = 0; r < panel_width; ++r)
        x[r] = minus_product(x[r], entry(first + r, p), b(p, 0));
    }
    VIEWKIT_UNROLL
    for (int r = 0; r < panel_width; ++r) {
      VIEWKIT_UNROLL
      for (int p = 0; p < r; ++p) x[r] = minus_product(x[r], entry(first + r, first + p), x[p]);
      x[r] = divided(x[r], first + r);
    }
    VIEWKIT_UNROLL
    for (int r = 0; r < panel_width; ++r) b(first + r, 0) = x[r];
  }
}

/// One thread brings each panel up to date just before it is solved, which writes least. A larger
/// crew updates all later rows at once, which gives every thread work.
template <Triangle triangle, class Crew, class A, class T, class Integer>
VIEWKIT_INLINE void substitute_panels(const Crew& crew, const A& a, const Matrix<T, Integer>& b,
                                      Diagonal diagonal, bool is_conjugated) {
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

  for (Integer begin = 0, end = first_panel_width(n); begin < n; begin = end, end += panel_width) {
    const Rows panel = rows(begin, end);
    if constexpr (Crew::is_solo) update(panel, rows(0, begin));
    substitute_panel<triangle>(crew, of_a(panel, panel), of_b(panel), diagonal, is_conjugated);
    if constexpr (!Crew::is_solo) update(rows(end, n), panel);
  }
}

template <Triangle triangle, class Crew, class A, class B>
VIEWKIT_INLINE void substitute(const Crew& crew, const A& a, const B& b, Diagonal diagonal,
                               bool is_conjugated = false) {
  if constexpr (Crew::is_solo) {
    if (Crew::tile_width == 1 || b.columns == 1) {
      for (int j = 0; j < b.columns; ++j)
        substitute_column<triangle>(a, b.block(0, j, b.rows, 1), diagonal, is_conjugated);
      return;
    }
  }
  substitute_panels<triangle>(crew, a, b, diagonal, is_conjugated);
}

/// Counts from 1 to the first of n steps that is not good.
template <class Status, class Crew, class IsGood>
VIEWKIT_INLINE Status status_of(const Crew& crew, int n, const IsGood& is_good) {
  if constexpr (Crew::is_solo) {
    Status status{};
    for (int k = n - 1; k >= 0; --k) status = is_good(k) ? status : k + 1;
    return status;
  } else {
    using Worst = Heaviest<float>;
    const Worst worst =
        crew.template survey<Worst>(n, [&](int k, Worst& x) { x.offer(!is_good(k), k); });
    return worst.weight == 0 ? 0 : worst.place + 1;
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
  const int divisions = diagonal == Diagonal::stored ? static_cast<int>(a.rows) : 0;
  const int status = status_of<int>(crew, divisions, [&](int k) { return is_divisor(a(k, k)); });
  if (triangle == Triangle::lower) {
    substitute<Triangle::lower>(crew, a, b, diagonal, is_conjugated);
  } else {
    substitute<Triangle::upper>(crew, a, b, diagonal, is_conjugated);
  }
  spoil_if_failed(crew, b, status);
  return status;
}

}  // namespace viewkit::detail::solve
