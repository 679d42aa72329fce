// One block's work in the tuned GEMM: a pipeline of panels feeds an engine in each warp.
#pragma once

#include <viewkit/detail/gemm/problem.hpp>

#include "cuda/gemm/kernel.hpp"
#include "cuda/gemm/panel.cuh"
#include "cuda/gemm/totals.cuh"

namespace viewkit::detail::cuda {

/// Where arithmetic needs nearly every issue slot, it pays to compile the main loop once for each
/// pair of loading orders, without branches and with the copies spread among the arithmetic.
enum class MainLoop { single, per_order };

/// The warps form a grid over the tile's rows, its columns and the terms of a panel; warps along
/// the terms give a small tile enough threads. A panel has `depth` terms, and `stages` are in
/// flight.
template <class Engine, int warps_down, int warps_across, int warps_deep, int panel_depth,
          int stages, int resident_blocks, MainLoop loop = MainLoop::single>
struct BlockTile {
  using T = typename Engine::Element;
  using Operand = typename Engine::Operand;
  using Problem = GemmProblem<Operand, T, T>;
  static constexpr int rows = warps_down * Engine::rows;
  static constexpr int columns = warps_across * Engine::columns;
  static constexpr int depth = panel_depth;
  static constexpr int threads = 32 * warps_down * warps_across * warps_deep;
  static constexpr int resident = resident_blocks;  ///< The occupancy that caps the registers.

  struct Stage {
    Panel<Operand, rows, depth> a;
    Panel<Operand, columns, depth> b;
  };
  union Shared {
    Stage ring[stages];
    Panel<T, columns, rows> sums[warps_deep];
  };
  static constexpr int shared_bytes = sizeof(Shared);

  /// The same memory, while a reproducible product with several chains is under way.
  struct SharedWithTotals {
    Stage ring[stages];
    Totals<Engine, threads> totals;
  };
  static constexpr int bytes_with_totals = greater(sizeof(Shared), sizeof(SharedWithTotals));
  static constexpr Chains chains = warps_deep == 1 ? Engine::chains : Chains::nowhere;
  static constexpr Unit unit = Engine::unit;

  static std::string details() {
    return (unit == Unit::fp64_tensor ? " mma warps " : " fma warps ") +
           sides_text({warps_down, warps_across, warps_deep}) +
           (loop == MainLoop::per_order ? " per-order" : "");
  }

  /// Computes a problem whose C is no larger than the tile: as one chain for each entry and layer,
  /// or if it `adds_chains`, in the reproducible order, for at most one group of terms.
  template <bool adds_chains = false>
  __device__ __forceinline__ static void compute(const Problem& problem) {
    extern __shared__ int4 shared_memory[];
    Shared& shared = reinterpret_cast<Shared&>(shared_memory);
    const int warp = threadIdx.x / 32;
    const int row = warp / warps_across % warps_down * Engine::rows;
    const int column = warp % warps_across * Engine::columns;
    const int layer = warps_deep == 1 ? 0 : warp / (warps_across * warps_down);

    Engine engine;
    accumulate<adds_chains>(engine, problem, shared, row, column, layer * (depth / warps_deep));
    if (problem.reads_c() && problem.c.column_stride == 1) prefetch_c(problem);

    await_copies<0>();
    engine.for_each_result([&](int r, int c, T sum) {
      shared.sums[layer].at[row + r][column + c] = conjugate_if(problem.conjugate_b, sum);
    });
    __syncthreads();

    // From shared memory, the stores can run along the rows of C whatever the engine's layout.
    constexpr int packet = packet_size<T>;
    const Matrix<T>& c = problem.c;
    if (packet > 1 && c.column_stride == 1 && c.row_stride % packet == 0 &&
        c.columns % packet == 0 && is_aligned(c.data, 16)) {
      store<packet>(problem, shared);
    } else if (is_complex<T> && c.row_stride < c.column_stride) {
      store<1, is_complex<T>>(problem.transposed(), shared);
    } else {
      store<1>(problem, shared);
    }
  }

 private:
  static constexpr int steps = depth / warps_deep / Engine::terms;
  static constexpr int a_pitch = decltype(Stage::a)::pitch;
  static constexpr int b_pitch = decltype(Stage::b)::pitch;
  static constexpr int last_stage = (stages - 1) * sizeof(Stage);
  static_assert(steps % 2 == 0, "two sets of fragments take turns");

  /// The epilogue has only a few reads of C in flight, and so would wait for memory many times.
  __device__ __forceinline__ static void prefetch_c(const Problem& problem) {
    constexpr int each = 64 / sizeof(T), across = divide_up(columns, each);
#pragma unroll 1
    for (int e = threadIdx.x; e < problem.m() * across; e += threads)
      prefetch_to_l2(&problem.c(e / across, lesser<int>(e % across * each, problem.n() - 1)));
  }

  /// If `transposed`, the problem is the transpose of the tile's.
  template <int width, bool transposed = false>
  __device__ __forceinline__ static void store(const Problem& problem, const Shared& shared) {
    using Entries = Packet<T, width>;
    constexpr int across = transposed ? rows : columns / width, row_step = threads / across;
    constexpr int passes = divide_up(transposed ? columns : rows, row_step);
    constexpr int batch = passes % 4 == 0 ? 4 : passes % 2 == 0 ? 2 : 1;  // Reads of C in flight.
    const int column = threadIdx.x % across * width;
    const int valid_rows = column < problem.n() ? static_cast<int>(problem.m()) : 0;
    const Index stride = row_step * problem.c.row_stride;
    int row = threadIdx.x / across;
    const auto sums_in = [&](int layer, int r) {
      return Entries::of(shared.sums[layer].at[transposed ? column : r][transposed ? r : column]);
    };
#pragma unroll 1
    for (T* target = &problem.c(row, column); row < valid_rows;
         row += batch * row_step, target += batch * stride) {
      Entries entries[batch] = {};
#pragma unroll
      for (int n = 0; n < batch; ++n) {
        if (row + n * row_step < valid_rows && problem.reads_c())
          entries[n] = Entries::of(target[n * stride]);
      }
#pragma unroll
      for (int n = 0; n < batch; ++n) {
        Entries sums = sums_in(0, row + n * row_step);
#pragma unroll
        for (int layer = 1; layer < warps_deep; ++layer) sums += sums_in(layer, row + n * row_step);
#pragma unroll
        for (int e = 0; e < width; ++e) problem.finish_in_order(entries[n].at[e], sums.at[e]);
        if (row + n * row_step < valid_rows) Entries::of(target[n * stride]) = entries[n];
      }
    }
  }

  template <bool adds_chains>
  __device__ __forceinline__ static void accumulate(Engine& engine, const Problem& problem,
                                                    Shared& shared, int row, int column, int term) {
    // Shared memory is addressed by byte offsets. The shuffles change no value, but keep the
    // compiler from recomputing the lane's offset in every iteration of the main loop.
    const auto corner = [&](int pitch, int first_row) {
      return __shfl_xor_sync(
          ~0u, ((term + Engine::first_slot()) * pitch + first_row) * int{sizeof(Operand)}, 0);
    };
    const int a_corner = corner(a_pitch, row + Engine::row(0));
    const int b_corner = corner(b_pitch, column + Engine::column(0)) + sizeof(Stage::a);
    const auto read = [&](int stage, int step) {
      const char* const start = reinterpret_cast<const char*>(shared.ring) + stage;
      return Engine::template read<a_pitch, b_pitch>(
          reinterpret_cast<const Operand*>(start + a_corner),
          reinterpret_cast<const Operand*>(start + b_corner), step);
    };

    PanelLoader<Operand, rows, depth, threads, Engine::terms> a(problem.a);
    PanelLoader<Operand, columns, depth, threads, Engine::terms> b(problem.b.transposed());
    int terms_to_load = static_cast<int>(problem.k());
    int current = 0;
    int vacant = 0;
    const auto a_panel = [&] { return shared_address(shared.ring) + vacant; };
    const auto b_panel = [&] { return a_panel() + sizeof(Stage::a); };
    const auto load_at_once = [&](int step) {
      if (step > 0) return;
      a.load(a_panel(), terms_to_load);
      b.load(b_panel(), terms_to_load);
    };
    const auto finish_loading = [&] {
      commit_copies();
      terms_to_load -= depth;
    };

#pragma unroll 1
    for (; vacant < last_stage; vacant += sizeof(Stage)) {
      load_at_once(0);
      finish_loading();
    }
    await_copies<stages - 2>();
    typename Engine::Fragments fragments[2] = {read(current, 0)};

    // Fragments are read one step ahead, across panels too, so the barrier comes before the last
    // step's arithmetic and nothing waits on shared memory after it.
    const auto round = [&](bool conjugate_a, const auto& load) {
#pragma unroll
      for (int step = 0; step < steps; ++step) {
        if (step == steps - 1) {
          finish_loading();
          await_copies<stages - 2>();
          vacant = current;
          current = current == last_stage ? 0 : current + sizeof(Stage);
        }
        fragments[(step + 1) % 2] = read(current, (step + 1) % steps);
        if (step < steps - 1) load(step);
        engine.multiply(fragments[step % 2], conjugate_a);
      }
    };

    // a conj(b) is conj(conj(a) b), so only A is conjugated here.
    const bool conjugate_a = is_complex<T> && problem.conjugate_a != problem.conjugate_b;
    const auto add_terms_until = [&](int stop) {
      if constexpr (loop == MainLoop::per_order) {
        const int whole_stop = greater(stop, depth - 1);
        a.with_order([&](auto a_order) {
          b.with_order([&](auto b_order) {
#pragma unroll 1
            while (terms_to_load > whole_stop && !conjugate_a) {
              round(false, [&](int step) {
                a.template load_share<decltype(a_order)::value>(a_panel(), step, steps - 1);
                b.template load_share<decltype(b_order)::value>(b_panel(), step, steps - 1);
              });
            }
          });
        });
      }
#pragma unroll 1
      while (terms_to_load > stop) round(conjugate_a, load_at_once);
    };

    constexpr int end = -(stages - 1) * depth;
    if constexpr (adds_chains) {  // The pipeline runs on from one chain to the next.
      auto& totals = reinterpret_cast<SharedWithTotals&>(shared).totals;
#pragma unroll 1
      for (bool is_first = true;; is_first = false) {
        add_terms_until(greater<int>(terms_to_load - chain_terms<T>, end));
        if (!is_first) totals.add_to(engine);
        if (terms_to_load <= end) break;
        totals.take_from(engine);
      }
    } else {
      add_terms_until(end);
    }
  }
};

}  // namespace viewkit::detail::cuda
