// The description of a batch of small problems that every kernel takes. Needs no Kokkos.
//
// An algorithm declares the matrices that it works on, and a runner brings those of one problem
// into workspace, shared memory or the lanes of vectors, whatever their layout. An algorithm has:
//
//   Elements<...>                the element type of each operand; the first is its own T
//   batch(shape, ...)            makes the Batch, and says what is read, written or scratch
//   run(crew, matrices...)       solves one problem, and returns its status or rank
//   effort                       its work in multiples of an LU factorisation's
//   suits_lanes()                whether run takes numbers with a lane for each problem
//
// It may have run_small<n>(matrices...) too, which holds a problem in one thread's registers.
#pragma once

#include <utility>

#include <viewkit/detail/backend/strict.hpp>

namespace viewkit::detail::solve {

inline constexpr int most_batch_rank = max_rank - 1;
inline constexpr int most_operands = 4;

/// Stands in place of a rank or status if the problem must be solved again by the general method.
inline constexpr int needs_fallback = -2;

/// The first axis is a run, along which kernels take several problems together.
struct BatchShape {
  int rank = 0;
  Index extents[most_batch_rank] = {};

  VIEWKIT_INLINE Index run_length() const { return extents[0]; }
  VIEWKIT_INLINE Index count() const {
    Index product = 1;
    for (int d = 0; d < rank; ++d) product *= extents[d];
    return product;
  }
};

/// The matrices of one run, which differ only in where they start.
template <class T>
struct StridedBatch {
  Matrix<T> first = {};
  Index step = 0;

  VIEWKIT_INLINE Matrix<T> operator[](Index number) const {
    return {first.data + number * step, first.rows, first.columns, first.row_stride,
            first.column_stride};
  }
  VIEWKIT_INLINE StridedBatch from(Index number) const { return {(*this)[number], step}; }
  VIEWKIT_INLINE StridedBatch columns(Index j, Index count) const {
    return {first.block(0, j, first.rows, count), step};
  }
};

/// One argument of a batch: a strided matrix for each problem.
struct Operand {
  void* data = nullptr;
  int element_bytes = 0;
  Index rows = 0;
  Index columns = 0;
  Index row_stride = 0;
  Index column_stride = 0;
  Index steps[most_batch_rank] = {};
  bool is_read = false;
  bool is_written = false;
  bool is_lower = false;      ///< Whether only its lower triangle may be touched.
  bool shares_place = false;  ///< Whether it overwrites the operand before it, of equal extents.

  /// A temporary operand, which exists only while a problem is being solved.
  template <class T>
  static Operand scratch(Index height, Index width) {
    return {nullptr, sizeof(T), height, width};
  }

  Operand read(bool is_so = true) const { return with(&Operand::is_read, is_so); }
  Operand written(bool is_so = true) const { return with(&Operand::is_written, is_so); }
  Operand lower(bool is_so = true) const { return with(&Operand::is_lower, is_so); }
  Operand in_place(bool is_so = true) const { return with(&Operand::shares_place, is_so); }
  Operand transposed(bool is_so = true) const {
    Operand other = *this;
    if (is_so)
      std::swap(other.rows, other.columns), std::swap(other.row_stride, other.column_stride);
    return other;
  }

  /// Whether the batch index has the smallest stride, as in LayoutLeft.
  bool is_interleaved() const {
    return steps[0] > 0 && rows > 1 && steps[0] < row_stride &&
           (columns == 1 || steps[0] < column_stride);
  }

  template <class T>
  VIEWKIT_INLINE StridedBatch<T> run(const BatchShape& shape, Index number) const {
    T* start = static_cast<T*>(data);
    VIEWKIT_UNROLL_BY(1)
    for (int d = 1; number > 0; number /= shape.extents[d++])
      start += number % shape.extents[d] * steps[d];
    return {{start, rows, columns, row_stride, column_stride}, steps[0]};
  }

 private:
  Operand with(bool Operand::* flag, bool value) const {
    Operand other = *this;
    other.*flag = value;
    return other;
  }
};

/// By the time a kernel sees them, the shapes agree, and no output overlaps anything else.
struct Operands {
  BatchShape shape;
  Operand at[most_operands];  ///< The matrices to be factored come first.
  Operand status = {};        ///< An int for each problem, unless its data is null.

  /// Merges the batch axes into as few as possible, at least one, and puts the best run first.
  void merge_axes();
};

template <class Algorithm>
struct Batch : Operands {
  Algorithm algorithm;
};

/// The `count` problems from `first` on, along one axis of a batch.
template <class AnyOperands>
AnyOperands sub_batch(AnyOperands batch, int axis, Index first, Index count) {
  const auto advance = [&](Operand& x) {
    if (x.data) x.data = static_cast<char*>(x.data) + first * x.steps[axis] * x.element_bytes;
  };
  for (Operand& x : batch.at) advance(x);
  advance(batch.status);
  batch.shape.extents[axis] = count;
  return batch;
}

/// The same batch over another type for the same numbers.
template <class Other, template <class> class Algorithm, class T>
Batch<Algorithm<Other>> reinterpreted(const Batch<Algorithm<T>>& batch) {
  return {batch, bit_cast<Algorithm<Other>>(batch.algorithm)};
}

/// For Arithmetic::reproducible.
template <class Algorithm>
auto strict(const Batch<Algorithm>& batch) {
  return reinterpreted<StrictOf<typename Algorithm::Scalar>>(batch);
}

/// Consecutive problems in one run.
struct BatchRange {
  Index run;
  Index first;
  Index count;
};

template <class First, class... Others>
struct Elements {
  using Scalar = First;

  bool suits_lanes() const { return true; }

  /// Loads the operands through `where`, calls run(matrices...), and stores the results.
  template <class Stage, class Run>
  VIEWKIT_INLINE static void stage(const Stage& where, const Run& run) {
    stage_numbered<First, Others...>(where, run, std::index_sequence_for<First, Others...>());
  }

 private:
  template <class... Types, class Stage, class Run, std::size_t... numbers>
  VIEWKIT_INLINE static void stage_numbered(const Stage& where, const Run& run,
                                            std::index_sequence<numbers...>) {
    (where.template load<Types>(numbers), ...);
    where.work([&]() VIEWKIT_INLINED { return run(where.template matrix<Types>(numbers)...); });
    (where.template store<Types>(numbers), ...);
  }
};

/// The layout of one problem's operands in workspace, counted in elements of the algorithm's T.
struct WorkspaceLayout {
  Index offsets[most_operands] = {};
  Index pitches[most_operands] = {};
  Index elements = 0;

  /// Rows are padded, since a pitch that is a large power of two causes cache conflict misses.
  WorkspaceLayout(const Operands& operands, bool has_lanes) {
    for (int number = 0; number < most_operands; ++number) {
      const Operand& x = operands.at[number];
      pitches[number] = has_lanes ? x.columns | 1 : x.columns % 32 == 0 ? x.columns + 8 : x.columns;
      offsets[number] = x.shares_place ? offsets[number - 1] : elements;
      if (!x.shares_place && x.columns > 0) elements += x.rows * pitches[number];
    }
  }
};

// clang-format off

/// Expands to APPLY(Algorithm, T) for each dense algorithm that has no kernel of its own.
#define VIEWKIT_FOR_STAGED_ALGORITHMS(APPLY, T)                              \
  APPLY(Substitution, T) APPLY(Determinant, T) APPLY(Qr, T) APPLY(ApplyQ, T) \
  APPLY(LeastSquares, T) APPLY(PseudoInverse, T) APPLY(Eigh, T) APPLY(Svd, T)
#define VIEWKIT_FOR_ALGORITHMS(APPLY, T) APPLY(Systems, T) VIEWKIT_FOR_STAGED_ALGORITHMS(APPLY, T)

// Each is defined beside its arithmetic.
#define VIEWKIT_DECLARE(Algorithm, T) template <class T> struct Algorithm;
VIEWKIT_FOR_ALGORITHMS(VIEWKIT_DECLARE, T)
VIEWKIT_DECLARE(BandSolve, T)
VIEWKIT_DECLARE(PivotedPseudoInverse, T)
#undef VIEWKIT_DECLARE

// clang-format on

}  // namespace viewkit::detail::solve
