// The kernels that add each row of a matrix to its own reproducible sum. Each real sum has a lane.
#pragma once

#include "cpu/gemm/copy.hpp"
#include "cpu/reduce/lane_bins.hpp"

namespace viewkit::detail::cpu {
namespace {

/// The real sums that are worked on at once.
inline constexpr Index band_sums = 512;

/// A buffer that makes the columns of a block contiguous.
template <class Simd, int parts, class Real = typename Simd::Real>
class ColumnBlock {
 public:
  static constexpr Index size = 2048;

  static bool is_needless(const Matrix<const Real>& x) {
    return x.row_stride == parts || x.row_stride == 0;
  }

  VIEWKIT_INLINE Matrix<const Real> of(const Matrix<const Real>& x) {
    return is_needless(x) ? x : copy_of(x);
  }

 private:
  [[gnu::noinline]] Matrix<const Real> copy_of(const Matrix<const Real> x) {
    const Index pitch = round_up(parts * x.rows, Simd::lanes);
    if constexpr (parts == 1) {
      copy_matrix<Simd>(x.transposed(), reals_, pitch);
    } else {
      for (Index j = 0; j < x.columns; ++j) {
        for (Index i = 0; i < x.rows; ++i)
          std::memcpy(reals_ + j * pitch + 2 * i, &x(i, j), 2 * sizeof(Real));
      }
    }
    return {reals_, x.rows, x.columns, parts, pitch};
  }

  alignas(cache_line) Real reals_[size];
};

/// Sets `bins` to the sums of at most `band_sums` lanes. There is at least one column.
template <class Simd, class Bins, class Terms, class Real>
[[gnu::noinline]] void bin_band(Bins* bins, const Terms terms, const RowTerms<Real>& given) {
  constexpr int width = Terms::width, parts = Terms::parts;
  using Block = ColumnBlock<Simd, parts>;
  const Matrix<const Real> x = given.x, y = Terms::are_products ? given.y : given.x;
  const Index sums = parts * x.rows;

  // A block is a few long runs of memory: columns as they lie, or else rows that are copied.
  constexpr Index least = 16;
  const bool copies = !Block::is_needless(x) || !Block::is_needless(y);
  const Index most = copies ? greater(Block::size / x.columns / least * least, least) : band_sums;
  const Index height = lesser(most, round_up(sums, least));
  const Index depth = greater(Block::size / height, copies ? 1 : least);
  const bool is_square =
      x.data == y.data && x.row_stride == y.row_stride && x.column_stride == y.column_stride;

  Block x_block, y_block;
  for (Index top = 0; top < sums; top += height) {
    for (Index left = 0; left < x.columns; left += depth) {
      const Index lanes = lesser(height, sums - top), columns = lesser(depth, x.columns - left);
      const auto xs = x_block.of(x.block(top / parts, left, lanes / parts, columns));
      const auto ys =
          is_square ? xs : y_block.of(y.block(top / parts, left, lanes / parts, columns));
      // The same place in the next block is asked for meanwhile.
      const auto ahead = [&](const Matrix<const Real>& from) {
        return Index{sizeof(Real)} * (depth < x.columns ? depth * from.column_stride : height);
      };
      const Index x_ahead = ahead(xs), y_ahead = ahead(ys);
      const bool x_repeats = xs.row_stride == 0, y_repeats = ys.row_stride == 0;
      for (Index i = 0; i < lanes; i += width) {
        const auto count = static_cast<int>(lesser<Index>(width, lanes - i));
        const auto for_each = [&](const auto& visit) VIEWKIT_INLINED {
          const Real *u = xs.data + (x_repeats ? 0 : i), *v = ys.data + (y_repeats ? 0 : i);
#pragma GCC unroll 1
          for (Index j = 0; j < columns; ++j, u += xs.column_stride, v += ys.column_stride) {
            prefetch(u, x_ahead);
            if (Terms::are_products) prefetch(v, y_ahead);
            terms.make(x_repeats ? Terms::repeated(u) : Terms::read(u, count),
                       y_repeats ? Terms::repeated(v) : Terms::read(v, count), visit);
          }
        };
        Bins own = left == 0 ? Bins{} : bins[(top + i) / width];
        if (left == 0) own.expect(for_each);
        own.add(for_each);
        bins[(top + i) / width] = own;
      }
    }
  }
}

/// Calls finish(first row, terms, bins) for each band of rows. No lane has more than
/// LaneBins::most_terms terms.
template <class Simd, class Real, class Finish>
VIEWKIT_INLINE void for_each_band(const RowTerms<Real>& all, const Finish& finish) {
  LaneBins<double_lanes<Simd>> bins[band_sums / double_lanes<Simd>];
  const Index height = all.is_complex ? band_sums / 2 : band_sums;
  for (Index i = 0; i < all.x.rows; i += height) {
    const auto band = all.block(i, 0, lesser(height, all.x.rows - i), all.x.columns);
    with_binned_terms<Simd>(band, [&](auto terms) { bin_band<Simd>(bins, terms, band); });
    finish(i, band, bins);
  }
}

/// For a row that its lanes could not take.
template <class Real>
[[gnu::noinline]] void add_row_by_terms(BinnedSum& sum, const RowTerms<Real>& terms, Index i,
                                        int part) {
  for (Index j = 0; j < terms.x.columns; ++j) {
    const Real* const x = &terms.x(i, j);
    if (!terms.y.data) {
      add_term(sum, terms.drops_signs ? __builtin_fabs(*x) : x[part]);
      continue;
    }
    const Real* const y = &terms.y(i, j);
    add_term(sum, double{x[0]} * y[part]);
    const double sign = terms.conjugates == (part == 0) ? 1 : -1;
    if (terms.is_complex) add_term(sum, sign * x[1] * y[1 - part]);
  }
}

template <class Simd, class Real>
void add_binned_rows(BinnedSum* sums, const RowTerms<Real>& all) {
  constexpr int width = double_lanes<Simd>;
  constexpr Index most_columns = LaneBins<width>::most_terms / 2;
  const int shift = all.is_complex;  // From a row to its first sum.
  for (Index j = 0; j < all.x.columns; j += most_columns) {
    const auto terms = all.block(0, j, all.x.rows, lesser(most_columns, all.x.columns - j));
    for_each_band<Simd>(terms, [&](Index first, const auto& band, const auto* bins) {
      for (int lane = 0; lane < band.x.rows << shift; ++lane) {
        BinnedSum& sum = sums[(first << shift) + lane];
        if (!bins[lane / width].add_lane_to(sum, lane % width))
          add_row_by_terms(sum, band, lane >> shift, lane & shift);
      }
    });
  }
}

/// The roots that SquareSum::value gives, or `undecided`.
template <class Real, class Simd, class Doubles>
VIEWKIT_INLINE Doubles roots_of(Doubles squares) {
  const Doubles roots = Simd::square_root(squares);
  const auto nan = Doubles(Lanes<Word, Simd::lanes>{} + undecided);
  if constexpr (std::is_same_v<Real, double>) {
    const auto is_in_range = (squares >= 0x1p-780) & (squares <= 0x1p780);  // As in HostSquares.
    return is_in_range ? roots : nan;
  } else {
    // A second rounding is harmless unless the first has ended halfway between two floats.
    const auto lost = Lanes<Word, Simd::lanes>(roots) << 35;
    const auto is_harmless = (lost != Word{1} << 63) & (roots >= 0x1p-126);
    return is_harmless ? roots : nan;
  }
}

template <class Real>
bool is_row_zero(const RowTerms<Real>& terms, Index i) {
  bool is_zero = true;
  for (Index j = 0; j < terms.x.columns; ++j)
    is_zero &= terms.x(i, j) == 0 && (&terms.x(i, j))[terms.is_complex] == 0;
  return is_zero;
}

/// `Doubles` is the Simd type for doubles.
template <class Simd, class Doubles, class Real>
bool round_binned_rows(const Vector<Real>& given, const RowTerms<Real>& terms, bool takes_root) {
  constexpr int width = Doubles::lanes;
  static_assert(2 * most_rounded_terms <= LaneBins<width>::most_terms);
  const Vector<Real> results = given;  // A local copy, so that stores cannot alias it.
  const int shift = terms.is_complex;  // From a row to its first lane.
  const int parts = takes_root ? 1 : 1 << shift;
  bool are_found = true;
  for_each_band<Simd>(terms, [&](Index first, const auto& band, const auto* bins) {
    alignas(cache_line) Real values[band_sums];
    const Index rows = band.x.rows;
    for (Index lane = 0; lane < rows << shift; lane += width, ++bins) {
      const auto exact = takes_root ? roots_of<Real, Doubles>(bins->template values<double>())
                                    : bins->template values<Real>();
      const auto rounded = __builtin_convertvector(exact, Lanes<Real, width>);
      std::memcpy(values + lane, &rounded, sizeof rounded);
    }
    int missing = 0;
    const auto store = [&](Real& result, Real value) VIEWKIT_INLINED {
      result = value;
      missing += is_undecided(value);
    };
    Real* const out = &results[first];
    if (results.stride == 1 << shift && parts == results.stride) {
      for (Index lane = 0; lane < rows << shift; ++lane) store(out[lane], values[lane]);
    } else {
      for (int part = 0; part < parts; ++part) {
        for (Index i = 0; i < rows; ++i)
          store(out[i * results.stride + part], values[(i << shift) + part]);
      }
    }
    for (Index i = 0; takes_root && missing > 0 && i < rows; ++i) {
      if (!is_undecided(values[i << shift]) || !is_row_zero(band, i)) continue;
      out[i * results.stride] = 0;
      --missing;
    }
    are_found &= missing == 0;
  });
  return are_found;
}

}  // namespace
}  // namespace viewkit::detail::cpu
