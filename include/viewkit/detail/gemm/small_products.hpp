// Batches of small products. They are bound by memory, so threads read straight from it, in an
// order that suits the layout, and leave the reuse of operands to the cache.
#pragma once

#include <cstdint>

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/gemm/batch.hpp>
#include <viewkit/detail/gemm/register_tile.hpp>
#include <viewkit/detail/gemm/tuning.hpp>

namespace viewkit::detail {

/// Runs a CUDA kernel made for this shape and layout, if there is one. Compiled into the library
/// for float and double.
template <class Exec, class T>
bool try_batched_gemm_cuda(const Exec& exec, const GemmBatch<T>& batch, const char* label);

/// One work item is one register tile of one problem. `group` neighbouring items take the same
/// tile of neighbouring problems.
template <class Batch, int height, int width, int depth, int group, Blocks blocks>
struct BatchedKernel {
  using Problem = typename Batch::Problem;
  using T = typename Problem::Operand;
  using Tile = RegisterTile<typename Problem::Accumulator, height, width>;

  Batch batch;
  std::uint32_t tiles;

  KOKKOS_INLINE_FUNCTION void operator()(std::uint32_t item) const {
    const Index number = item / group / tiles * group + item % group;
    if (number >= batch.count) return;
    const Problem problem = batch[number];
    const std::uint32_t tile = item / group % tiles;
    if (blocks == Blocks::packed && problem.k() >= SmallProductTuning::prefetch_terms) {
      prefetch(problem.a, tile);
      prefetch(problem.b, tile);
    }
    Tile::template compute<depth, blocks>(problem, tile);
  }

  /// A problem's threads ask for all of an operand at once, or each step of k would wait in turn.
  KOKKOS_INLINE_FUNCTION void prefetch(const Matrix<const T>& x, std::uint32_t tile) const {
    constexpr std::uint32_t line = divide_up(128, sizeof(T));
    const auto columns = static_cast<std::uint32_t>(x.columns);
    for (std::uint32_t e = tile * line; e < x.rows * columns; e += tiles * line) {
      prefetch_to_l2(&x(e / columns, e % columns));
    }
  }

  static bool divides(const Problem& problem) {
    return problem.m() % height == 0 && problem.n() % width == 0 && problem.k() % depth == 0;
  }

  template <class Exec>
  static void launch(const Exec& exec, const Batch& whole, const char* label) {
    const Index tiles = Tile::count(whole.first);
    // Items are numbered in 32 bits, which a GPU divides several times faster.
    const Index per_launch = (Index{1} << 30) / (tiles * group) * group;
    for (Index first = 0; first < whole.count; first += per_launch) {
      BatchedKernel kernel{whole, static_cast<std::uint32_t>(tiles)};
      kernel.batch.first = whole[first];
      kernel.batch.count = lesser(per_launch, whole.count - first);
      launch_range<Kokkos::LaunchBounds<128, 4>, std::uint32_t>(
          exec, label, round_up(kernel.batch.count, group) * tiles, kernel);
    }
  }
};

/// Chooses the kernel on a GPU. The tile sizes were measured on an NVIDIA H200.
template <class Exec, class Batch>
void launch_on_gpu(const Exec& exec, const Batch& batch, const char* label) {
  using T = typename Batch::Problem::Operand;
  constexpr int packet = packet_size<T>;
  constexpr int warp_size = Backend<Exec>::warp_size;
  const auto& first = batch.first;

  if constexpr (std::is_same_v<Batch, GemmBatch<T>> && is_blas_type<T> && !is_complex<T> &&
                has_cuda_kernels<Exec>) {
    if (try_batched_gemm_cuda(exec, batch, label)) return;
  }

  if (batch.c_stride < first.c.column_stride) {  // Interleaved, as in LayoutLeft.
    using Whole = BatchedKernel<Batch, 4, 4, lesser(packet * 2, 4), warp_size, Blocks::whole>;
    if (Whole::divides(first)) return Whole::launch(exec, batch, label);
    return BatchedKernel<Batch, 4, 2, 1, warp_size, Blocks::any>::launch(exec, batch, label);
  }

  if (batch.has_packed_rows()) {
    if constexpr (std::is_same_v<T, float>) {  // The parts of one thin product share an operand.
      using SharedA = BatchedKernel<Batch, 16, 4, 4, 1, Blocks::packed>;
      using SharedB = BatchedKernel<Batch, 4, 4, 4, 1, Blocks::packed>;
      if (batch.a_stride == 0 && SharedA::divides(first))
        return SharedA::launch(exec, batch, label);
      if (batch.b_stride == 0 && SharedB::divides(first))
        return SharedB::launch(exec, batch, label);
    }
    using Large = BatchedKernel<Batch, 8, packet, 4, 1, Blocks::packed>;
    using Small = BatchedKernel<Batch, 2, packet, 4, 1, Blocks::packed>;
    if (first.m() >= SmallProductTuning::tall_rows && Large::divides(first))
      return Large::launch(exec, batch, label);
    if (Small::divides(first)) return Small::launch(exec, batch, label);
  }
  BatchedKernel<Batch, 4, 2, 1, 1, Blocks::any>::launch(exec, batch, label);
}

/// For a batch that is not empty, and whose C is row-major or close to it.
template <class Exec, class T, class Result = T>
void run_small_products(const Exec& exec, const GemmBatch<T, AccumulatorOf<T>, Result>& whole,
                        const char* label) {
  auto batch = whole;
  for (Index p = 0; p == 0 || p < whole.first.k(); p += longest_chain) {
    batch.first = whole.first.terms(p, longest_chain);
    if constexpr (runs_on_host<Exec>) {
      BatchedKernel<decltype(batch), 4, 4, 1, 1, Blocks::any>::launch(exec, batch, label);
    } else {
      launch_on_gpu(exec, batch, label);
    }
  }
}

VIEWKIT_FOR_SCALARS(extern template, run_small_products)

}  // namespace viewkit::detail
