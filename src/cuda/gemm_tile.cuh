// One block's work in the tuned GEMM: a pipeline of panels feeds an engine in each warp.
#pragma once

#include <viewkit/detail/gemm_problem.hpp>

#include "cuda/complex.hpp"
#include "cuda/panel.cuh"

namespace viewkit::detail::cuda {

/// Finishes up to a packet of entries of C, from (i, j) rightwards; j is a multiple of its size.
template <class T>
__device__ __forceinline__ void store_packet(const GemmProblem<T>& problem, Index i, Index j,
                                             const Packet<T>& sums) {
  constexpr int size = packet_size<T>;
  const Matrix<T>& c = problem.c;
  if (i >= c.rows) return;
  T* const first = &c(i, j);
  if (c.column_stride == 1 && j + size <= c.columns && is_aligned(first, 16)) {
    Packet<T> entries = {};
    if (!(problem.beta == T(0))) entries = Packet<T>::of(*first);
#pragma unroll
    for (int e = 0; e < size; ++e) problem.finish(entries.at[e], sums.at[e]);
    Packet<T>::of(*first) = entries;
  } else {
#pragma unroll
    for (int e = 0; e < size; ++e) {
      if (j + e < c.columns) problem.finish(first[e * c.column_stride], sums.at[e]);
    }
  }
}

template <class T>
__device__ __forceinline__ void operator+=(Packet<T>& sums, const Packet<T>& more) {
#pragma unroll
  for (int e = 0; e < packet_size<T>; ++e) sums.at[e] = sums.at[e] + more.at[e];
}

/// Where arithmetic needs nearly every issue slot, it pays to compile the main loop once for each
/// pair of loading orders, without branches.
enum class Loop { single, per_order };

/// The warps form a grid over the tile's rows, its columns and the terms of a panel; the last of
/// these keeps a small tile's block large. A panel has `depth` terms, and `stages` are in flight.
template <class Engine, int warps_down, int warps_across, int warps_deep, int panel_depth,
          int stages, int resident_blocks, Loop loop = Loop::single>
struct Tile {
  using T = typename Engine::Element;
  static constexpr int rows = warps_down * Engine::rows;
  static constexpr int columns = warps_across * Engine::columns;
  static constexpr int depth = panel_depth;
  static constexpr int threads = 32 * warps_down * warps_across * warps_deep;
  static constexpr int resident =
      resident_blocks;  ///< For each multiprocessor; caps the registers.

  struct Stage {
    Panel<T, rows, depth> a;
    Panel<T, columns, depth> b;
  };
  union Shared {
    Stage ring[stages];
    Panel<T, columns, rows> sums[warps_deep];
  };

  /// Computes the tile at the corner of `problem`, and hands it to store(row, column, packet) in
  /// an order that coalesces along the rows of C.
  template <class Store>
  __device__ __forceinline__ static void compute(const GemmProblem<T>& problem,
                                                 const Store& store) {
    extern __shared__ int4 shared_memory[];
    Shared& shared = reinterpret_cast<Shared&>(shared_memory);
    const int warp = threadIdx.x / 32;
    const int row = warp / warps_across % warps_down * Engine::rows;
    const int column = warp % warps_across * Engine::columns;
    const int layer = warps_deep == 1 ? 0 : warp / (warps_across * warps_down);

    Engine engine;
    accumulate(engine, problem, shared, row, column, layer * (depth / warps_deep));

    await_copies<0>();
    engine.for_each_result([&](int r, int c, T sum) {
      shared.sums[layer].at[row + r][column + c] = conjugate_if(problem.conjugate_b, sum);
    });
    __syncthreads();
    constexpr int packets_across = columns / packet_size<T>;
#pragma unroll 4
    for (unsigned packet = threadIdx.x; packet < rows * packets_across; packet += threads) {
      const int r = packet / packets_across;
      const int c = packet % packets_across * packet_size<T>;
      Packet<T> sums = Packet<T>::of(shared.sums[0].at[r][c]);
#pragma unroll
      for (int other = 1; other < warps_deep; ++other)
        sums += Packet<T>::of(shared.sums[other].at[r][c]);
      store(r, c, sums);
    }
  }

 private:
  static constexpr int steps = depth / warps_deep / Engine::terms;
  static constexpr int a_pitch = decltype(Stage::a)::pitch;
  static constexpr int b_pitch = decltype(Stage::b)::pitch;
  static constexpr int last_stage = (stages - 1) * sizeof(Stage);
  static_assert(steps % 2 == 0, "two sets of fragments take turns");

  __device__ __forceinline__ static void accumulate(Engine& engine, const GemmProblem<T>& problem,
                                                    Shared& shared, int row, int column, int term) {
    // Places in shared memory go by their offset in bytes. The shuffles change nothing, but keep
    // the compiler from working out the lane's corner again in every round.
    const auto corner = [&](int pitch, int first_row) {
      return __shfl_xor_sync(
          ~0u, ((term + Engine::first_term()) * pitch + first_row) * int{sizeof(T)}, 0);
    };
    const int a_corner = corner(a_pitch, row + Engine::row(0));
    const int b_corner = corner(b_pitch, column + Engine::column(0)) + sizeof(Stage::a);
    const auto read = [&](int stage, int step) {
      const char* const start = reinterpret_cast<const char*>(shared.ring) + stage;
      return Engine::template read<a_pitch, b_pitch>(reinterpret_cast<const T*>(start + a_corner),
                                                     reinterpret_cast<const T*>(start + b_corner),
                                                     step);
    };

    PanelLoader<T, rows, depth, threads> a(problem.a);
    PanelLoader<T, columns, depth, threads> b(problem.b.transposed());
    int terms_to_load = static_cast<int>(problem.k());
    int current = 0;
    int vacant = 0;
    const auto fill_vacant = [&](const auto& load) {
      const std::uint32_t stage = shared_address(shared.ring) + vacant;
      load(stage, stage + sizeof(Stage::a));
      commit_copies();
      terms_to_load -= depth;
    };
    const auto load_any = [&](std::uint32_t a_panel, std::uint32_t b_panel) {
      a.load(a_panel, terms_to_load);
      b.load(b_panel, terms_to_load);
    };

#pragma unroll 1
    for (; vacant < last_stage; vacant += sizeof(Stage)) fill_vacant(load_any);
    await_copies<stages - 2>();
    typename Engine::Fragments fragments[2] = {read(current, 0)};

    // Fragments are read one step ahead, across panels too, so the barrier comes before the last
    // step's arithmetic and nothing waits on shared memory after it.
    const auto round = [&](const auto& load) {
#pragma unroll
      for (int step = 0; step < steps; ++step) {
        if (step == steps - 1) {
          await_copies<stages - 2>();
          vacant = current;
          current = current == last_stage ? 0 : current + sizeof(Stage);
        }
        fragments[(step + 1) % 2] = read(current, (step + 1) % steps);
        if (step == 0) fill_vacant(load);
        // a conj(b) is conj(conj(a) b), so only A is conjugated here.
        engine.multiply(fragments[step % 2], problem.conjugate_a != problem.conjugate_b);
      }
    };

    if constexpr (loop == Loop::per_order) {
      a.with_order([&](auto a_order) {
        b.with_order([&](auto b_order) {
#pragma unroll 1
          while (terms_to_load >= depth) {
            round([&](std::uint32_t a_panel, std::uint32_t b_panel) {
              a.template load<decltype(a_order)::value, true>(a_panel, depth);
              b.template load<decltype(b_order)::value, true>(b_panel, depth);
            });
          }
        });
      });
    }
#pragma unroll 1
    while (terms_to_load > -(stages - 1) * depth) round(load_any);
  }
};

}  // namespace viewkit::detail::cuda
