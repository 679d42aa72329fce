// Copies between any strides and memory spaces, compiled once per element size and not per type.
#pragma once

#include <algorithm>

#include <viewkit/detail/copy/element_loop.hpp>
#include <viewkit/detail/copy/nearest_value.hpp>

namespace viewkit::detail {

template <class To, class From>
struct CopyElements {
  To* destination;
  const From* source;

  template <class ElementLoop>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const ElementLoop& loop) const {
    To* const to = destination;  // Local copies, so that stores cannot alias them.
    const From* const from = source;
    loop([&](const Displacement& at) { return from[at.y]; },
         [&](const Displacement& at, const From& x) { to[at.x] = nearest_value<To>(x); });
  }
};

/// The caller's compiler may not use the CPU's own instructions for 16-bit numbers, so the library
/// does.
template <class To, class From>
void copy_tile(To* to, const From* from, HostTiling::Tile tile) {
  TransposedSource<From> source;
  from = source.of(from, tile);
  const CopyElements<To, From> body{to, from};
  const HostElementLoop loop{tile};
  if constexpr (std::is_same_v<To, From>) {
    const auto& [corner, outer, inner] = tile;
    if (inner.step.x != 1 || inner.step.y != 1 || inner.extent < 16) return body(loop);
    for (Index i = 0; i < outer.extent; ++i) {
      const Displacement at = corner + outer.step * i;
      std::copy_n(from + at.y, inner.extent, to + at.x);
    }
  } else if constexpr (is_known_half<From> && is_blas_type<To> && !is_complex<To>) {
    loop.widen(to, &Displacement::x, from, &Displacement::y, body);
  } else if constexpr (std::is_same_v<From, float> && is_known_half<To>) {
    loop.narrow(1, from, 0, reinterpret_cast<Half<float_digits<To>>*>(to), body);
  } else {
    body(loop);
  }
}

/// Converts the elements if their types differ.
template <class Exec, class To, class From>
void copy_elements(const Exec& exec, const char* label, const Axes& axes, To* to,
                   const From* from) {
  if constexpr (runs_on_host<Exec>) {
    launch_host_tiles(exec, label, axes, to, from,
                      [&](const HostTiling::Tile& tile) { copy_tile(to, from, tile); });
  } else {
    constexpr std::size_t bytes = sizeof(To) + sizeof(From);
    constexpr int loads = bytes < 8 ? 16 : bytes <= 16 ? 8 : 4;
    launch_element_loop<loads>(exec, label, axes, CopyElements<To, From>{to, from});
  }
}

/// Stands for any object of this size and alignment.
template <int size>
struct alignas(size) Bytes {
  unsigned char bytes[size];
};

/// Copies elements of any type, in the widest words that their size and both addresses allow.
template <class Exec, int size = 16>
void copy_words(const Exec& exec, const char* label, Axes axes, char* to, const char* from,
                Index element_size) {
  if constexpr (size > 1) {
    if (element_size % size != 0 || !is_aligned(to, size) || !is_aligned(from, size))
      return copy_words<Exec, size / 2>(exec, label, axes, to, from, element_size);
  }
  // The words of an element are one more axis. Where there is no room for it, each takes a pass.
  const Index words = element_size / size;
  const bool has_axis = words > 1 && axes.rank < max_rank;
  for (Axis& axis : axes.at) axis.step = axis.step * words;
  if (has_axis) {
    std::copy_backward(axes.at, axes.at + axes.rank, axes.at + axes.rank + 1);
    axes.at[0] = {words, {1, 1}};
    ++axes.rank;
  }
  for (Index word = 0; word < (has_axis ? 1 : words); ++word) {
    copy_elements(exec, label, axes, reinterpret_cast<Bytes<size>*>(to) + word,
                  reinterpret_cast<const Bytes<size>*>(from) + word);
  }
}

/// Copies one contiguous run of bytes with the device's DMA engine.
template <class ToSpace, class FromSpace, class Exec>
void copy_run(const Exec& exec, const RawView& to, const RawView& from) {
  using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  Kokkos::deep_copy(exec, Kokkos::View<char*, ToSpace, Unmanaged>(to.data, to.bytes()),
                    Kokkos::View<char*, FromSpace, Unmanaged>(from.data, from.bytes()));
}

/// Both Views are within reach of `exec`, and do not overlap.
template <class Exec>
void copy_within(const Exec& exec, const RawView& to, const RawView& from) {
  const Axes axes = Axes::of(to.shape, from.shape, {});
  if constexpr (!runs_on_host<Exec>) {
    using Space = typename Exec::memory_space;
    if (axes.rank == 1 && axes.at[0].step.x == 1 && axes.at[0].step.y == 1)
      return copy_run<Space, Space>(exec, to, from);
  }
  copy_words(exec, "viewkit::copy", axes, to.data, from.data, to.element_size);
}

template <class Exec>
void copy_raw(const Exec& exec, RawView to, RawView from);

/// One View is in host memory, the other on the device. Only runs without gaps cross the bus, so a
/// side that is not such a run is packed or unpacked, a bounded piece at a time.
template <class Exec>
void copy_across(const Exec& exec, RawView to, RawView from) {
  using Space = typename Exec::memory_space;
  const bool download = to.memory == Memory::host;
  RawView& host = download ? to : from;
  RawView& device = download ? from : to;
  device.shape = device.shape.in_memory_order_of(host.shape);
  host.shape = host.shape.in_memory_order_of(host.shape);

  const Index limit = greater<Index>((32 << 20) / to.element_size, 1);
  const Index staging_bytes = lesser(limit, to.shape.size()) * to.element_size;
  if (!is_packed(host.shape)) {
    const Workspace buffer(Kokkos::DefaultHostExecutionSpace(), staging_bytes);
    for_each_piece(to.shape, limit, [&](const Piece& piece) {
      const RawView staged = to.part(piece).packed_at(buffer.template data<char>());
      copy_raw(exec, staged, from.part(piece));
      copy_raw(exec, to.part(piece), staged);
      fence(exec, "viewkit::copy");
    });
  } else if (!is_packed(device.shape)) {
    const Workspace<Exec> buffer(exec, staging_bytes);
    for_each_piece(to.shape, limit, [&](const Piece& piece) {
      const RawView staged = to.part(piece).packed_at(buffer.template data<char>(), Memory::device);
      copy_raw(exec, staged, from.part(piece));
      copy_raw(exec, to.part(piece), staged);
    });
  } else if (download) {
    copy_run<Kokkos::HostSpace, Space>(exec, to, from);
  } else {
    copy_run<Space, Kokkos::HostSpace>(exec, to, from);
  }
}

/// Copies in order with the other work on `exec`, which must reach any View in Memory::device.
template <class Exec>
void copy_raw(const Exec& exec, RawView to, RawView from) {
  if (to.shape.size() == 0) return;
  if constexpr (!runs_on_host<Exec>) {
    if (to.memory == Memory::host && from.memory == Memory::host) {
      const Kokkos::DefaultHostExecutionSpace host;
      fence(exec, "viewkit::copy");
      copy_raw(host, to, from);
      return wait_for(host, "viewkit::copy");
    }
    if (to.memory == Memory::host || from.memory == Memory::host) {
      return copy_across(exec, to, from);
    }
  }
  if (!spans_overlap(to, from)) return copy_within(exec, to, from);

  const Workspace<Exec> buffer(exec, to.bytes());
  from.shape = from.shape.in_memory_order_of(to.shape);
  to.shape = to.shape.in_memory_order_of(to.shape);
  const RawView staged = to.packed_at(buffer.template data<char>(), to.memory);
  copy_within(exec, staged, from);
  copy_within(exec, to, staged);
}

VIEWKIT_FOR_SPACES(extern template, copy_words)
VIEWKIT_FOR_SPACES(extern template, copy_raw)

}  // namespace viewkit::detail
