// Batches of small products. They are bound by memory, so threads read straight from it, in an
// order that suits the layout, and leave the reuse of operands to the cache.
#pragma once

#include <cstdint>

#include <viewkit/detail/gemm_dispatch.hpp>

namespace viewkit::detail {

/// `count` problems that differ only in where their matrices start.
template <class T>
struct GemmBatch {
  GemmProblem<T> first;
  Index count;
  Index a_stride;
  Index b_stride;
  Index c_stride;

  GemmBatch(T alpha, const Strided<const T>& as, const Strided<const T>& bs, T beta,
            const Strided<T>& cs)
      : first{alpha, first_of(as), first_of(bs), beta, first_of(cs)},
        count(cs.shape.extents[0]),
        a_stride(as.shape.strides[0]),
        b_stride(bs.shape.strides[0]),
        c_stride(cs.shape.strides[0]) {
    first = first.without_void_product();
    if (first.c.column_stride > first.c.row_stride) {
      first = first.transposed();
      std::swap(a_stride, b_stride);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION GemmProblem<T> operator[](Index number) const {
    GemmProblem<T> problem = first;
    problem.a.data += number * a_stride;
    problem.b.data += number * b_stride;
    problem.c.data += number * c_stride;
    return problem;
  }

 private:
  template <class U>
  static Matrix<U> first_of(const Strided<U>& x) {
    return {x.data, x.shape.extents[1], x.shape.extents[2], x.shape.strides[1], x.shape.strides[2]};
  }
};

/// One work item is one register tile of one problem. `group` neighbouring items take the same
/// tile of neighbouring problems.
template <class T, class Tile, int depth, int group>
struct BatchedKernel {
  GemmBatch<T> batch;
  Index first_problem;
  std::uint32_t tiles;

  KOKKOS_INLINE_FUNCTION void operator()(std::uint32_t item) const {
    const Index number = first_problem + item / group / tiles * group + item % group;
    if (number < batch.count) Tile::template compute<depth>(batch[number], item / group % tiles);
  }
};

template <int height, int width, int depth, int group, class Exec, class T>
void launch_batched(const Exec& exec, const GemmBatch<T>& batch) {
  using Tile = RegisterTile<T, height, width>;
  using Policy =
      Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::uint32_t>, Kokkos::LaunchBounds<256, 2>>;
  const Index tiles = Tile::count(batch.first);
  // Items are numbered in 32 bits, which a GPU divides several times faster.
  const Index per_launch = (Index{1} << 30) / (tiles * group) * group;
  for (Index first = 0; first < batch.count; first += per_launch) {
    const Index items = round_up(lesser(per_launch, batch.count - first), group) * tiles;
    Kokkos::parallel_for(
        "viewkit::batched_gemm", Policy(exec, 0, items),
        BatchedKernel<T, Tile, depth, group>{batch, first, static_cast<std::uint32_t>(tiles)});
  }
}

/// Tile sizes were measured on an NVIDIA H100.
template <class Exec, class T>
void run_batched_gemm(const Exec& exec, const GemmBatch<T>& batch) {
  const GemmProblem<T>& first = batch.first;
  if (first.m() == 0 || first.n() == 0) return;
  if (first.k() == 0 && first.beta == T(1)) return;

  const Index fills_the_machine = runs_on_host<Exec> ? 48 * 48 * 48 : 384 * 384 * 384;
  if (first.m() * first.n() * greater<Index>(first.k(), 16) >= fills_the_machine) {
    for (Index number = 0; number < batch.count; ++number)
      run_gemm(exec, batch[number], GemmPath::automatic);
  } else if constexpr (runs_on_host<Exec>) {
    launch_batched<4, 4, 1, 1>(exec, batch);
  } else {
    constexpr int packet = greater(1, 16 / int{sizeof(T)});
    const bool interleaved = batch.c_stride < first.c.column_stride;
    if (interleaved) {
      launch_batched<4, 4, packet, 32>(exec, batch);
    } else if (first.m() <= 8) {
      launch_batched<1, packet, 4, 1>(exec, batch);
    } else {
      launch_batched<4, 4, packet, 1>(exec, batch);
    }
  }
}

#define VIEWKIT_INSTANTIATE_BATCHED_GEMM(Exec, T, prefix) \
  prefix template void run_batched_gemm(const Exec&, const GemmBatch<T>&);
VIEWKIT_FOR_EACH_SPACE_AND_SCALAR(VIEWKIT_INSTANTIATE_BATCHED_GEMM, extern)

}  // namespace viewkit::detail
