// Inner products on the FP64 tensor cores, with the accuracy of Summation::fast.
//
// A block takes one tile of the result and one split of the rows, which it double-buffers in shared
// memory. Its warps share out the tile and, where that is small, the rows of each stage.
#include "cuda/reduce/inner_products.hpp"

#include "cuda/async_copy.cuh"
#include "cuda/dependent_launch.cuh"
#include "cuda/gemm/mma_engine.cuh"

namespace viewkit::detail::cuda {
namespace {

using Partial = reduce::CompensatedSum<double>;

constexpr int most_warps = 8;
constexpr int resident_blocks = 2;
/// Larger stages would leave too little L1 cache for the copies in flight.
constexpr int stage_bytes = 40 << 10;
/// Three mma instructions. With the last roundings, such chains make an error of 7.5 eps.
constexpr int chain_length = 12;

/// A lane's entries of one 16 x 8 block. Floats have exact products, and need only plain doubles.
template <class Real>
struct Sums {
  double chains[4] = {};
  double totals[4] = {};

  /// Kahan's summation: what the total cannot take of a chain begins the next chain.
  __device__ __forceinline__ void end_chains() {
#pragma unroll
    for (int e = 0; sizeof(Real) == 8 && e < 4; ++e) {
      const double total = totals[e] + chains[e];
      const bool is_finite = (~__double2hiint(total) & 0x7ff00000) != 0;
      chains[e] = is_finite ? chains[e] - (total - totals[e]) : 0;
      totals[e] = total;
    }
  }
  __device__ __forceinline__ Partial operator[](int e) const {
    return sizeof(Real) == 8 ? Partial{{}, totals[e], chains[e]} : Partial{{}, chains[e]};
  }
};

/// Some rows and columns of an operand in shared memory, where they keep the order that they have
/// in global memory: `lines` of `length` reals. The pitch avoids bank conflicts.
template <class Real>
struct Stage {
  RealColumns<Real> x;
  bool is_by_columns;
  int lines, length, pitch;

  VIEWKIT_INLINE Stage(const RealColumns<Real>& all, int first, int columns, int terms)
      : x(all), is_by_columns(all.row_stride < all.column_stride) {
    x.data += first / x.parts * x.column_stride;
    x.count = lesser(columns, x.count - first);
    lines = is_by_columns ? x.count / x.parts : terms;
    length = is_by_columns ? x.parts * terms : x.count;
    pitch = is_by_columns ? length + 4 * x.parts : (length + 3) / 8 * 8 + 4;
  }

  VIEWKIT_INLINE int size() const { return lines * pitch; }

  __device__ __forceinline__ int term_pitch() const { return is_by_columns ? x.parts : pitch; }
  /// Past the last column, that one stands in.
  __device__ __forceinline__ int place_of(int column) const {
    column = lesser(column, x.count - 1);
    return is_by_columns ? column / x.parts * pitch + column % x.parts : column;
  }

  /// Starts to copy the rows from `first` on, of which `left` exist. The others become zeros.
  __device__ __forceinline__ void copy(Real* stage, Index first, int left) const {
    const int lanes = lesser<int>(length, blockDim.x), step = blockDim.x / lanes;
    const int own = threadIdx.x / lanes;
    const Index along = is_by_columns ? x.row_stride : x.column_stride;
    const Index apart = is_by_columns ? x.column_stride : x.row_stride;
    for (int at = threadIdx.x % lanes; own < step && at < length; at += lanes) {
      const int number = at >> (x.parts - 1);
      const int existing = !is_by_columns ? left : number < left ? lines : 0;
      const Real* from =
          x.data + first * x.row_stride + number * along + (at & (x.parts - 1)) + own * apart;
      std::uint32_t to = shared_address(stage + own * pitch + at);
#pragma unroll 4
      for (int line = own; line < lines; line += step) {
        copy_async<sizeof(Real)>(to, from, line < existing);
        from += step * apart;
        to += step * pitch * sizeof(Real);
      }
    }
  }
};

template <class Real, int side>
__global__ void __launch_bounds__(32 * most_warps, resident_blocks)
    inner_products_kernel(const InnerProducts<Real> p, Partial* partials) {
  extern __shared__ double2 memory[];
  const int tiles_across = (p.y.count - 1) / p.tile_columns() + 1;
  const int top = blockIdx.x / tiles_across * p.tile_rows();
  const int left = blockIdx.x % tiles_across * p.tile_columns();
  const Stage<Real> x(p.x, top, p.tile_rows(), p.terms), y(p.y, left, p.tile_columns(), p.terms);
  const auto stage = [&](int turn) {
    return reinterpret_cast<Real*>(memory) + turn % 2 * (x.size() + y.size());
  };
  const auto start_copies = [&](int turn) {
    const Index first = (Index{turn} * p.splits + blockIdx.y) * p.terms;
    if (first >= p.rows) return false;
    const auto rows = static_cast<int>(lesser<Index>(p.rows - first, p.terms));
    x.copy(stage(turn), first, rows);
    y.copy(stage(turn) + x.size(), first, rows);
    commit_copies();
    return true;
  };
  await_earlier_kernels();
  bool has_stage = start_copies(0);

  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32 % (p.down * p.across);
  const int layer = threadIdx.x / 32 / (p.down * p.across);
  const int row = warp / p.across * 16 * side, column = warp % p.across * 8 * side;
  int x_places[2 * side], y_places[side];
#pragma unroll
  for (int s = 0; s < 2 * side; ++s) x_places[s] = x.place_of(row + 8 * s + lane / 4);
#pragma unroll
  for (int s = 0; s < side; ++s) y_places[s] = x.size() + y.place_of(column + 8 * s + lane / 4);

  Sums<Real> sums[side * side];
  for (int turn = 0; has_stage; ++turn) {
    await_copies<0>();
    has_stage = start_copies(turn + 1);
    if (row >= x.x.count || column >= y.x.count) continue;
    for (int first = layer * chain_length; first < p.terms; first += p.deep * chain_length) {
#pragma unroll
      for (int step = 0; step < chain_length; step += 4) {
        const Real* const xs = stage(turn) + (first + step + lane % 4) * x.term_pitch();
        const Real* const ys = stage(turn) + (first + step + lane % 4) * y.term_pitch();
#pragma unroll
        for (int b = 0; b < side * side; ++b) {
          const int* const pair = x_places + b / side * 2;
          mma(sums[b].chains, xs[pair[0]], xs[pair[1]], ys[y_places[b % side]]);
        }
      }
#pragma unroll
      for (Sums<Real>& block : sums) block.end_chains();
    }
  }

  // Each layer of warps adds the sums of those before it to its own, and the last one stores them.
  for (int turn = 0; turn < p.deep; ++turn) {
    __syncthreads();
    if (turn != layer) continue;
#pragma unroll
    for (int e = 0; e < 4 * side * side; ++e) {
      double2& earlier = memory[(warp * 4 * side * side + e) * 32 + lane];
      Partial sum = sums[e / 4][e % 4];
      if (layer > 0) sum.join({{}, earlier.x, earlier.y});
      const int i = top + row + e / 4 / side * 16 + e % 4 / 2 * 8 + lane / 4;
      const int j = left + column + e / 4 % side * 8 + lane % 4 * 2 + e % 2;
      if (layer < p.deep - 1) {
        earlier = {sum.total, sum.error};
      } else if (i < p.x.count && j < p.y.count) {
        partials[p.place_of(i, j, blockIdx.y)] = sum;
      }
    }
  }
}

template <class Real>
int bytes_of_stage(const InnerProducts<Real>& p, int terms) {
  return sizeof(Real) * (Stage<Real>(p.x, 0, p.tile_rows(), terms).size() +
                         Stage<Real>(p.y, 0, p.tile_columns(), terms).size());
}

}  // namespace

template <class Real>
InnerProducts<Real>::InnerProducts(const RealColumns<Real>& left, const RealColumns<Real>& right,
                                   Index row_count, int multiprocessors)
    : x(left), y(right), rows(row_count) {
  warp_blocks = divide_up(x.count, 16) * divide_up(y.count, 8) <= most_warps ? 1 : 2;
  const auto needed_down = static_cast<int>(divide_up(x.count, 16 * warp_blocks));
  const auto needed_across = static_cast<int>(divide_up(y.count, 8 * warp_blocks));
  across = lesser(needed_across, needed_down == 1 ? most_warps : most_warps / 2);
  down = lesser(needed_down, most_warps / across);

  const auto fits = [&](int some) { return bytes_of_stage(*this, some) <= stage_bytes; };
  for (deep = 1; 2 * deep * down * across <= most_warps && fits(2 * deep * chain_length);)
    deep *= 2;
  const int blocks = greater(multiprocessors * resident_blocks / static_cast<int>(tiles()), 1);
  const int unit = greater(deep, 2) * chain_length;
  for (terms = unit; fits(2 * terms) && Index{4} * terms * blocks <= rows;) terms *= 2;
  splits = static_cast<int>(lesser<Index>(blocks, divide_up(rows, 2 * terms)));
}

template <class Real>
void InnerProducts<Real>::launch(Partial* partials, cudaStream_t stream) const {
  const auto kernel =
      warp_blocks == 1 ? inner_products_kernel<Real, 1> : inner_products_kernel<Real, 2>;
  const int joined_bytes = deep > 1 ? tile_rows() * tile_columns() * sizeof(Partial) : 0;
  constexpr int most_bytes = 128 << 10;  // The least stage of the widest tile takes less than half.
  check_cuda("viewkit::inner_products",
             cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_bytes));
  launch_dependent(kernel, dim3(tiles(), splits), 32 * down * across * deep,
                   greater(2 * bytes_of_stage(*this, terms), joined_bytes), stream,
                   {this, &partials});
}

template struct InnerProducts<float>;
template struct InnerProducts<double>;

}  // namespace viewkit::detail::cuda
