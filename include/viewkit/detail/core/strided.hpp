// Pointer, extents and strides: all that a kernel knows of a View. Needs no Kokkos.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <viewkit/detail/core/macros.hpp>

namespace viewkit::detail {

using Index = std::int64_t;

template <class T>
VIEWKIT_INLINE constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
VIEWKIT_INLINE constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

VIEWKIT_INLINE constexpr Index divide_up(Index n, Index step) { return (n + step - 1) / step; }
VIEWKIT_INLINE constexpr Index round_up(Index n, Index step) { return divide_up(n, step) * step; }

/// The length of the fewest equal parts of `size` that keep to `limit`.
VIEWKIT_INLINE constexpr Index equal_part(Index size, Index limit) {
  return divide_up(size, divide_up(size, limit));
}

VIEWKIT_INLINE bool is_aligned(const void* pointer, std::uintptr_t bytes) {
  return reinterpret_cast<std::uintptr_t>(pointer) % bytes == 0;
}

template <class T>
struct Vector {
  T* data;
  Index size;
  Index stride;

  VIEWKIT_INLINE T& operator[](Index i) const { return data[i * stride]; }
  VIEWKIT_INLINE Vector slice(Index first, Index count) const {
    return {data + first * stride, count, stride};
  }
};

/// The type of a descriptor's `data`. Only any_number.hpp specialises it.
template <class T>
struct PointerFor {
  using type = T*;
};

/// `Integer` must be wide enough for the distance between any two entries.
template <class T, class Integer = Index>
struct Matrix {
  typename PointerFor<T>::type data;
  Integer rows;
  Integer columns;
  Integer row_stride;     ///< From one row to the next.
  Integer column_stride;  ///< From one column to the next.

  VIEWKIT_INLINE T& operator()(Integer i, Integer j) const {
    return data[i * row_stride + j * column_stride];
  }
  VIEWKIT_INLINE Vector<T> row(Integer i) const {
    return {data + i * row_stride, columns, column_stride};
  }
  /// A copy, member by member. GCC keeps a struct that is copied whole in memory, and no longer
  /// propagates its constants.
  VIEWKIT_INLINE Matrix copied() const { return {data, rows, columns, row_stride, column_stride}; }
  VIEWKIT_INLINE Matrix transposed() const {
    return {data, columns, rows, column_stride, row_stride};
  }
  template <class Other>
  VIEWKIT_INLINE Matrix<Other, Integer> as() const {
    return {reinterpret_cast<Other*>(data), rows, columns, row_stride, column_stride};
  }
  VIEWKIT_INLINE Matrix block(Integer i, Integer j, Integer height, Integer width) const {
    return {data + i * row_stride + j * column_stride, height, width, row_stride, column_stride};
  }
};

inline constexpr int max_rank = 8;

/// The indices of a View's first element. Only an OffsetView has others than 0.
using Origin = std::array<Index, max_rank>;

/// The extents and strides of a View of any rank.
struct Shape {
  int rank = 0;
  Index extents[max_rank] = {};
  Index strides[max_rank] = {};

  VIEWKIT_INLINE Index size() const {
    Index product = 1;
    for (int d = 0; d < rank; ++d) product *= extents[d];
    return product;
  }

  VIEWKIT_INLINE bool has_extents_of(const Shape& other) const {
    bool same = rank == other.rank;
    for (int d = 0; same && d < rank; ++d) same = extents[d] == other.extents[d];
    return same;
  }

  /// Where the element at a row-major position lies, in elements from the first.
  VIEWKIT_INLINE Index offset(Index position) const {
    Index sum = 0;
    VIEWKIT_UNROLL
    for (int d = max_rank - 1; d > 0; --d) {
      if (d >= rank) continue;
      sum += position % extents[d] * strides[d];
      position /= extents[d];
    }
    return sum + position * strides[0];
  }

  /// The same elements in the same row-major order over as few dimensions as possible, and at
  /// least one. A contiguous row-major shape becomes rank 1 with stride 1.
  Shape merged() const;

  /// This shape with its dimensions ordered by `guide`'s falling strides, so that row-major order
  /// walks `guide` through memory. For work in which the order of the elements does not matter.
  Shape in_memory_order_of(const Shape& guide) const {
    Shape result{rank};
    for (int d = 0; d < rank; ++d) {
      int place = 0;
      for (int e = 0; e < rank; ++e) {
        place +=
            guide.strides[e] > guide.strides[d] || (guide.strides[e] == guide.strides[d] && e < d);
      }
      result.extents[place] = extents[d];
      result.strides[place] = strides[d];
    }
    return result;
  }
};

/// Shapes of the same extents, with the neighbouring dimensions merged that are one run in all.
template <std::size_t count>
std::array<Shape, count> merged(const std::array<Shape, count>& shapes) {
  std::array<Shape, count> result{};
  const Shape& first = shapes[0];
  for (int d = 0; d < first.rank; ++d) {
    if (first.extents[d] == 1) continue;
    bool continues = result[0].rank > 0;
    for (std::size_t s = 0; continues && s < count; ++s) {
      continues = result[s].strides[result[s].rank - 1] == first.extents[d] * shapes[s].strides[d];
    }
    for (std::size_t s = 0; s < count; ++s) {
      Shape& shape = result[s];
      if (!continues) shape.extents[shape.rank++] = 1;
      shape.extents[shape.rank - 1] *= first.extents[d];
      shape.strides[shape.rank - 1] = shapes[s].strides[d];
    }
  }
  if (result[0].rank == 0 || first.size() == 0) result.fill({1, {first.size()}, {1}});
  return result;
}

inline Shape Shape::merged() const { return detail::merged<1>({*this})[0]; }

/// The same after ordering the dimensions by the memory of `guide`, which comes first.
template <class... Others>
auto merged_in_memory_order(const Shape& guide, const Others&... others) {
  return merged<1 + sizeof...(Others)>(
      {guide.in_memory_order_of(guide), others.in_memory_order_of(guide)...});
}

/// A View of any rank, indexed by row-major position.
template <class T>
struct Strided {
  typename PointerFor<T>::type data;
  Shape shape;

  VIEWKIT_INLINE T& operator[](Index position) const { return data[shape.offset(position)]; }
};

}  // namespace viewkit::detail
