// How the crew of a solve shares out a matrix. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/crew.hpp>

namespace viewkit::detail::solve {

/// One thread that takes so many columns together.
template <int width>
struct Solo : OneThread {
  static constexpr int tile_width = width;
};

/// With tiles that leave a thread enough registers.
template <class T>
using SoloFor = Solo<sizeof(T) <= 8 ? 4 : 2>;

/// Shares out body(some columns of x), and does not wait.
template <class Crew, class X, class Body>
VIEWKIT_INLINE void share_columns(const Crew& crew, const X& x, const Body& body) {
  if constexpr (Crew::is_solo) {
    body(x);
  } else {
    crew.for_each(static_cast<int>(x.columns), [&](int j) { body(x.block(0, j, x.rows, 1)); });
  }
}

/// Shares out body(i, j) for the entries of x, and then syncs.
template <class Crew, class T, class Integer, class Body>
VIEWKIT_INLINE void for_each_entry(const Crew& crew, const Matrix<T, Integer>& x,
                                   const Body& body) {
  if constexpr (Crew::is_solo) {
    for (Integer i = 0; i < x.rows; ++i) {
      for (Integer j = 0; j < x.columns; ++j) body(i, j);
    }
  } else {
    crew.for_each(x.rows * x.columns, [&](Integer e) { body(e / x.columns, e % x.columns); });
    crew.sync();
  }
}

template <class T>
VIEWKIT_INLINE void swap_values(T& x, T& y) {
  const T old = x;
  x = y;
  y = old;
}

/// The same without a branch.
template <class T>
VIEWKIT_INLINE void exchange_if(bool is_due, T& x, T& y) {
  const T old = x;
  x = is_due ? y : x;
  y = is_due ? old : y;
}

}  // namespace viewkit::detail::solve
