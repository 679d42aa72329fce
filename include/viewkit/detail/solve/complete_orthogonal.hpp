// The factorisation behind least squares and the pseudo-inverse. Needs no Kokkos.
//
// Reflections with column pivoting give A P = Q R, and stop where the columns that are left are
// negligible. If any are left, reflections from the right turn R's rows into (T 0) Z. The solution
// of least norm is then X = P Z^H (T^-1 Q^H B; 0).
//
// No workspace is needed. Once a reflection has been applied, the entry below the diagonal in its
// column holds that step's pivot.
//
// With a SIMD lane for each matrix, all lanes take the steps of a matrix of full rank. A lane whose
// rank is in doubt gets the status `needs_fallback`, and the others get the bits of a lone matrix.
#pragma once

#include <viewkit/detail/solve/batch.hpp>
#include <viewkit/detail/solve/lu.hpp>
#include <viewkit/detail/solve/reflector.hpp>
#include <viewkit/detail/solve/scaling.hpp>

namespace viewkit::detail::solve {

/// The error of a column of R, relative to that column of an m x n matrix.
template <class Real>
VIEWKIT_INLINE Real rounding_in(int m, int n) {
  return epsilon<Real>() * greater(greater(lesser(m, +chain_rows), n), 8);
}

template <class T, class Integer, class Real = RealOf<T>>
class CompleteOrthogonal {
 public:
  using Entries = Matrix<T, Integer>;
  using Count = CountOf<T>;

  /// The status where `triangulate` has failed.
  VIEWKIT_INLINE static Count failure() { return Count{} + (has_lanes<T> ? needs_fallback : -1); }

  VIEWKIT_INLINE explicit CompleteOrthogonal(const Entries& a)
      : a_(a), m_(static_cast<int>(a.rows)), n_(static_cast<int>(a.columns)) {}

  VIEWKIT_INLINE int rank() const { return rank_; }
  VIEWKIT_INLINE Count status() const { return is_doubtful_ ? failure() : Count{} + rank_; }
  /// A is multiplied by this power of two.
  VIEWKIT_INLINE Count exponent() const { return exponent_; }

  /// Finds R and the rank, and turns B into Q^H B. False if A is not finite, or no lane is left.
  ///
  /// After each step, one thread calls note(k, first, pivot). `first` is the diagonal entry before
  /// the reflection.
  template <class Crew, class Note>
  VIEWKIT_INLINE bool triangulate(const Crew& crew, const Entries& b, double rcond,
                                  const Note& note) {
    const Magnitude<Real> largest = largest_in(crew, a_);
    if constexpr (has_lanes<T>) {
      is_doubtful_ = !is_positive(bit_cast<Real>(largest));
    } else if (largest >= Format::infinity) {
      return false;
    }
    exponent_ = Scaling<Real>::exponent_for(largest);
    const Real largest_entry = Scaling<Real>(exponent_).of(bit_cast<Real>(largest));
    Best longest = scale_columns(crew, a_, [&](int) { return exponent_; });

    const Real ratio = rcond < 0 ? rounding_in<Scalar>(m_, n_) : static_cast<Scalar>(rcond);
    const Real underflow = power_of_two<Scalar>(2 * Format::digits - Format::max_exponent);
    // Squared lengths. Between these two, a column is judged by its own length.
    const Real surely_counts = greater(bit_cast<Real>(longest.value) * ratio * ratio, underflow);
    const Real negligible =
        rcond < 0 ? greater(squared_modulus(largest_entry * ratio), underflow) : surely_counts;

    for (; rank_ < lesser(m_, n_); ++rank_) {
      const int k = rank_;
      if constexpr (has_lanes<T>) {
        is_doubtful_ |= !(greater(surely_counts, negligible) < bit_cast<Real>(longest.value));
        if (!any_lane(!is_doubtful_)) return false;
        last_pivot_ = k + longest.index;
        exchange_rows(a_.transposed(), k, last_pivot_);
      } else {
        if (!(bit_cast<Real>(longest.value) > negligible)) break;
        if (bit_cast<Real>(longest.value) <= surely_counts) {
          longest = clear_rounding_errors(crew, ratio);
          if (bit_cast<Real>(longest.value) <= negligible) break;
        }
        last_pivot_ = k + longest.index;
        if (last_pivot_ != k) {
          crew.for_each(m_, [&](int i) { swap_values(a_(i, k), a_(i, last_pivot_)); });
          crew.sync();
        }
      }
      const T first = a_(k, k);
      const Real beta = Reflector<T>::beta(first, square_root(bit_cast<Real>(longest.value)));
      longest = Reflector<T>::onto(beta, first)
                    .reflect_and_measure(crew, a_.block(k, k, m_ - k, 1),
                                         a_.block(k, k + 1, m_ - k, n_ - k - 1),
                                         b.block(k, 0, m_ - k, b.columns));
      crew.once([&] {
        a_(k, k) = beta;
        note(k, first, last_pivot_);
      });
    }
    crew.sync();
    return true;
  }

  /// Stores the pivot of step k. One thread calls it, once reflection k has been applied.
  VIEWKIT_INLINE void keep_pivot(int k, Count pivot) const {
    if (k + 1 < m_) a_(k + 1, k) = as_entry<T>(pivot);
  }

  /// Turns X, whose first rank() rows are those of Q^H B, into the solution for the scaled A.
  template <class Crew>
  VIEWKIT_INLINE void solve(const Crew& crew, const Entries& x) const {
    if (rank_ < n_) clear_dependent_columns(crew);
    substitute<Triangle::upper>(crew, a_.block(0, 0, rank_, rank_), x.block(0, 0, rank_, x.columns),
                                Diagonal::stored);
    share_columns(crew, x, [&](const Entries& own) VIEWKIT_INLINED {
      for (int j = 0; rank_ < n_ && j < own.columns; ++j) {
        const Entries rest = own.block(rank_, j, n_ - rank_, 1).transposed();
        for (int i = 0; i < rest.columns; ++i) rest(0, i) = T(0);
        for (int k = 0; k < rank_; ++k) reflect_row(own(k, j), rest, tail(k), true);
      }
      for (int k = rank_ - 1; k >= 0; --k)
        exchange_rows(own, k, k + 1 == rank_ ? last_pivot_ : as_count(a_(k + 1, k)));
    });
    crew.sync();
  }

 private:
  using Best = ArgMax<Real>;
  using Scalar = ScalarOf<T>;
  using Format = FloatFormat<Scalar>;

  /// The part of a row of R that lies in the dependent columns.
  VIEWKIT_INLINE Entries tail(int i) const { return a_.block(i, rank_, 1, n_ - rank_); }

  /// Zeroes what is left of each column if rounding errors could have caused it, and returns the
  /// longest of the others. Those errors are `ratio` times the column's own length, magnified by
  /// the cancellation in the pivot columns. So a short column, such as a fit's constant, is kept.
  template <class Crew>
  VIEWKIT_INLINE Best clear_rounding_errors(const Crew& crew, Real ratio) const {
    const auto squares = [&](int j, int first, int end) {
      return squared_norm(a_.block(first, j, end - first, 1).transposed());
    };
    crew.sync();
    Real squared_error = ratio * ratio;
    for (int k = 1; k < rank_; ++k) {
      squared_error =
          greater(squared_error, ratio * ratio * squares(k, 0, k + 1) / squared_modulus(a_(k, k)));
    }
    return crew.template reduce<Best>(n_ - rank_, [&](int place, Best& best) {
      const int j = rank_ + place;
      const Real left = squares(j, rank_, m_);
      if (left > squared_error * (left + squares(j, 0, rank_))) {
        best.update(abs1_bits(left), place);
      } else {
        for (int i = rank_; i < m_; ++i) a_(i, j) = T(0);
      }
    });
  }

  /// Finds T, and stores the vector of each row's reflection in the tail of that row.
  template <class Crew>
  VIEWKIT_INLINE void clear_dependent_columns(const Crew& crew) const {
    for (int k = rank_ - 1; k >= 0; --k) {
      const Real first = real_part(a_(k, k));
      const Real beta =
          Reflector<Real>::beta(first, square_root(first * first + squared_norm(tail(k))));
      const Real factor = 1 / (first - beta);
      crew.sync();
      crew.once([&] { a_(k, k) = beta; });
      crew.for_each(n_ - rank_, [&](int j) { tail(k)(0, j) = times_real(tail(k)(0, j), factor); });
      crew.sync();
      crew.for_each(k, [&](int i) { reflect_row(a_(i, k), tail(i), tail(k), false); });
      crew.sync();
    }
  }

  Entries a_;
  int m_;
  int n_;
  Count exponent_ = {};
  int rank_ = 0;
  Count last_pivot_ = {};  // The last row has no entry below it.
  TruthOf<T> is_doubtful_ = {};
};

}  // namespace viewkit::detail::solve
