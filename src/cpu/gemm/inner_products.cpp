#include <viewkit/detail/reduce/cpu_inner_products.hpp>

#include <algorithm>

#include "cpu/gemm/blocks.hpp"

namespace viewkit::detail::cpu {
namespace {

constexpr Index block_terms = 192;
/// The errors of Kahan's summation are added plainly, so a split must not have too many.
constexpr Index most_split_terms = 1 << 18;
/// Threads share out the terms only as far as their sums fit this.
constexpr Index shared_bytes = 16 << 20;

/// Whether the rows follow each other with small gaps at most.
template <class T>
bool is_one_run(const Matrix<const T>& x) {
  return x.column_stride == 1 && x.row_stride <= 2 * x.columns;
}

}  // namespace

template <class T>
InnerProducts<T>::InnerProducts(const Matrix<const T>& x, const Matrix<const T>& y, Index threads)
    : x_(x), y_(y), pitch_(packed_row_stride<Real>(reals_in<T> * y.columns)) {
  const Index fitting = shared_bytes / (place_of(0, 0, 1) * Index{sizeof(Real)});
  const Index sharers = greater<Index>(lesser(lesser(threads, fitting), x.rows / block_terms), 1);
  splits_ = round_up(divide_up(x.rows, most_split_terms), sharers);
  bands_ = lesser(divide_up(threads, splits_), divide_up(x.columns, max_tile_rows));
}

template <class T>
void InnerProducts<T>::run(Index task, Real* workspace) const {
  constexpr Index reals = reals_in<T>;
  const GemmKernels<Real>& kernels = architecture().gemm<Real>();
  const Extents shape = tile_for<T>(kernels, y_.columns);
  const Index split = task / bands_, band = task % bands_;
  const Index top = x_.columns * band / bands_, bottom = x_.columns * (band + 1) / bands_;
  const Index end = x_.rows * (split + 1) / splits_;
  std::fill(workspace + place_of(reals * top, 0, split),
            workspace + place_of(reals * bottom, 0, split), 0);

  alignas(cache_line) Real
      buffer[block_terms * packed_row_stride<Real>(max_tile_vectors * cache_line / sizeof(Real))];
  TileProduct<Real> tile{};
  tile.a_row_stride = reals * x_.column_stride;
  tile.a_column_stride = reals * x_.row_stride;
  tile.c_row_stride = reals * place_of(1, 0, 0);
  tile.error_offset = pitch_;
  const bool looks_ahead = is_one_run(x_) && is_one_run(y_) &&
                           streams<T>({x_.rows / splits_, {x_.row_stride, y_.row_stride, 0}});
  const Index tiles = reals * divide_up(bottom - top, shape.m) * divide_up(y_.columns, shape.n);
  for (Index p = x_.rows * split / splits_; p < end; p += block_terms) {
    tile.depth = lesser(block_terms, end - p);
    if (looks_ahead) {
      tile.ahead = looking_past(x_.block(p, 0, tile.depth, x_.columns),
                                y_.block(p, 0, tile.depth, y_.columns), tiles);
    }
    for (Index j = 0; j < y_.columns; j += shape.n) {
      Matrix<const T> b = y_.block(p, j, tile.depth, lesser(shape.n, y_.columns - j));
      if (!has_contiguous_rows(b) || bottom - top > 4 * shape.m) b = pack_a(kernels, b, buffer);
      tile.b = parts_of(*b.data);
      tile.b_row_stride = reals * b.row_stride;
      tile.columns = reals * b.columns;
      for (Index i = top, rows = 0; i < bottom; i += rows) {
        rows = next_tile_rows(bottom - i, shape.m);
        for (Index part = 0; part < reals; ++part) {
          tile.a = parts_of(x_(p, i)) + part;
          tile.c = workspace + place_of(reals * i + part, reals * j, split);
          kernels.compensated[kernels.vectors_in(tile.columns) - 1][rows - 1](tile);
          tile.ahead.skip(tile.depth);
        }
      }
    }
  }
}

template class InnerProducts<float>;
template class InnerProducts<double>;
template class InnerProducts<Unaligned<Complex<float>>>;
template class InnerProducts<Unaligned<Complex<double>>>;

}  // namespace viewkit::detail::cpu
