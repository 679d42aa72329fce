// Packs a few matrices of any layout into one matrix of SIMD vectors, and unpacks them again.
#pragma once

#include <viewkit/detail/solve/batch.hpp>

#include "cpu/gemm/copy.hpp"
#include "cpu/solve/lane_vector.hpp"

namespace viewkit::detail::cpu {

/// Calls move(run, next) for each row or column, whichever is nearer to contiguous, or for all of
/// them if they follow each other. A run has a row for each entry, and a column for each of `count`
/// matrices. next() gives the vector for its next real number.
template <class T, class Packed, class Move>
VIEWKIT_INLINE void for_each_run(const solve::StridedBatch<T>& stack, Index count,
                                 const Matrix<Packed>& packed, bool is_lower, const Move& move) {
  const bool by_columns =
      stack.first.columns == 1 || (stack.first.rows > 1 && stack.first.row_stride == 1);
  const Matrix<T> x = by_columns ? stack.first.transposed() : stack.first;
  const Matrix<Packed> vectors = by_columns ? packed.transposed() : packed;
  constexpr unsigned reals = reals_in<T>;
  const Index lines = !is_lower && x.row_stride == x.columns * x.column_stride ? x.rows : 1;
  for (Index i = 0; i < x.rows; i += lines) {
    const Index first = is_lower && by_columns ? i : 0;
    const Index end = is_lower && !by_columns ? i + 1 : x.columns;
    Index line = i;
    std::size_t place = reals * first;
    move(Matrix<T>{&x(i, first), lines * (end - first), count, x.column_stride, stack.step},
         [&]() VIEWKIT_INLINED -> auto& {
           auto& vector = parts_of(vectors(line, place / reals))[place % reals];
           if (++place == std::size_t(reals * end)) place = 0, ++line;
           return vector.pack;
         });
  }
}

/// Every other lane of two vectors, from `part` on.
template <int part, class Pack, std::size_t... lane>
VIEWKIT_INLINE Pack unzipped(Pack a, Pack b, std::index_sequence<lane...> all) {
  return Pack{(2 * lane < all.size() ? a : b)[(2 * lane + part) % all.size()]...};
}

template <class Simd, class T, class Next>
VIEWKIT_INLINE void pack_run(const Matrix<T> run, const Next& next) {
  constexpr int lanes = Simd::lanes, reals = reals_in<T>;
  const auto count = static_cast<int>(run.columns);
  if (run.column_stride == 1 && reals == 1) {
    for (Index e = 0; e < run.rows; ++e) next() = Simd::load(parts_of(run(e, 0)), count);
  } else if (run.column_stride == 1 && count == lanes) {
    for (Index e = 0; e < run.rows; ++e) {
      const auto low = Simd::load(parts_of(run(e, 0))),
                 high = Simd::load(parts_of(run(e, lanes / 2)));
      next() = unzipped<0>(low, high, std::make_index_sequence<lanes>());
      next() = unzipped<1>(low, high, std::make_index_sequence<lanes>());
    }
  } else if (run.row_stride == 1) {
    for (Index first = 0; first < reals * run.rows; first += lanes) {
      const Matrix<const RealOf<T>> square{parts_of(*run.data) + first,
                                           lesser<Index>(lanes, reals * run.rows - first), count, 1,
                                           reals * run.column_stride};
      for_each_row_of_square<Simd>(square,
                                   [&](int, auto vector) VIEWKIT_INLINED { next() = vector; });
    }
  } else {
    for (Index e = 0; e < reals * run.rows; ++e) {
      auto& vector = next() = Simd::broadcast(0);
      for (int lane = 0; lane < count; ++lane)
        vector[lane] = parts_of(run(e / reals, lane))[e % reals];
    }
  }
}

/// Stores each number in the form that `canonical` gives it.
template <class Simd, class T, class Next>
VIEWKIT_INLINE void unpack_run(const Matrix<T> run, const Next& next) {
  constexpr int lanes = Simd::lanes, reals = reals_in<T>;
  const auto count = static_cast<int>(run.columns);
  const auto result = [&]() VIEWKIT_INLINED {
    return with_one_nan<Simd>(next() + Simd::broadcast(0));
  };
  if (run.column_stride == 1 && reals == 1) {
    for (Index e = 0; e < run.rows; ++e) Simd::store(parts_of(run(e, 0)), result(), count);
  } else if (run.column_stride == 1 && count == lanes) {
    for (Index e = 0; e < run.rows; ++e) {
      auto low = result(), high = result();
      Simd::zip(low, high);
      Simd::store(parts_of(run(e, 0)), low);
      Simd::store(parts_of(run(e, lanes / 2)), high);
    }
  } else if (run.row_stride == 1) {
    for (Index first = 0; first < reals * run.rows; first += lanes) {
      const auto length = static_cast<int>(lesser<Index>(lanes, reals * run.rows - first));
      typename Simd::Pack square[lanes];
      VIEWKIT_IN_REGISTERS
      for (int e = 0; e < lanes; ++e) square[e] = e < length ? result() : Simd::broadcast(0);
      transpose<Simd>(square);
      VIEWKIT_IN_REGISTERS
      for (int lane = 0; lane < lanes; ++lane) {
        if (lane < count) Simd::store(parts_of(run(0, lane)) + first, square[lane], length);
      }
    }
  } else {
    for (Index e = 0; e < reals * run.rows; ++e) {
      const auto vector = result();
      for (int lane = 0; lane < count; ++lane)
        parts_of(run(e / reals, lane))[e % reals] = vector[lane];
    }
  }
}

/// The lanes past `count` become zeros.
template <class Simd, class T>
[[gnu::noinline]] void pack_lanes(const solve::StridedBatch<T>& from, Index count,
                                  const Matrix<LaneNumber<Simd, T>>& to, bool is_lower = false) {
  for_each_run(from, count, to, is_lower, [](const auto& run, const auto& next) VIEWKIT_INLINED {
    pack_run<Simd>(run, next);
  });
}

template <class Simd, class T>
[[gnu::noinline]] void unpack_lanes(const Matrix<LaneNumber<Simd, T>>& from,
                                    const solve::StridedBatch<T>& to, Index count,
                                    bool is_lower = false) {
  for_each_run(to, count, from, is_lower, [](const auto& run, const auto& next) VIEWKIT_INLINED {
    unpack_run<Simd>(run, next);
  });
}

/// The same for a column of pivots or statuses.
template <class Simd, class Integers>
void pack_lanes(const solve::StridedBatch<int>& from, Index count, const Matrix<Integers>& to,
                bool = false) {
  for (Index i = 0; i < to.rows; ++i) {
    to(i, 0) = Integers{};
    for (Index lane = 0; lane < count; ++lane) to(i, 0)[lane] = from[lane](i, 0);
  }
}

template <class Simd, class Integers>
void unpack_lanes(const Matrix<Integers>& from, const solve::StridedBatch<int>& to, Index count,
                  bool = false) {
  for (Index i = 0; i < from.rows; ++i) {
    for (Index lane = 0; lane < count; ++lane) to[lane](i, 0) = from(i, 0)[lane];
  }
}

}  // namespace viewkit::detail::cpu
