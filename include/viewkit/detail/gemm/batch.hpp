// What every batched GEMM kernel is given. Needs no Kokkos.
#pragma once

#include <initializer_list>
#include <type_traits>

#include <viewkit/detail/gemm/problem.hpp>

namespace viewkit::detail {

/// `count` problems that differ only in where their matrices start.
template <class T, class Accumulator = AccumulatorOf<T>, class Result = T>
struct GemmBatch {
  using Problem = GemmProblem<T, Accumulator, Result>;

  Problem first;
  Index count;
  Index a_stride;
  Index b_stride;
  Index c_stride;

  VIEWKIT_INLINE Problem operator[](Index number) const {
    Problem problem = first;
    problem.a.data += number * a_stride;
    problem.b.data += number * b_stride;
    problem.c.data += number * c_stride;
    return problem;
  }

  /// Of this and its transpose, the one in which C is closer to row-major.
  GemmBatch with_row_major_c() const {
    if (first.c.column_stride <= first.c.row_stride) return *this;
    return {first.transposed(), count, b_stride, a_stride, c_stride};
  }

  /// Whether every row of every matrix can move 16 bytes at a time.
  bool has_packed_rows() const {
    return first.a.column_stride == 1 && first.b.column_stride == 1 && first.c.column_stride == 1 &&
           is_packed({first.n(), first.k(), a_stride, b_stride, c_stride});
  }

  /// Whether the same element of neighbouring problems can.
  bool has_packed_problems() const {
    return a_stride == 1 && b_stride == 1 && c_stride == 1 &&
           is_packed({count, first.a.column_stride, first.b.column_stride, first.c.column_stride});
  }

 private:
  bool is_packed(std::initializer_list<Index> lengths) const {
    Index all = first.a.row_stride | first.b.row_stride | first.c.row_stride;
    for (const Index length : lengths) all |= length;
    return !is_atomic_entry<Result> && 16 % sizeof(T) == 0 && all * sizeof(T) % 16 == 0 &&
           is_aligned(first.a.data, 16) && is_aligned(first.b.data, 16) &&
           is_aligned(first.c.data, 16);
  }
};

/// The batch along the first of three dimensions.
template <class T, class Accumulator, class Result>
GemmBatch<T, Accumulator, Result> gemm_batch(Accumulator alpha, const Strided<const T>& as,
                                             const Strided<const T>& bs, Accumulator beta,
                                             const Strided<Result>& cs) {
  const auto first_of = [](const auto& x) -> Matrix<std::remove_pointer_t<decltype(x.data)>> {
    return {x.data, x.shape.extents[1], x.shape.extents[2], x.shape.strides[1], x.shape.strides[2]};
  };
  const GemmProblem<T, Accumulator, Result> first{alpha, first_of(as), first_of(bs), beta,
                                                  first_of(cs)};
  return {first.without_void_product(), cs.shape.extents[0], as.shape.strides[0],
          bs.shape.strides[0], cs.shape.strides[0]};
}

}  // namespace viewkit::detail
