// Neighbouring elements that one instruction of a GPU moves. Needs no Kokkos.
#pragma once

#include <cstddef>

#include <viewkit/detail/core/strided.hpp>

namespace viewkit::detail {

/// The widest load or store.
inline constexpr int packet_bytes = 16;

template <class T>
inline constexpr int packet_size = lesser(4, greater(1, packet_bytes / int{sizeof(T)}));

/// The widest accesses that tile so many bytes.
VIEWKIT_INLINE constexpr std::size_t access_bytes(std::size_t bytes) {
  return lesser<std::size_t>(packet_bytes, bytes & -bytes);
}

/// A compiler moves several elements at once only if their type says that they are aligned.
template <class T, int count = packet_size<T>>
struct alignas(count == 1 ? alignof(T)
                          : greater(alignof(T), access_bytes(count * sizeof(T)))) Packet {
  static constexpr int size = count;

  T at[size];

  /// The packet that begins at an element, which must be aligned for it.
  VIEWKIT_INLINE static Packet& of(T& first) { return reinterpret_cast<Packet&>(first); }
  VIEWKIT_INLINE static const Packet& of(const T& first) {
    return reinterpret_cast<const Packet&>(first);
  }

  VIEWKIT_INLINE void operator+=(const Packet& more) {
    VIEWKIT_UNROLL
    for (int e = 0; e < size; ++e) at[e] = at[e] + more.at[e];
  }
};

}  // namespace viewkit::detail
