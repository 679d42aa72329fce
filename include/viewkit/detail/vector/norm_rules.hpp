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
void store_moduli(const Vector<const T>& x, ModulusOf<T>* __restrict__ moduli) {
  if constexpr (is_complex<T>) {
    const cpu::ModuliKernel<RealOf<T>>& kernel = cpu::moduli_kernels();
    kernel.run({reinterpret_cast<const Unaligned<T>*>(x.data), x.size, x.stride}, moduli);
  } else {
    for (Index i = 0; i < x.size; ++i) moduli[i] = modulus(x[i]);
  }
}

/// Gives a rule the elements of a run, a few at a time.
template <class Rule, class Sum, class T>
void add_in_batches(const Rule& rule, Sum& sum, const Vector<const T>& x) {
  constexpr int count = 16;
  Sum local = sum;
  for (Index first = 0; first < x.size; first += count) {
    T batch[count] = {};
    if (x.stride == 1 && first + count <= x.size) {
      std::memcpy(batch, x.data + first, sizeof(batch));
    } else {
      for (Index k = 0; k < lesser<Index>(count, x.size - first); ++k) batch[k] = x[first + k];
    }
    rule.add(local, batch, batch);
  }
  sum = local;
}

/// Their sum, or the Largest.
template <class Sum, class T>
struct Moduli : reduce::SumRule<Sum, T> {
  using Modulus = ModulusOf<T>;
  static constexpr bool is_max = std::is_same_v<Sum, Largest<Modulus>>;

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

  void add_run(Sum& sum, const Vector<const T>& x, const Vector<const T>&) const {
    if constexpr (is_max && !is_complex<T>) {
      add_in_batches(*this, sum, x);
    } else {
      for (Index first = 0; first < x.size; first += reduce::buffer_reals) {
        alignas(64) Modulus moduli[reduce::buffer_reals];
        const Vector<const Modulus> run{moduli, lesser(reduce::buffer_reals, x.size - first), 1};
        store_moduli(x.slice(first, run.size), moduli);
        OfModuli().add_run(sum, run, run);
      }
    }
  }

  /// In place of reduce::add_rows: by way of a block of moduli, for which there are SIMD kernels.
  friend void add_rows(const Moduli& rule, Sum* sums, const Matrix<const T>& x,
                       const Matrix<const T>&) {
    if constexpr (is_max && !is_complex<T>) {
      reduce::add_rows(rule, sums, x, x);
    } else {
      using Block = reduce::WideBlock<Modulus>;
      Block block(x);
      Block::for_each(x, [&](Index i, Index j, Index rows, Index columns) {
        const auto moduli = block.by_lines(x.block(i, j, rows, columns), store_moduli<T>);
        add_rows(OfModuli(), sums + i, moduli, moduli);
      });
    }
  }

 private:
  using OfModuli = std::conditional_t<is_max, Moduli<Sum, Modulus>, reduce::Elements<Sum, Modulus>>;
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

  void add_run(Sum& sum, const Vector<const T>& x, const Vector<const T>&) const {
    add_squares(&sum, reduce::as_row(x));
  }

  /// In place of reduce::add_rows, except for a few terms in a large sum.
  friend void add_rows(const Squares& rule, Sum* sums, const Matrix<const T>& x,
                       const Matrix<const T>&) {
    const bool are_few = Sum::is_binned && x.columns < 8;
    are_few ? reduce::add_rows(rule, sums, x, x) : add_squares(sums, x);
  }
};

}  // namespace viewkit::detail::vector
