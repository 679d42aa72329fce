// What a crew does to the entries of a matrix, whatever the algorithm. Needs no Kokkos.
#pragma once

#include <viewkit/detail/solve/crew.hpp>

namespace viewkit::detail::solve {

template <class T>
VIEWKIT_INLINE void swap_values(T& x, T& y) {
  const T old = x;
  x = y;
  y = old;
}

/// The same without a branch.
template <class T>
VIEWKIT_INLINE void exchange_if(bool is_active, T& x, T& y) {
  const T old = x;
  x = is_active ? y : x;
  y = is_active ? old : y;
}

/// Swaps rows k and `other` on the calling thread.
template <class T, class Integer>
VIEWKIT_INLINE void exchange_rows(const Matrix<T, Integer>& x, int k, int other) {
  if (other == k) return;
  for (Integer j = 0; j < x.columns; ++j) swap_values(x(k, j), x(other, j));
}

/// The crew swaps row k with row `other` >= k, and does not sync. Registers cannot be indexed at
/// run time, so an unrolled crew makes a predicated swap with every later row.
template <class Crew, class X, class Count>
VIEWKIT_INLINE void exchange_with_later(const Crew& crew, const X& x, int k, const Count& other) {
  if constexpr (is_unrolled<Crew>) {
    const X later = x.block(k + 1, 0, x.rows - k - 1, x.columns);
    for_each_entry(crew, later, [&](int i, int j) VIEWKIT_INLINED {
      exchange_if(other == k + 1 + i, x(k, j), later(i, j));
    });
  } else {
    share_columns(crew, x, [&](const X& own) VIEWKIT_INLINED { exchange_rows(own, k, other); });
  }
}

/// Ends with a sync.
template <class Crew, class T, class Integer>
VIEWKIT_INLINE void set_to_identity(const Crew& crew, const Matrix<T, Integer>& x) {
  for_each_entry(crew, x, [&](Integer i, Integer j) VIEWKIT_INLINED { x(i, j) = T(i == j); });
}

/// Fills x with NaN if the status is not 0.
template <class Crew, class T, class Integer, class Status>
VIEWKIT_INLINE void fill_nan_if_failed(const Crew& crew, const Matrix<T, Integer>& x,
                                       const Status& status) {
  if (!any_lane(status != 0)) return;
  const T nan = not_a_number<T, ScalarOf<T>>();
  for_each_entry(crew, x, [&](Integer i, Integer j) VIEWKIT_INLINED {
    x(i, j) = choose(status != 0, nan, x(i, j));
  });
}

/// A matrix in a local array, which the compiler keeps in registers.
template <class T, int rows, int columns>
struct RegisterMatrix {
  T entries[rows * columns] = {};

  VIEWKIT_INLINE Matrix<T, int> matrix() { return {entries, rows, columns, columns, 1}; }

  template <class From>
  VIEWKIT_INLINE void load(const From& from, bool is_lower = false) {
    for_each_entry(Unrolled(), matrix(), [&](int i, int j) VIEWKIT_INLINED {
      if (!is_lower || j <= i) entries[i * columns + j] = from(i, j);
    });
  }
  template <class To>
  VIEWKIT_INLINE void store(const To& to) {
    for_each_entry(Unrolled(), matrix(),
                   [&](int i, int j) VIEWKIT_INLINED { to(i, j) = entries[i * columns + j]; });
  }
};

/// The real parts as a matrix, so that x's memory can serve as real scratch.
template <class T, class Integer>
VIEWKIT_INLINE Matrix<RealOf<T>, Integer> real_parts(const Matrix<T, Integer>& x) {
  constexpr int reals = is_complex<T> ? 2 : 1;
  return {reinterpret_cast<RealOf<T>*>(x.data), x.rows, x.columns, reals * x.row_stride,
          reals * x.column_stride};
}

/// Stores an integer in the bits of a matrix entry. as_count reads it back.
template <class T>
VIEWKIT_INLINE T as_entry(CountOf<T> count) {
  return bit_cast<RealOf<T>>(static_cast<Magnitude<RealOf<T>>>(count));
}
template <class T>
VIEWKIT_INLINE CountOf<T> as_count(const T& entry) {
  return static_cast<CountOf<T>>(bit_cast<Magnitude<RealOf<T>>>(real_part(entry)));
}

}  // namespace viewkit::detail::solve
