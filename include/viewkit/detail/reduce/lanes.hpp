// How the threads of a GPU read a vector together.
//
// A vector is cut into packets, and each of `lanes` threads takes every lanes-th one, a batch of
// four at a time so that four loads are in flight. A packet is one load where it is contiguous and
// aligned, and several where not, so a result never depends on strides or alignment.
#pragma once

#include <viewkit/detail/reduce/reducer.hpp>
#include <viewkit/detail/reduce/sums.hpp>

namespace viewkit::detail::reduce {

inline constexpr int warp_size = 32;
inline constexpr int packets_per_batch = 4;

template <class T>
inline constexpr int packet_size = sizeof(T) <= 4   ? 4
                                   : sizeof(T) <= 8 ? 2
                                                    : 1;
template <class T>
inline constexpr int batch_size = packets_per_batch * packet_size<T>;

/// Where element k of a batch lies, given where its first packet does and the step to the next.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Index batch_position(Index first, Index step, int k) {
  return first + k / packet_size<T> * step + k % packet_size<T>;
}

/// What lies past the end of `v` reads as `padding`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void load_batch(T (&batch)[batch_size<T>], const Vector<const T>& v,
                                            Index first, Index step, const T& padding = T()) {
  constexpr int size = packet_size<T>;
  struct alignas(size * sizeof(T)) Packet {
    T elements[size];
  };
  const bool are_whole =
      v.size % size == 0 || first + (packets_per_batch - 1) * step + size <= v.size;
  if (v.stride == 1 && are_whole && is_aligned(v.data, sizeof(Packet))) {
    VIEWKIT_UNROLL
    for (int p = 0; p < packets_per_batch; ++p) {
      Packet packet;
      VIEWKIT_UNROLL
      for (int k = 0; k < size; ++k) packet.elements[k] = padding;
      const Index i = first + p * step;
      if (i < v.size) packet = *reinterpret_cast<const Packet*>(v.data + i);
      VIEWKIT_UNROLL
      for (int k = 0; k < size; ++k) batch[p * size + k] = packet.elements[k];
    }
  } else {
    VIEWKIT_UNROLL
    for (int k = 0; k < batch_size<T>; ++k) {
      const Index i = batch_position<T>(first, step, k);
      batch[k] = padding;
      if (i < v.size) batch[k] = v[i];
    }
  }
}

template <class Sum, class T>
KOKKOS_FORCEINLINE_FUNCTION void load_products(ProductTerm<Sum, T> (&terms)[batch_size<T>],
                                               const Vector<const T>& x, const Vector<const T>& y,
                                               Index first, Index step) {
  T xs[batch_size<T>];
  T ys[batch_size<T>];
  load_batch(xs, x, first, step);
  load_batch(ys, y, first, step);
  VIEWKIT_UNROLL
  for (int k = 0; k < batch_size<T>; ++k) terms[k] = product_term<Sum>(xs[k], ys[k]);
}

/// Adds one lane's share of conj(x) y.
template <class Sum, class T>
KOKKOS_FORCEINLINE_FUNCTION void add_products_share(Sum& sum, const Vector<const T>& x,
                                                    const Vector<const T>& y, Index lane,
                                                    Index lanes) {
  const Index step = lanes * packet_size<T>;
  for (Index first = lane * packet_size<T>; first < x.size; first += step * packets_per_batch) {
    ProductTerm<Sum, T> terms[batch_size<T>];
    load_products<Sum>(terms, x, y, first, step);
    sum.add(terms);
  }
}

/// Adds one lane's share of v.
template <class Sum, class T>
KOKKOS_FORCEINLINE_FUNCTION void add_elements_share(Sum& sum, const Vector<const T>& v, Index lane,
                                                    Index lanes) {
  const Index step = lanes * packet_size<T>;
  for (Index first = lane * packet_size<T>; first < v.size; first += step * packets_per_batch) {
    T elements[batch_size<T>];
    load_batch(elements, v, first, step);
    decltype(element_term<Sum>(elements[0])) terms[batch_size<T>];
    VIEWKIT_UNROLL
    for (int k = 0; k < batch_size<T>; ++k) terms[k] = element_term<Sum>(elements[k]);
    sum.add(terms);
  }
}

/// Joins one lane's share of some partial sums.
template <class Sum>
KOKKOS_FORCEINLINE_FUNCTION void join_share(Sum& sum, const Vector<const Sum>& partials, Index lane,
                                            Index lanes) {
  constexpr int in_flight = sizeof(Sum) <= 16 ? 8 : 2;
  for (Index first = lane; first < partials.size; first += in_flight * lanes) {
    Sum batch[in_flight];
    VIEWKIT_UNROLL
    for (int k = 0; k < in_flight; ++k) {
      if (first + k * lanes < partials.size) batch[k] = partials[first + k * lanes];
    }
    VIEWKIT_UNROLL
    for (int k = 0; k < in_flight; ++k) sum.join(batch[k]);
  }
}

/// Teams of up to `threads` threads, with registers for as many to be resident as suits `Value`.
template <class Exec, class Value, int threads>
using TeamsOf =
    Kokkos::TeamPolicy<Exec,
                       Kokkos::LaunchBounds<threads, (sizeof(Value) <= 56 ? 1024 : 512) / threads>,
                       Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;

template <class Exec>
using Team = typename Kokkos::TeamPolicy<Exec>::member_type;

/// Kernels spell out their threads and lanes as nested ranges, so on a host one thread is a team.
template <class Policy, class Exec>
Policy team_policy(const Exec& exec, Index teams, int threads, int lanes) {
  if constexpr (runs_on_host<Exec>) threads = lanes = 1;
  return Policy(exec, static_cast<int>(teams), threads, lanes);
}

}  // namespace viewkit::detail::reduce
