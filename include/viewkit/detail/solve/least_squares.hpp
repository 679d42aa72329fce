// The X of least norm that minimises |A X - B|. Needs no Kokkos.
//
// Reflections with column pivoting give A P = Q R, and stop where the columns that are left are
// negligible. If any are left, reflections from the right turn R's rows into (T 0) Z. Then
// X = P Z^H (T^-1 Q^H B; 0).
//
// There is no workspace. Q is applied to B as it arises, which frees the entry below each diagonal
// one for that step's pivot; and until the end, X's first row holds the scales of B's columns.
#pragma once

#include <viewkit/detail/solve/reflector.hpp>
#include <viewkit/detail/solve/triangular.hpp>

namespace viewkit::detail::solve {

/// Multiplies by a power of two that may itself be out of range.
template <class Real>
class Scaling {
 public:
  /// The exponent that brings a largest entry to where sums of squares have most room.
  VIEWKIT_INLINE static int exponent_for(BitsOf<Real> largest) {
    return FloatFormat<Real>::max_exponent / 4 - exponent_of<Real>(largest);
  }

  VIEWKIT_INLINE explicit Scaling(int exponent) {
    constexpr int most = 2 * (FloatFormat<Real>::max_exponent - 2);
    exponent = greater(-most, lesser(exponent, most));
    first_ = power_of_two<Real>(exponent / 2);
    second_ = power_of_two<Real>(exponent - exponent / 2);
  }

  template <class T>
  VIEWKIT_INLINE T of(const T& x) const {
    return rescaled(rescaled(x, first_), second_);
  }
  template <class Column>
  VIEWKIT_INLINE void apply(const Column& x) const {
    for (int i = 0; i < x.rows; ++i) x(i, 0) = of(x(i, 0));
  }

 private:
  Real first_;
  Real second_;
};

template <class T, class Integer, class Real = RealOf<T>>
class LeastSquares {
 public:
  using Entries = Matrix<T, Integer>;

  VIEWKIT_INLINE LeastSquares(const Entries& a, const Entries& b, const Entries& x)
      : a_(a), b_(b), x_(x), m_(static_cast<int>(a.rows)), n_(static_cast<int>(a.columns)) {}

  /// Overwrites A and B. Returns the rank, or -1 if A is not finite.
  template <class Crew>
  VIEWKIT_INLINE int solve(const Crew& crew, double rcond) {
    if (n_ == 0) return 0;
    const Best largest = crew.template reduce<Best>(
        n_, [&](int j, Best& best) { best.offer(largest_in(column(a_, j)), j); });
    if (largest.weight >= Format::infinity) {
      spoil_if_failed(crew, x_, 1);
      return -1;
    }
    const int exponent = Scaling<Real>::exponent_for(largest.weight);
    const Real largest_entry = Scaling<Real>(exponent).of(bit_cast<Real>(largest.weight));
    triangulate(crew, scale(crew, exponent), largest_entry, rcond);
    if (rank_ < n_) clear_dependent_columns(crew);
    substitute<Triangle::upper>(crew, a_.block(0, 0, rank_, rank_),
                                b_.block(0, 0, rank_, b_.columns), Diagonal::stored);
    crew.for_each(static_cast<int>(x_.columns), [&](int j) { finish_column(j, exponent); });
    crew.sync();
    return rank_;
  }

 private:
  using Best = Heaviest<Real>;
  using Format = FloatFormat<Real>;

  VIEWKIT_INLINE static Entries column(const Entries& x, int j) { return x.block(0, j, x.rows, 1); }

  VIEWKIT_INLINE static BitsOf<Real> largest_in(const Entries& x) {
    BitsOf<Real> bits = 0;
    for (int i = 0; i < x.rows; ++i) bits = greater(bits, larger_part_bits(x(i, 0)));
    return bits;
  }

  /// The part of a row of R that lies in the dependent columns.
  VIEWKIT_INLINE Entries tail(int i) const { return a_.block(i, rank_, 1, n_ - rank_); }

  /// Returns A's longest column, and its squared norm.
  template <class Crew>
  VIEWKIT_INLINE Best scale(const Crew& crew, int exponent) const {
    crew.for_each(static_cast<int>(b_.columns), [&](int j) {
      const int own = Scaling<Real>::exponent_for(largest_in(column(b_, j)));
      Scaling<Real>(own).apply(column(b_, j));
      x_(0, j) = static_cast<Real>(own);
    });
    return crew.template reduce<Best>(n_, [&](int j, Best& best) {
      Scaling<Real>(exponent).apply(column(a_, j));
      best.offer(weight_of(squared_norm(column(a_, j).transposed())), j);
    });
  }

  /// Finds R and the rank, and turns B into Q^H B.
  template <class Crew>
  VIEWKIT_INLINE void triangulate(const Crew& crew, Best longest, Real largest_entry,
                                  double rcond) {
    const Real epsilon = power_of_two<Real>(1 - Format::digits);
    const Real rounding = epsilon * greater(greater(lesser(m_, +chain_rows), n_), 8);
    const Real ratio = rcond < 0 ? rounding : static_cast<Real>(rcond);
    const Real underflow = power_of_two<Real>(2 * Format::digits - Format::max_exponent);
    // Squared lengths. Between these two, a column is judged by its own length.
    const Real surely_counts = greater(bit_cast<Real>(longest.weight) * ratio * ratio, underflow);
    const Real negligible =
        rcond < 0 ? greater(squared_modulus(largest_entry * ratio), underflow) : surely_counts;

    for (; rank_ < lesser(m_, n_) && bit_cast<Real>(longest.weight) > negligible; ++rank_) {
      if (bit_cast<Real>(longest.weight) <= surely_counts) {
        longest = clear_rounding_errors(crew, ratio);
        if (bit_cast<Real>(longest.weight) <= negligible) break;
      }
      const int k = rank_;
      last_pivot_ = k + longest.place;
      if (last_pivot_ != k) {
        crew.for_each(m_, [&](int i) { swap_values(a_(i, k), a_(i, last_pivot_)); });
        crew.sync();
      }
      const Reflector<T> reflector(a_(k, k), bit_cast<Real>(longest.weight));
      longest = reflect_rest(crew, reflector, k);
      crew.once([&] {
        a_(k, k) = reflector.image;
        if (k + 1 < m_) a_(k + 1, k) = bit_cast<Real>(static_cast<BitsOf<Real>>(last_pivot_));
      });
    }
    crew.sync();
  }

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
        best.offer(weight_of(left), place);
      } else {
        for (int i = rank_; i < m_; ++i) a_(i, j) = T(0);
      }
    });
  }

  /// Reflects B, and A's columns after k. Returns the longest of those below row k. The norms are
  /// added up anew, which costs less than to guard an update of them against cancellation.
  template <class Crew>
  VIEWKIT_INLINE Best reflect_rest(const Crew& crew, const Reflector<T>& reflector, int k) const {
    const Entries v = a_.block(k, k, m_ - k, 1), rest = a_.block(k, k + 1, m_ - k, n_ - k - 1);
    const Entries b = b_.block(k, 0, m_ - k, b_.columns);
    if constexpr (Crew::is_solo) {
      reflector.template reflect_all<Crew::tile_width>(v, b);
      return reflector.template reflect_all<Crew::tile_width>(v, rest);
    } else {
      const auto count = static_cast<int>(rest.columns);
      return crew.template reduce<Best>(
          count + static_cast<int>(b.columns), [&](int j, Best& best) {
            Real square[1];
            reflector.reflect(v, j < count ? column(rest, j) : column(b, j - count), 0, square);
            if (j < count) best.offer(weight_of(square[0]), j);
          });
    }
  }

  /// Finds T, and leaves in each row's tail that of its reflection.
  template <class Crew>
  VIEWKIT_INLINE void clear_dependent_columns(const Crew& crew) const {
    for (int k = rank_ - 1; k >= 0; --k) {
      const Reflector<T> reflector(a_(k, k), squared_modulus(a_(k, k)) + squared_norm(tail(k)));
      const Reciprocal<T> reciprocal = reciprocal_of(reflector.head);
      crew.sync();
      crew.once([&] { a_(k, k) = reflector.image; });
      crew.for_each(n_ - rank_, [&](int j) { tail(k)(0, j) = reciprocal.times(tail(k)(0, j)); });
      crew.sync();
      crew.for_each(k, [&](int i) { reflect_row(a_(i, k), tail(i), tail(k), false); });
      crew.sync();
    }
  }

  /// Applies Z^H, P and the scales.
  VIEWKIT_INLINE void finish_column(int j, int exponent) const {
    const Entries x = column(x_, j);
    const Scaling<Real> scaling(exponent - static_cast<int>(real_part(x(0, 0))));
    for (int i = 0; i < n_; ++i) x(i, 0) = i < rank_ ? b_(i, j) : T(0);
    for (int k = 0; rank_ < n_ && k < rank_; ++k)
      reflect_row(x(k, 0), x.block(rank_, 0, n_ - rank_, 1).transposed(), tail(k), true);
    for (int k = rank_ - 1; k >= 0; --k) {
      const int pivot = k + 1 == rank_
                            ? last_pivot_
                            : static_cast<int>(bit_cast<BitsOf<Real>>(real_part(a_(k + 1, k))));
      swap_values(x(k, 0), x(pivot, 0));
    }
    scaling.apply(x);
  }

  Entries a_;
  Entries b_;
  Entries x_;
  int m_;
  int n_;
  int rank_ = 0;
  int last_pivot_ = 0;  // The last row has no entry below it.
};

template <class Crew, class T, class Integer>
VIEWKIT_INLINE int least_squares(const Crew& crew, const Matrix<T, Integer>& a,
                                 const Matrix<T, Integer>& b, const Matrix<T, Integer>& x,
                                 double rcond) {
  return LeastSquares<T, Integer>(a, b, x).solve(crew, rcond);
}

}  // namespace viewkit::detail::solve
