// An algorithm that runs inside a kernel is written once, for a crew: the threads that work on one
// operand. All of them make every call, and find the same result. Needs no Kokkos. A crew has:
//
//   is_solo                      whether it is always one thread
//   size()                       its threads, vector lanes included
//   for_each(count, body)        shares out body(i), and does not wait
//   once(body)                   one thread calls body()
//   sync()                       waits for all, and makes their writes visible
//   reduce<Value>(count, body)   shares out body(i, value), joins the values, and then syncs
//   reduce_in_thread<Value>(...) each thread does all of that with its vector lanes, and no sync
//
// Where has_warps holds, a crew of several threads also has:
//
//   rank()                       the caller's number, counting lanes
//   span()                       the power of two by which it divides into runs within a warp
//
// An algorithm expects its input to be visible to all, and ends with a sync.
#pragma once

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail {

struct OneThread {
  static constexpr bool is_solo = true;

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
  template <class Value, class Integer, class Body>
  VIEWKIT_INLINE Value reduce(Integer count, const Body& body) const {
    Value value;
    for (Integer i = 0; i < count; ++i) body(i, value);
    return value;
  }
  template <class Value, class Body>
  VIEWKIT_INLINE Value reduce_in_thread(int count, const Body& body) const {
    return reduce<Value>(count, body);
  }
};

template <class Crew>
inline constexpr bool may_be_alone = !Crew::is_solo && !VIEWKIT_ON_DEVICE;

/// Whether the calling thread should do all the work itself. A host's team usually has one thread.
template <class Crew>
VIEWKIT_INLINE bool is_alone(const Crew& crew) {
  return Crew::is_solo || (!VIEWKIT_ON_DEVICE && crew.size() == 1);
}

}  // namespace viewkit::detail
