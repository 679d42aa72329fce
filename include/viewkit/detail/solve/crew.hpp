// Each algorithm is written once, for a crew: the threads that work on one matrix. All of them make
// every call, and find the same status or rank. Needs no Kokkos. A crew has:
//
//   is_solo                      whether it is one thread
//   tile_width                   if it is, how many columns that takes together
//   size()                       its threads, vector lanes included
//   for_each(count, body)        shares out body(i), and does not wait
//   once(body)                   one thread calls body()
//   sync()                       waits for all, and makes their writes visible
//   reduce<Value>(count, body)   shares out body(i, value), joins the values, and then syncs
//   survey<Value>(count, body)   the same for a body that only reads, without the sync; least
//                                squares does not need it
//
// An algorithm expects its input to be visible to all, and ends with a sync.
#pragma once

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail::solve {

template <int width>
struct Solo {
  static constexpr bool is_solo = true;
  static constexpr int tile_width = width;

  VIEWKIT_INLINE int size() const { return 1; }
  VIEWKIT_INLINE void sync() const {}

  template <class Integer, class Body>
  VIEWKIT_INLINE void for_each(Integer count, const Body& body) const {
    for (Integer i = 0; i < count; ++i) body(i);
  }
  template <class Body>
  VIEWKIT_INLINE void once(const Body& body) const {
    body();
  }
  template <class Value, class Body>
  VIEWKIT_INLINE Value reduce(int count, const Body& body) const {
    Value value;
    for (int i = 0; i < count; ++i) body(i, value);
    return value;
  }
  template <class Value, class Body>
  VIEWKIT_INLINE Value survey(int count, const Body& body) const {
    return reduce<Value>(count, body);
  }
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

}  // namespace viewkit::detail::solve
