// Powers of two that bring a matrix to where sums of squares neither overflow nor underflow. Needs
// no Kokkos.
#pragma once

#include <viewkit/detail/solve/tiles.hpp>

namespace viewkit::detail::solve {

/// Multiplies by a power of two that may itself be out of range.
template <class Real>
class Scaling {
  using Count = CountOf<Real>;
  static constexpr int max_exponent = FloatFormat<ScalarOf<Real>>::max_exponent;

 public:
  /// The exponent that scales a largest entry to where sums of squares have the most headroom.
  VIEWKIT_INLINE static Count exponent_for(Magnitude<Real> largest) {
    return max_exponent / 4 - exponent_of<ScalarOf<Real>>(largest);
  }

  Scaling() = default;
  VIEWKIT_INLINE explicit Scaling(Count exponent) {
    const Count most = Count{} + 2 * (max_exponent - 2);
    exponent = greater(-most, lesser(exponent, most));
    first_ = two_to<Real>(exponent / 2);
    second_ = two_to<Real>(exponent - exponent / 2);
  }

  template <class T>
  VIEWKIT_INLINE T of(const T& x) const {
    return rescaled(rescaled(x, first_), second_);
  }

 private:
  Real first_;
  Real second_;
};

/// The magnitude_bits of the largest part in each of a tile's columns.
template <int width, class Lanes, class X, class Bits>
VIEWKIT_INLINE void find_largest(const Lanes& lanes, const X& x, int j, Bits (&largest)[width]) {
  unrolled(0, width, [&](int s) VIEWKIT_INLINED { largest[s] = Bits{}; });
  VIEWKIT_UNROLL_BY(4)
  for (int i = lanes.rank; i < x.rows; i += lanes.size) {
    unrolled(0, width, [&](int s) VIEWKIT_INLINED {
      largest[s] = greater(largest[s], larger_part_bits(x(i, j + s)));
    });
  }
  unrolled(0, width, [&](int s) VIEWKIT_INLINED {
    largest[s] = lanes.joined(largest[s], [](Bits one, Bits other) { return greater(one, other); });
  });
}

/// The magnitude_bits of the largest part in a matrix. Ends with a sync.
template <class Crew, class T, class Integer, class Real = RealOf<T>>
VIEWKIT_INLINE Magnitude<Real> largest_in(const Crew& crew, const Matrix<T, Integer>& x) {
  const auto search = [&](const auto& lanes, int j, auto width, auto& best) VIEWKIT_INLINED {
    Magnitude<Real> largest[decltype(width)::value];
    find_largest(lanes, x, j, largest);
    VIEWKIT_UNROLL
    for (const auto bits : largest) best.update(bits, 0);
  };
  return argmax_of_tiles<ArgMax<Real>>(crew, x.rows, x.columns, search).value;
}

/// Multiplies each of a tile's columns by scaling_of(s), and gives their squared norms.
template <int width, class Lanes, class T, class Integer, class ScalingOf, class Real>
VIEWKIT_INLINE void scale_tile(const Lanes& lanes, const Matrix<T, Integer>& x, int j,
                               const ScalingOf& scaling_of, Real (&squares)[width]) {
  Scaling<Real> scalings[width];
  unrolled(0, width, [&](int s) VIEWKIT_INLINED { scalings[s] = scaling_of(s), squares[s] = 0; });
  for_each_row<width>(
      lanes, 0, x.rows, [&](int i, int s) VIEWKIT_INLINED { return x(i, j + s); },
      [&](int i, int s, const T& entry)
          VIEWKIT_INLINED { squares[s] += squared_modulus(x(i, j + s) = scalings[s].of(entry)); },
      squares);
  unrolled(0, width, [&](int s) VIEWKIT_INLINED { squares[s] = sum_over(lanes, squares[s]); });
}

/// Multiplies column j by 2^exponent_of(j). Returns the longest, with its squared norm, and syncs.
template <class Crew, class T, class Integer, class Exponent, class Real = RealOf<T>>
VIEWKIT_INLINE ArgMax<Real> scale_columns(const Crew& crew, const Matrix<T, Integer>& x,
                                          const Exponent& exponent_of) {
  const auto scale = [&](const auto& lanes, int j, auto width, auto& best) VIEWKIT_INLINED {
    Real squares[decltype(width)::value];
    scale_tile(lanes, x, j, [&](int s) { return Scaling<Real>(exponent_of(j + s)); }, squares);
    VIEWKIT_UNROLL
    for (const Real square : squares) best.update(abs1_bits(square), j++);
  };
  return argmax_of_tiles<ArgMax<Real>>(crew, x.rows, x.columns, scale);
}

/// The scale factor for x, or for its lower triangle with a real diagonal. Does not sync.
template <class Crew, class T, class Integer>
VIEWKIT_INLINE ScaleFactor<RealOf<T>> scale_factor_of(const Crew& crew, const Matrix<T, Integer>& x,
                                                      bool is_hermitian = false) {
  using Count = CountOf<T>;
  const auto lanes = lanes_of</*is_exact=*/true>(crew);
  Count most{};
  for_each_row(lanes, 0, x.rows, [&](int i) VIEWKIT_INLINED {
    if (is_hermitian) most = greater(most, stored_exponent(real_part(x(i, i))));
    repeat(crew, 0, is_hermitian ? i : x.columns,
           [&](int j) VIEWKIT_INLINED { most = greater(most, stored_exponent(x(i, j))); });
  });
  return ScaleFactor<RealOf<T>>(lanes.joined(most,
                                             [](const Count& one, const Count& other)
                                                 VIEWKIT_INLINED { return greater(one, other); }));
}

}  // namespace viewkit::detail::solve
