// The kernel for products that memory bounds: small, thin or interleaved ones. A block copies a box
// of each operand to shared memory in the order of global memory, whatever that is, multiplies
// there, and copies C back the same way. staging.hpp lays out the boxes.
#pragma once

#include "cuda/dependent_launch.cuh"
#include "cuda/gemm/box_copy.cuh"
#include "cuda/gemm/fma_engine.cuh"

namespace viewkit::detail::cuda {

/// A thread's `height` x `width` entries of one problem in a box. With a `side` of 2, four
/// neighbouring threads form a square: sharing a packet with a neighbour halves the cost of
/// reading.
template <class Operand, class T, int height, int width, int side>
class StagedTile {
 public:
  __device__ __forceinline__ StagedTile(const Staging& plan, std::uint32_t shared,
                                        unsigned number) {
    int problem = number / (side * side);
    const int column = (plan.tiles_across.divide(problem) * side + number % side) * across;
    const int row = (plan.tiles_down.divide(problem) * side + number / side % side) * down;
    const auto start = [&](const OperandBox& box) {
      return shared + box.start + problem * box.problem_pitch;
    };
    a_ = start(plan.a) + row * sizeof(Operand);
    b_ = start(plan.b) + column * sizeof(Operand);
    c_ = start(plan.c) + row * plan.c.row_pitch + column * sizeof(T);
    keep(a_);
    keep(b_);
  }

  __device__ __forceinline__ void add_terms(const Staging& plan, int stage, int terms,
                                            bool conjugate_a) {
    std::uint32_t a = a_ + stage, b = b_ + stage;
#pragma unroll(height* width > 16 ? 2 : 4)
    for (int p = 0; p < terms; ++p, a += plan.a.row_pitch, b += plan.b.row_pitch) {
      Column as[height / down];
      Row bs[width / across];
#pragma unroll
      for (int y = 0; y < height; y += down)
        as[y / down] = load_shared<Column>(a + row(plan, y) * sizeof(Operand));
#pragma unroll
      for (int x = 0; x < width; x += across)
        bs[x / across] = load_shared<Row>(b + column(plan, x) * sizeof(Operand));
      add_outer_product(sums_, as, bs, conjugate_a);
    }
  }

  /// Updates the box of C in shared memory.
  template <class Problem>
  __device__ __forceinline__ void finish(const Staging& plan, const Problem& problem) const {
#pragma unroll
    for (int y = 0; y < height; ++y) {
#pragma unroll
      for (int x = 0; x < width; x += across) {
        const std::uint32_t target =
            c_ + row(plan, y) * plan.c.row_pitch + column(plan, x) * sizeof(T);
        Entries entries = {};
        if (problem.reads_c()) entries = load_shared<Entries>(target);
#pragma unroll
        for (int e = 0; e < across; ++e) {
          const T sum = conjugate_if(problem.conjugate_b, sums_[y][x + e]);
          entries.at[e] = ordered_result(problem.alpha, sum, problem.beta, entries.at[e]);
        }
        store_shared(target, entries);
      }
    }
  }

 private:
  static constexpr int down = lesser(height, packet_size<T>);
  static constexpr int across = lesser(width, packet_size<T>);
  using Column = Packet<Operand, down>;
  using Row = Packet<Operand, across>;
  using Entries = Packet<T, across>;

  // A thread's packets are strided, so that those of neighbouring threads are contiguous.
  __device__ __forceinline__ static int row(const Staging& plan, int y) {
    return y / down * plan.tiles_down.value * side * down + y % down;
  }
  __device__ __forceinline__ static int column(const Staging& plan, int x) {
    return x * plan.tiles_across.value * side;
  }

  std::uint32_t a_, b_, c_;  // The thread's first elements in shared memory.
  T sums_[height][width] = {};
};

__device__ inline const void* address_of(const void* data) { return data; }
__device__ inline const void* address_of(const AnyPointer& data) { return data.bytes; }

/// Where the operands' types are known only at run time, so is that of C, which counts in bytes.
template <class Operand, class T>
using StagedBatch =
    GemmBatch<Operand, T, std::conditional_t<std::is_same_v<Operand, AnyNumber>, char, T>>;

template <class Result>
StagedBatch<AnyNumber, float> with_c_in_bytes(const GemmBatch<AnyNumber, float, Result>& batch) {
  const auto& p = batch.first;
  StagedBatch<AnyNumber, float> bytes{{p.alpha, p.a, p.b, p.beta, p.c.template as<char>()},
                                      batch.axes};
  for (Axis& axis : bytes.axes.at) axis.step.out *= sizeof(Result);
  return bytes;
}

template <class Operand, class T, class Tile, int most_threads, int resident>
__global__ void __launch_bounds__(most_threads, resident)
    multiply_staged(const __grid_constant__ StagedBatch<Operand, T> batch,
                    const __grid_constant__ Staging plan) {
  using CopyOfC = BoxCopy<std::conditional_t<std::is_same_v<Operand, AnyNumber>, AnyNumber, T>>;
  extern __shared__ int4 shared_memory[];
  const std::uint32_t shared = shared_address(shared_memory);

  const Box& box = plan.grid.box;
  const Corner corner = plan.grid.corner(blockIdx.x);
  const auto problem = corner.line == 0 ? batch.first : batch[corner.line * batch.line().extent];
  const int k = static_cast<int>(problem.k());

  BoxCopy<Operand> a(plan.a, address_of(problem.a.data), corner, shared),
      b(plan.b, address_of(problem.b.data), corner, shared);
  const auto load_terms = [&](int first, int stage) {
    const int missing = greater(0, first + box.terms - k);
    a.load(plan.a, stage, missing);
    b.load(plan.b, stage, missing);
    commit_copies();
  };
  const auto load_c = [&] {
    CopyOfC(plan.c, problem.c.data, corner, shared).load(plan.c, 0, 0);
    commit_copies();
  };
  // a conj(b) is conj(conj(a) b), so only A is conjugated here.
  const bool conjugate = problem.conjugate_a != problem.conjugate_b;

  await_earlier_kernels();
  load_terms(0, 0);
  if (plan.c_overlays) {  // A thread holds one tile, for as many boxes as k takes.
    const bool has_tile = threadIdx.x < plan.tile_threads;
    Tile tile(plan, shared, threadIdx.x);
#pragma unroll 1
    for (int p = 0, stage = 0; p < k; p += box.terms, stage = plan.stage_bytes - stage) {
      await_copies<0>();
      if (p + box.terms < k) load_terms(p + box.terms, plan.stage_bytes - stage);
      if (has_tile) tile.add_terms(plan, stage, lesser(box.terms, k - p), conjugate);
    }
    __syncthreads();
    if (problem.reads_c()) {
      load_c();
      await_copies<0>();
    }
    if (has_tile) tile.finish(plan, problem);
  } else {
    if (problem.reads_c()) load_c();
    await_copies<0>();
#pragma unroll 1
    for (int number = threadIdx.x; number < plan.tile_threads; number += blockDim.x) {
      Tile tile(plan, shared, number);
      tile.add_terms(plan, 0, k, conjugate);
      tile.finish(plan, problem);
    }
  }
  __syncthreads();
  CopyOfC(plan.c, problem.c.data, corner, shared).store(plan.c);
}

template <class T, int height, int width, int side, int most_threads, int resident,
          class Operand = T>
Kernel staged() {
  constexpr bool converts = std::is_same_v<Operand, AnyNumber>;
  using Tile = StagedTile<std::conditional_t<converts, T, Operand>, T, height, width, side>;
  return {
      (converts ? "hgemm" : gemm_name<T>)+(" staged " + sides_text({height * side, width * side})) +
          (side > 1 ? " quad" : ""),
      Family::staged,
      fma_unit<T>,
      reinterpret_cast<const void*>(multiply_staged<Operand, T, Tile, most_threads, resident>),
      height * side,
      width * side,
      1,
      side * side,
      most_threads};
}

}  // namespace viewkit::detail::cuda
