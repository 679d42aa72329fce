// How elements enter each norm. reduce/axes_problem.hpp says what the members of a rule mean.
#pragma once

#include <viewkit/detail/reduce/host_blocks.hpp>
#include <viewkit/detail/vector/host_squares.hpp>

namespace viewkit::detail::vector {

/// The type of |T|. A complex number's is not rounded to float.
template <class T>
using ModulusOf = std::conditional_t<is_complex<T>, double, T>;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION ModulusOf<T> modulus(const T& value) {
  if constexpr (is_complex<T>) {
    const auto wide = reduce::strictly_widened<Complex<double>>(value);
#if VIEWKIT_ON_DEVICE
    return strict_modulus(wide.re, wide.im);
#else
    return cpu::modulus(wide.re, wide.im);
#endif
  } else {
    return bit_cast<T>(magnitude_bits(value));
  }
}

template <class T>
void store_moduli(const Vector<const T>& x, double* moduli) {
  const cpu::ModuliKernel<RealOf<T>>& kernel = cpu::moduli_kernels();
  kernel.run({reinterpret_cast<const Unaligned<T>*>(x.data), x.size, x.stride}, moduli);
}

/// Their sum, or the Largest.
template <class Sum, class T>
struct Moduli
    : std::conditional_t<is_complex<T>, reduce::SumRule<Sum, T>, reduce::SimdSumRule<Sum, T, 1>> {
  using Modulus = ModulusOf<T>;
  using OfReals = Moduli<Sum, Modulus>;
  static constexpr bool is_max = std::is_same_v<Sum, Largest<Modulus>>;
  static constexpr bool drops_signs = true;

  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void add(Sum& sum, const T (&xs)[count], const T (&)[count]) const {
    Modulus moduli[count];
    VIEWKIT_UNROLL
    for (int k = 0; k < count; ++k) moduli[k] = modulus(xs[k]);
    if constexpr (is_max) {
      sum.add(moduli);
    } else {
      reduce::Elements<Sum, Modulus>().add(sum, moduli, moduli);
    }
  }

  void add_all(Sum& sum, const Matrix<const T>& x, const Matrix<const T>&) const {
    if constexpr (is_complex<T>) {
      for_each_block(x, [&](const auto& moduli, Index) { OfReals().add_all(sum, moduli, moduli); });
    } else if constexpr (is_max) {
      const cpu::ModuliKernel<T>& kernel = cpu::moduli_kernels();
      reduce::with_contiguous_rows<T, 1>(
          x, x, [&](const auto& rows, const auto&) { sum.join({kernel.largest(rows)}); });
    } else {
      reduce::add_terms(*this, sum, x, x);
    }
  }

  /// In place of reduce::add_rows.
  friend void add_rows(const Moduli& rule, Sum* sums, const Matrix<const T>& x,
                       const Matrix<const T>&) {
    if constexpr (is_complex<T>) {
      const OfReals of_reals{};
      for_each_block(x, [&](const Matrix<const double>& moduli, Index i) {
        add_rows(of_reals, sums + i, moduli, moduli);
      });
    } else if constexpr (is_max) {
      if (x.rows < 4 || x.row_stride == 0 || (x.column_stride == 1 && x.columns >= 32))
        return reduce::add_rows(rule, sums, x, x);
      const cpu::ModuliKernel<T>& kernel = cpu::moduli_kernels();
      if (x.row_stride == 1) return kernel.largest_of_rows(&sums->bits, x);
      reduce::with_copied_blocks<T, 1>(x, x, /*is_row_major=*/false,
                                       [&](const auto& block, const auto&, Index i) {
                                         kernel.largest_of_rows(&sums[i].bits, block);
                                       });
    } else {
      reduce::add_rows(rule, sums, x, x);
    }
  }

 private:
  /// Calls visit(moduli, first row) for blocks of a complex x.
  template <class Visit>
  static void for_each_block(const Matrix<const T>& x, const Visit& visit) {
    reduce::WideBlock<double> block(reduce::suits_row_major(x));
    block.for_each(x, x, [&](const auto& part, const auto&, Index i) {
      visit(block.by_lines(part, store_moduli<T>), i);
    });
  }
};

template <class Part, class T>
struct Squares : reduce::SumRule<SquareSum<Part>, T> {
  using Sum = SquareSum<Part>;
  using Real = RealOf<T>;

  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void add(Sum& sum, const T (&xs)[count], const T (&)[count]) const {
    Real reals[count * reals_in<T>];
    VIEWKIT_UNROLL
    for (int k = 0; k < count * reals_in<T>; ++k) {
      reals[k] = parts_of(xs[k / reals_in<T>])[k % reals_in<T>];
    }
    sum.add(reals);
  }

  void add_all(Sum& sum, Matrix<const T> x, Matrix<const T> same) const {
    reduce::choose_rows(x, same);
    if (!is_complex<T> || x.column_stride == 1) return Host::add_all(sum, as_reals(x));
    reduce::with_copied_blocks<T, 1>(
        x, x, /*is_row_major=*/true,
        [&](const auto& rows, const auto&, Index) { Host::add_all(sum, as_reals(rows)); });
  }

  // In place of those in host_matrices.hpp.

  /// A complex number's parts are neighbouring terms, or neighbouring rows, or else two matrices.
  friend void add_rows(const Squares& rule, Sum* sums, const Matrix<const T>& x,
                       const Matrix<const T>&) {
    // A trial would cost more than a few terms in a large sum.
    if (Sum::is_binned && x.columns < 8) return reduce::add_rows(rule, sums, x, x);
    if (!is_complex<T> || x.column_stride == 1) return Host::add_rows(sums, as_reals(x));
    if (x.row_stride == 1 && x.rows > 1)
      return Host::add_rows(sums, as_reals(x.transposed()).transposed(), 2);
    Matrix<const Real> part = reduce::real_parts(x);
    for (int turn = 0; turn < 2; ++turn, ++part.data) Host::add_rows(sums, part);
  }

  friend bool stored_rows(const Squares&, const reduce::Outputs<reduce::Rounded<Real>>& to,
                          const Matrix<const T>& x, const Matrix<const T>&) {
    const auto store = [&](const auto& u) {
      return reduce::ran_rounding_kernel(reduce::Products<Part, T>(), to, u, u, true);
    };
    return Sum::is_binned && (x.column_stride == 1 ? store(as_reals(x)) : store(x));
  }

 private:
  using Host = HostSquares<Part, Real>;

  /// A complex x must have contiguous rows.
  static Matrix<const Real> as_reals(const Matrix<const T>& x) {
    return is_complex<T> ? reduce::parts_as_columns(x) : reduce::real_parts(x);
  }
};

}  // namespace viewkit::detail::vector
