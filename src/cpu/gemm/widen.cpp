// Copying and widening a matrix in any layout, and rounding to 16 bits.
#include <viewkit/detail/copy/cpu_conversions.hpp>

#include "cpu/arch/architecture.hpp"
#include "cpu/arch/portable/simd.hpp"
#include "cpu/gemm/copy.hpp"

namespace viewkit::detail::cpu {

template <class Word>
void copy_to_rows(const Matrix<const Word>& from, Word* to, Index to_row_stride) {
  if constexpr (sizeof(Word) == 2) {
    copy_matrix<Portable<Word>>(from, to, to_row_stride);
  } else {
    architecture().gemm<Word>().copy(from, to, to_row_stride);
  }
}

template <class Real>
void widen(const AnyMatrix& from, Real* to, Index to_row_stride) {
  const GemmKernels<Real>& kernels = architecture().gemm<Real>();
  if (from.data.holds<Real>()) return kernels.copy(typed<Real>(from), to, to_row_stride);
  if (from.row_stride != 1 || has_contiguous_rows(from) || from.rows < kernels.lanes)
    return kernels.widen(from, to, to_row_stride, /*pads=*/true);

  // Columns are widened as they lie, and then transposed within the level 1 cache.
  constexpr Index height = 128, width = 16;
  alignas(cache_line) Real columns[height * width];
  for (Index j = 0; j < from.columns; j += width) {
    for (Index i = 0; i < from.rows; i += height) {
      const AnyMatrix block =
          from.block(i, j, lesser(height, from.rows - i), lesser(width, from.columns - j));
      kernels.widen(block.transposed(), columns, height, /*pads=*/true);
      kernels.copy({columns, block.rows, block.columns, 1, height}, to + i * to_row_stride + j,
                   to_row_stride);
    }
  }
}

template <class Real>
void widen_without_padding(const AnyMatrix& from, Real* to, Index to_row_stride) {
  architecture().gemm<Real>().widen(from, to, to_row_stride, /*pads=*/false);
}

template <int digits>
void finish_halves(float alpha, const Matrix<const float>& sums, float beta, Half<digits>* c,
                   Index c_row_stride) {
  const GemmKernels<float>& kernels = architecture().float_gemm.in_order_if(beta != 0);
  kernels.finish_halves[digits == 8](alpha, sums, beta, c, c_row_stride);
}

template void finish_halves(float, const Matrix<const float>&, float, Float16*, Index);
template void finish_halves(float, const Matrix<const float>&, float, BFloat16*, Index);

template void copy_to_rows(const Matrix<const std::uint16_t>&, std::uint16_t*, Index);
template void copy_to_rows(const Matrix<const float>&, float*, Index);
template void copy_to_rows(const Matrix<const double>&, double*, Index);
template void widen(const AnyMatrix&, float*, Index);
template void widen(const AnyMatrix&, double*, Index);
template void widen_without_padding(const AnyMatrix&, float*, Index);
template void widen_without_padding(const AnyMatrix&, double*, Index);

}  // namespace viewkit::detail::cpu
