// A kernel that reads and then writes each element of a destination and a source, in the order of
// core/tiling.hpp. A Displacement's x is the offset in the destination, and its y that in the
// source.
#pragma once

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/copy/cpu_conversions.hpp>
#include <viewkit/detail/core/tiling.hpp>

namespace viewkit::detail {

/// Calls visit(HostTiling::Tile) for each tile. `x` and `y` belong to those members of a
/// Displacement.
template <class Exec, class Visit>
void launch_host_tiles(const Exec& exec, const char* label, const Axes& axes,
                       const HostTiling::Operand& x, const HostTiling::Operand& y,
                       const Visit& visit) {
  if (axes.size() == 0) return;
  const Index threads = host_threads_for(exec, axes.size() * (x.element_bytes + y.element_bytes));
  const HostTiling tiling(axes, threads, x, y);
  const Shares shares{tiling.corners.size(), threads};
  launch_range(exec, label, threads, [&](Index thread) {
    tiling.for_each(shares.begin(thread), shares.begin(thread + 1), visit);
  });
  if (!Backend<Exec>::is_synchronous) fence(exec, label);
}

struct HostElementLoop {
  static constexpr bool is_on_host = true;

  HostTiling::Tile tile;

  /// Calls write(at, read(at)) with the Displacement of each element.
  template <class Read, class Write>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Read& read, const Write& write) const {
    const Axis outer = tile.outer, inner = tile.inner;
    const auto along = [&](Displacement start, const Displacement& step) VIEWKIT_INLINED {
      for (Index i = 0; i < outer.extent; ++i, start = start + outer.step) {
        for (Index e = 0; e < inner.extent; ++e) write(start + step * e, read(start + step * e));
      }
    };
    inner.step.x == 1 && inner.step.y == 1 ? along(tile.corner, {1, 1})
                                           : along(tile.corner, inner.step);
  }

  /// Sets x = alpha y + beta x with SIMD kernels if the rows of both are contiguous, and else by
  /// body(*this).
  template <int digits, class Body>
  void narrow(float alpha, const float* y, float beta, Half<digits>* x, const Body& body) const {
    const auto [corner, outer, inner] = by_rows_of(&Displacement::x);
    if (inner.step.x != 1 || inner.step.y != 1 || inner.extent < shortest_run) return body(*this);
    cpu::finish_halves(alpha, {y + corner.y, outer.extent, inner.extent, outer.step.y, 1}, beta,
                       x + corner.x, outer.step.x);
  }

  /// Widens the tile with SIMD kernels if the destination's rows are contiguous, and else by
  /// body(*this).
  template <class Real, class Body>
  void widen(Real* to, StepOf in_to, const AnyPointer& from, StepOf in_from,
             const Body& body) const {
    const auto [corner, outer, inner] = by_rows_of(in_to);
    if (inner.step.*in_to != 1 || inner.extent < (inner.step.*in_from == 1 ? shortest_run : 8))
      return body(*this);
    cpu::widen_without_padding({from + corner.*in_from, outer.extent, inner.extent,
                                outer.step.*in_from, inner.step.*in_from},
                               to + corner.*in_to, outer.step.*in_to);
  }

 private:
  /// From here on, one masked vector is faster than a loop.
  static constexpr Index shortest_run = 4;

  /// A tile's inner axis is the long one if its rows are short. This undoes that.
  HostTiling::Tile by_rows_of(StepOf in) const {
    return tile.inner.step.*in == 1 ? tile : HostTiling::Tile{tile.corner, tile.inner, tile.outer};
  }
};

/// Room for the source of a tile that transposes, which SIMD kernels do faster than a loop.
template <class T>
class TransposedSource {
  static constexpr bool has_kernel = sizeof(T) == 2 || sizeof(T) == 4 || sizeof(T) == 8;
  using Word = std::conditional_t<sizeof(T) == 4, float,
                                  std::conditional_t<sizeof(T) == 8, double, std::uint16_t>>;
  static constexpr Index line = 64 / sizeof(Word);

 public:
  /// The source to read. If that is the copy, `tile` now has the copy's steps.
  const T* of(const T* source, HostTiling::Tile& tile) {
    auto& [corner, outer, inner] = tile;
    if (!has_kernel || !is_aligned(source, sizeof(T))) return source;
    const Word* const first = reinterpret_cast<const Word*>(source + corner.y);
    const bool is_thin = outer.extent > 1 && outer.extent <= cpu::most_interleaved;
    if (is_thin && outer.step.x == 1 && inner.step.x == outer.extent && inner.step.y == 1) {
      // A few long runs are interleaved, and the tile becomes one row.
      cpu::copy_to_rows<Word>({first, inner.extent, outer.extent, 1, outer.step.y}, words_,
                              outer.extent);
      inner = {inner.extent * outer.extent, {1, 1}};
      outer = {};
    } else if (outer.step.y == 1 && inner.step.x == 1 && inner.step.y != 1 &&
               (is_thin ? inner.step.y == outer.extent
                        : lesser(outer.extent, inner.extent) >= lesser<Index>(line / 2, 8)) &&
               outer.extent * round_up(inner.extent, line) <= size) {
      outer.step.y = round_up(inner.extent, line);
      cpu::copy_to_rows<Word>({first, outer.extent, inner.extent, 1, inner.step.y}, words_,
                              outer.step.y);
      inner.step.y = 1;
    } else {
      return source;
    }
    corner.y = 0;
    return reinterpret_cast<const T*>(words_);
  }

 private:
  static constexpr Index size = has_kernel ? 2 * HostTiling::area : 1;

  alignas(64) Word words_[size];
};

template <int count>
struct DeviceElementLoop {
  static constexpr bool is_on_host = false;

  const DeviceTiling& tiling;
  Index thread;

  /// Calls write(at, read(at)) for each element. All reads are in flight before the first write.
  template <class Read, class Write>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Read& read, const Write& write) const {
    const Displacement first = tiling.threads.offset(thread), step = tiling.step;
    // As ints, so that each bounds check is one instruction.
    const auto pitch = static_cast<int>(step.out);
    const auto left = static_cast<int>(lesser<Index>(tiling.extent - first.out, count * pitch));
    decltype(read(first)) held[count] = {};
    VIEWKIT_UNROLL
    for (int e = 0; e < count; ++e) {
      if (e * pitch < left) held[e] = read(first + step * e);
    }
    VIEWKIT_UNROLL
    for (int e = 0; e < count; ++e) {
      if (e * pitch < left) write(first + step * e, held[e]);
    }
  }
};

template <int count, class Body>
struct ElementLoopKernel {
  DeviceTiling tiling;
  Body body;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    body(DeviceElementLoop<count>{tiling, thread});
  }
};

/// Calls body(loop) for each work item, and the body calls loop(read, write). A thread of a GPU has
/// `loads` reads in flight.
template <int loads = 4, class Exec, class Body>
void launch_element_loop(const Exec& exec, const char* label, const Axes& axes, const Body& body) {
  if constexpr (runs_on_host<Exec>) {
    launch_host_tiles(exec, label, axes, {}, {},
                      [&](const HostTiling::Tile& tile) { body(HostElementLoop{tile}); });
  } else if (axes.size() > 0) {
    const ElementLoopKernel<loads, Body> kernel{{axes, loads, Backend<Exec>::warp_size}, body};
    launch_range<Kokkos::LaunchBounds<256>>(exec, label, kernel.tiling.threads.size(), kernel);
  }
}

}  // namespace viewkit::detail
