// Batches in which neighbouring problems' elements are neighbours in memory, as in LayoutLeft. The
// cache does little for that pattern, so beyond 4 x 4 it pays to go through shared memory.
#include <viewkit/detail/backend/cuda_check.hpp>

#include "cuda/async_copy.cuh"
#include "cuda/gemm/gemm.hpp"
#include "cuda/gemm/store.cuh"

namespace viewkit::detail::cuda {
namespace {

/// A block takes `packets` packets of problems whose C is at most side x side. A thread takes
/// 4 x 4 entries of one packet of them. On Hopper, `together` neighbouring blocks start at the same
/// moment, as a cluster, and so ask memory for the parts of one cache line at about the same time.
template <class T, int side, int packets, int stages, int together>
struct Interleaved {
  static constexpr int cluster = together;
  static constexpr int depth = 4;
  static constexpr int grid = side / 4;
  static constexpr int threads = grid * grid * packets;
  static constexpr int problems = packets * packet_size<T>;

  using Panel = Packet<T>[depth][side][packets];
  struct Stage {
    Panel a;
    Panel b;
  };

  __device__ static void compute(const GemmBatch<T>& batch) {
    extern __shared__ int4 shared_memory[];
    Stage* const ring = reinterpret_cast<Stage*>(shared_memory);
    const auto problem_of = [](unsigned packet) {
      return Index{blockIdx.x} * problems + packet * packet_size<T>;
    };

    const auto load_panel = [&](Panel& panel, const Matrix<const T>& x, int first_term) {
      const unsigned packet = threadIdx.x % packets;
#pragma unroll
      for (int pass = 0; pass < depth * side; pass += grid * grid) {
        const int term = (pass + threadIdx.x / packets) / side;
        const int row = (pass + threadIdx.x / packets) % side;
        copy_async<16>(
            shared_address(&panel[term][row][packet]),
            &x(row, first_term + term) + problem_of(packet),
            problem_of(packet) < batch.count && row < x.rows && first_term + term < x.columns);
      }
    };
    const int rounds = static_cast<int>(divide_up(batch.first.k(), depth));
    const auto load = [&](int round) {
      if (round < rounds) {
        load_panel(ring[round % stages].a, batch.first.a, round * depth);
        load_panel(ring[round % stages].b, batch.first.b.transposed(), round * depth);
      }
      commit_copies();
    };

    // Four neighbouring lanes take 2 x 2 tiles of one packet: sharing an operand with a neighbour
    // halves the cost of reading it.
    const unsigned packet = threadIdx.x / 4 % packets;
    const unsigned square = threadIdx.x / 4 / packets;
    const unsigned top = square / (grid / 2) * 2 + threadIdx.x / 2 % 2;
    const unsigned left = square % (grid / 2) * 2 + threadIdx.x % 2;
    const auto for_each_entry = [&](const auto& visit) {
#pragma unroll
      for (int e = 0; e < 16; ++e) visit(e, top + e / 4 * grid, left + e % 4 * grid);
    };

    Packet<T> sums[16] = {};
    for (int round = 0; round < stages - 1; ++round) load(round);
    for (int round = 0; round < rounds; ++round) {
      await_copies<stages - 2>();
      load(round + stages - 1);
      const Stage& stage = ring[round % stages];
#pragma unroll
      for (int term = 0; term < depth; ++term) {
        for_each_entry([&](int e, int i, int j) {
          const Packet<T> a = stage.a[term][i][packet];
          const Packet<T> b = stage.b[term][j][packet];
#pragma unroll
          for (int p = 0; p < packet_size<T>; ++p) sums[e].at[p] += a.at[p] * b.at[p];
        });
      }
    }

    if (problem_of(packet) >= batch.count) return;
    const GemmProblem<T> problem = batch[problem_of(packet)];
    for_each_entry([&](int e, int i, int j) {
      if (i < problem.m() && j < problem.n()) store_packet(problem, i, j, sums[e]);
    });
  }

  static void launch(const GemmBatch<T>& batch, cudaStream_t stream);
};

template <class Kernel, class T>
__global__ void __launch_bounds__(Kernel::threads, 512 / Kernel::threads)
#if __CUDA_ARCH__ >= 900
    __cluster_dims__(Kernel::cluster)
#endif
        multiply_interleaved(const __grid_constant__ GemmBatch<T> batch) {
  Kernel::compute(batch);
}

template <class T, int side, int packets, int stages, int together>
void Interleaved<T, side, packets, stages, together>::launch(const GemmBatch<T>& batch,
                                                             cudaStream_t stream) {
  constexpr auto kernel = multiply_interleaved<Interleaved, T>;
  constexpr int bytes = stages * sizeof(Stage);
  check_cuda("viewkit::batched_gemm",
             cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  kernel<<<round_up(divide_up(batch.count, problems), cluster), threads, bytes, stream>>>(batch);
  check_cuda("viewkit::batched_gemm", cudaGetLastError());
}

}  // namespace

// Measured on an NVIDIA H200.
template <class T>
void launch_interleaved(const GemmBatch<T>& batch, cudaStream_t stream) {
  const Index side = greater(batch.first.m(), batch.first.n());
  if (side <= 8) {
    Interleaved<T, 8, 32, 3, 1>::launch(batch, stream);
  } else if (side <= 16) {
    Interleaved<T, 16, 16, 3, 1>::launch(batch, stream);
  } else {
    Interleaved<T, 32, 4, 4, 2>::launch(batch, stream);
  }
}

template void launch_interleaved(const GemmBatch<float>&, cudaStream_t);
template void launch_interleaved(const GemmBatch<double>&, cudaStream_t);

}  // namespace viewkit::detail::cuda
