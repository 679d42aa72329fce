// Each thread removes the inner rows of a chunk in its registers, and a block solves for the rows
// at the chunks' ends by cyclic reduction. So every entry of a line that a block holds is read
// once.
#include <viewkit/detail/core/loop_nest.hpp>
#include <viewkit/detail/lines/unpivoted.hpp>

#include "cuda/lines/solver.hpp"

namespace viewkit::detail::cuda {
namespace {

using lines::Line, lines::Lines, lines::Pivot, lines::Row;

/// From 2 to `most` rows of a line.
template <class T, class B, int most>
class Chunk {
 public:
  Row<T, B> first, last;

  /// The last chunk takes a row from the one before, if it would have only one.
  __device__ __forceinline__ Chunk(const Line<const T, B>& line, Index number, bool is_periodic) {
    const Index n = line.size(), end = (number + 1) * most;
    start_ = lesser(number * most, n - 2);
    count_ = static_cast<int>((end >= n ? n : lesser(end, n - 2)) - start_);
    Row<T, B> rows[most];
    unrolled(0, most,
             [&](int i) VIEWKIT_INLINED { rows[i] = line[start_ + lesser(i, count_ - 1)]; });
    first = rows[0];
    last = rows[most - 1];
    if (!is_periodic && start_ == 0) first.lower = T(0);
    if (!is_periodic && end >= n) last.upper = T(0);

    Pivot<T, B> latest{T(-1), T(0), B(0)};
    unrolled(1, most - 1, [&](int i) VIEWKIT_INLINED {
      if (i >= count_ - 1) return;
      latest.remove_from_next(rows[i]);
      inner_[i - 1] = latest = Pivot<T, B>::of(rows[i]);
      latest.remove_from_previous(first);
    });
    latest.remove_from_next(last);
  }

  __device__ __forceinline__ void finish(const Vector<B>& x, const B& at_first,
                                         const B& at_last) const {
    x[start_] = at_first;
    B next = x[start_ + count_ - 1] = at_last;
    unrolled(1, most - 1, [&](int back) VIEWKIT_INLINED {
      const int i = most - 1 - back;
      if (i < count_ - 1) x[start_ + i] = next = inner_[i - 1].solution(at_first, next);
    });
  }

 private:
  Pivot<T, B> inner_[most - 2] = {};
  Index start_;
  int count_;
};

/// The threads of one line, as far as solve_cyclically needs a crew. All lines of a block keep in
/// step.
struct LineCrew {
  int rank;

  /// A level has at most a row for each chunk.
  template <class Body>
  __device__ __forceinline__ void for_each(int count, const Body& body) const {
    if (rank < count) body(rank);
  }
  template <class Body>
  __device__ __forceinline__ void once(const Body& body) const {
    for_each(1, [&](int) { body(); });
  }
  __device__ __forceinline__ void sync() const { __syncthreads(); }
};

/// Line `place` of a tile's reduced lines.
template <class T, class B>
__device__ __forceinline__ Line<T, B> shared_line(const LineTile& tile, int place) {
  extern __shared__ __align__(16) char shelved[];
  const int rows = 2 * tile.chunks, entries = tile.lines * (rows + 2);
  const int start = tile.by_lines ? place : place * (rows + 1),
            stride = tile.by_lines ? tile.lines : 1;
  B* const sides = reinterpret_cast<B*>(shelved);
  T* const coefficients = reinterpret_cast<T*>(sides + entries) + start;
  return {{coefficients, rows, stride},
          {coefficients + entries, rows, stride},
          {coefficients + 2 * entries, rows, stride},
          {sides + start, rows, stride}};
}

/// `other` holds the reduced lines. For LinePhase::whole, it is the lines as the caller gave them.
template <class T, class B, int rows, LinePhase phase>
__global__ __launch_bounds__(most_line_threads) void line_kernel(
    const __grid_constant__ Lines level, const __grid_constant__ Lines other, const LineTile tile) {
  const unsigned inner = tile.by_lines ? tile.lines : tile.chunks;
  const int slow = threadIdx.x / inner, fast = threadIdx.x - slow * inner;
  const int place = tile.by_lines ? fast : slow, rank = tile.by_lines ? slow : fast;
  const unsigned side = blockIdx.x % tile.along_run, rest = blockIdx.x / tile.along_run;
  const Index run = phase == LinePhase::whole ? rest : 0;
  const Index chunk = phase == LinePhase::whole ? rank : Index{rest} * tile.chunks + rank;
  const Index wanted = Index{side} * tile.lines + place,
              number = lesser(wanted, level.shape.run_length() - 1);
  const bool exists = wanted == number && chunk * rows < level.length();

  const lines::Run<const T, B> own_run = level.run<const T, B>(run);
  if constexpr (phase != LinePhase::whole) {
    if (!exists || (phase == LinePhase::expand && own_run.status_of(number) != 0)) return;
  }
  const Chunk<T, B, rows> own(own_run[number], chunk, level.is_periodic);
  const Line<T, B> reduced =
      phase == LinePhase::whole ? shared_line<T, B>(tile, place) : other.run<T, B>(0)[number];
  if constexpr (phase != LinePhase::expand) {
    reduced.set(2 * chunk, own.first);
    reduced.set(2 * chunk + 1, own.last);
  }
  if constexpr (phase == LinePhase::whole) {
    const auto doubtful = lines::doubtful_pivot(
        other.length(), other.at[2].run<const T>(other.shape, run)[number](0, 0));
    __syncthreads();
    const bool is_trusted = lines::solve_cyclically(LineCrew{rank}, reduced, doubtful);
    if (exists && rank == 0) own_run.status_of(number) = is_trusted ? 0 : lines::undecided;
    if (!exists || !is_trusted) return;
  }
  if constexpr (phase != LinePhase::reduce)
    own.finish(own_run[number].b, reduced.b[2 * chunk], reduced.b[2 * chunk + 1]);
}

}  // namespace

template <class T, class B>
LineKernels line_kernels() {
  constexpr int few = 4, many = sizeof(T) > 8 ? 5 : 8;
  const auto entry = [](auto* kernel) { return reinterpret_cast<const void*>(kernel); };
  return {{few, many},
          {entry(line_kernel<T, B, few, LinePhase::whole>),
           entry(line_kernel<T, B, many, LinePhase::whole>)},
          entry(line_kernel<T, B, many, LinePhase::reduce>),
          entry(line_kernel<T, B, many, LinePhase::expand>)};
}

template LineKernels line_kernels<float, float>();
template LineKernels line_kernels<double, double>();
template LineKernels line_kernels<float, Complex<float>>();
template LineKernels line_kernels<double, Complex<double>>();
template LineKernels line_kernels<Complex<float>, Complex<float>>();
template LineKernels line_kernels<Complex<double>, Complex<double>>();

}  // namespace viewkit::detail::cuda
