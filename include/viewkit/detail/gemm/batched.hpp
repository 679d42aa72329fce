// Batches of small products. They are bound by memory, so threads read straight from it, in an
// order that suits the layout, and leave the reuse of operands to the cache.
#pragma once

#include <cstdint>

#include <viewkit/detail/backend/intrinsics.hpp>
#include <viewkit/detail/gemm/batch.hpp>
#include <viewkit/detail/gemm/dispatch.hpp>

namespace viewkit::detail {

/// Runs a CUDA kernel made for this shape and layout, if there is one. Compiled into the library
/// for float and double.
template <class Exec, class T>
bool try_batched_gemm_cuda(const Exec& exec, const GemmBatch<T>& batch, const char* label);

/// One work item is one register tile of one problem. `group` neighbouring items take the same
/// tile of neighbouring problems.
template <class T, int height, int width, int depth, int group, Blocks blocks>
struct BatchedKernel {
  using Tile = RegisterTile<T, height, width>;

  GemmBatch<T> batch;
  std::uint32_t tiles;

  KOKKOS_INLINE_FUNCTION void operator()(std::uint32_t item) const {
    const Index number = item / group / tiles * group + item % group;
    if (number >= batch.count) return;
    const GemmProblem<T> problem = batch[number];
    const std::uint32_t tile = item / group % tiles;
    if (blocks == Blocks::packed && problem.k() > 16) {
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

  static bool divides(const GemmProblem<T>& problem) {
    return problem.m() % height == 0 && problem.n() % width == 0 && problem.k() % depth == 0;
  }

  template <class Exec>
  static void launch(const Exec& exec, const GemmBatch<T>& whole, const char* label) {
    using Policy =
        Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::uint32_t>, Kokkos::LaunchBounds<128, 4>>;
    const Index tiles = Tile::count(whole.first);
    // Items are numbered in 32 bits, which a GPU divides several times faster.
    const Index per_launch = (Index{1} << 30) / (tiles * group) * group;
    for (Index first = 0; first < whole.count; first += per_launch) {
      BatchedKernel kernel{whole, static_cast<std::uint32_t>(tiles)};
      kernel.batch.first = whole[first];
      kernel.batch.count = lesser(per_launch, whole.count - first);
      Kokkos::parallel_for(label, Policy(exec, 0, round_up(kernel.batch.count, group) * tiles),
                           kernel);
    }
  }
};

/// Chooses the kernel on a GPU. The tile sizes were measured on an NVIDIA H200.
template <class Exec, class T>
void launch_on_device(const Exec& exec, const GemmBatch<T>& batch, const char* label) {
  constexpr int packet = greater(1, 16 / int{sizeof(T)});
  const GemmProblem<T>& first = batch.first;

  if constexpr (std::is_floating_point_v<T> && has_path<Exec, T>(GemmPath::tuned)) {
    if (try_batched_gemm_cuda(exec, batch, label)) return;
  }

  if (batch.c_stride < first.c.column_stride) {  // Interleaved, as in LayoutLeft.
    using Whole = BatchedKernel<T, 4, 4, lesser(packet * 2, 4), 32, Blocks::whole>;
    if (Whole::divides(first)) return Whole::launch(exec, batch, label);
    return BatchedKernel<T, 4, 2, 1, 32, Blocks::any>::launch(exec, batch, label);
  }

  if (batch.has_packed_rows()) {
    if constexpr (std::is_same_v<T, float>) {  // The parts of one thin product share an operand.
      using SharedA = BatchedKernel<T, 16, 4, 4, 1, Blocks::packed>;
      using SharedB = BatchedKernel<T, 4, 4, 4, 1, Blocks::packed>;
      if (batch.a_stride == 0 && SharedA::divides(first))
        return SharedA::launch(exec, batch, label);
      if (batch.b_stride == 0 && SharedB::divides(first))
        return SharedB::launch(exec, batch, label);
    }
    using Large = BatchedKernel<T, 8, packet, 4, 1, Blocks::packed>;
    using Small = BatchedKernel<T, 2, packet, 4, 1, Blocks::packed>;
    if (first.m() > 8 && Large::divides(first)) return Large::launch(exec, batch, label);
    if (Small::divides(first)) return Small::launch(exec, batch, label);
  }
  BatchedKernel<T, 4, 2, 1, 1, Blocks::any>::launch(exec, batch, label);
}

template <class Exec, class T>
void run_batched_gemm(const Exec& exec, const GemmBatch<T>& given, const char* label) {
  const GemmBatch<T> batch = given.with_row_major_c();
  const GemmProblem<T>& first = batch.first;
  if (batch.count == 0 || first.m() == 0 || first.n() == 0) return;
  if (first.k() == 0 && first.beta == T(1)) return;

  const Index worth_a_call = runs_on_host<Exec> ? 48 * 48 * 48 : 384 * 384 * 384;
  if (first.m() * first.n() * greater<Index>(first.k(), 16) >= worth_a_call) {
    for (Index number = 0; number < batch.count; ++number)
      run_gemm(exec, batch[number], GemmPath::automatic);
  } else if constexpr (runs_on_host<Exec>) {
    BatchedKernel<T, 4, 4, 1, 1, Blocks::any>::launch(exec, batch, label);
  } else {
    launch_on_device(exec, batch, label);
  }
}

#define VIEWKIT_INSTANTIATE_BATCHED_GEMM(Exec, T, PREFIX) \
  PREFIX void run_batched_gemm(const Exec&, const GemmBatch<T>&, const char*);
VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_BATCHED_GEMM, extern template)

}  // namespace viewkit::detail
