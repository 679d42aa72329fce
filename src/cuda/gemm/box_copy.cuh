// Moves a box of one operand between global and shared memory, as staging.hpp has planned it.
#pragma once

#include <type_traits>

#include "cuda/addresses.cuh"
#include "cuda/async_copy.cuh"
#include "cuda/gemm/staging.hpp"

namespace viewkit::detail::cuda {

__device__ __forceinline__ int first_along(Dimension dimension, const Corner& corner) {
  return dimension == Dimension::problems  ? corner.problem
         : dimension == Dimension::rows    ? corner.row
         : dimension == Dimension::columns ? corner.column
                                           : 0;
}

/// One thread's part. `box` is passed to each call and not stored, so it stays in constant memory.
/// With a T of AnyNumber, global memory has the box's type and shared memory has floats.
template <class T>
class BoxCopy {
 public:
  __device__ __forceinline__ BoxCopy(const OperandBox& box, const void* data, const Corner& corner,
                                     std::uint32_t shared)
      : global_(static_cast<char*>(const_cast<void*>(data))), shared_(shared + box.start) {
#pragma unroll
    for (int d = 0; d < 3; ++d) {
      const Sweep& sweep = box.sweeps[d];
      int number = threadIdx.x;
      sweep.below.divide(number);
      const int place = sweep.width.divide(number);
      const int first = first_along(sweep.dimension, corner);
      left_[d] = lesser(sweep.size, sweep.extent - first) - place;
      global_ += unsigned(first + place) * std::uint64_t(sweep.stride);
      shared_ += place * sweep.pitch;
    }
    if (threadIdx.x >= box.threads) left_[2] = 0;
    keep(shared_);
    for (int& left : left_) keep(left);
  }

  /// Starts to copy the box but for its last `missing` terms, and moves on to the next along k.
  __device__ __forceinline__ void load(const OperandBox& box, int stage, int missing) {
    if constexpr (converts) {  // cp.async cannot, so a thread has a run of loads in flight.
      with_type(box, [&](auto element) {
        using Element = decltype(element);
        for_each_run(box, stage, missing, [&](Cursor& x) {
          Element held[2 * run] = {};
          Cursor ahead = x;
          ahead.template for_each<2 * run>(box.sweeps[0], [&](int turn) {
            held[turn] = *reinterpret_cast<const Element*>(ahead.global);
          });
          x.template for_each<2 * run>(
              box.sweeps[0], [&](int turn) { store_shared(x.shared, convert<float>(held[turn])); });
        });
      });
    } else {
      for_each_element(box, stage, missing,
                       [](const Cursor& x) { copy_async<sizeof(T)>(x.shared, x.global); });
    }
    global_ += box.next_terms;
  }

  __device__ __forceinline__ void store(const OperandBox& box) const {
    if constexpr (converts) {
      with_type(box, [&](auto element) {
        using Element = decltype(element);
        for_each_element(box, 0, 0, [](const Cursor& x) {
          *reinterpret_cast<Element*>(x.global) = convert<Element>(load_shared<float>(x.shared));
        });
      });
    } else {
      for_each_element(box, 0, 0,
                       [](const Cursor& x) { store_global(x.global, load_shared<T>(x.shared)); });
    }
  }

 private:
  static constexpr bool converts = std::is_same_v<T, AnyNumber>;
  static constexpr int run = 4;

  struct Cursor {
    char* global;
    std::uint32_t shared;
    int left;

    __device__ __forceinline__ void advance(const Sweep& sweep) {
      global += sweep.stride_step;
      shared += sweep.pitch_step;
      left -= sweep.width.value;
      // Keeps two additions, which the compiler would turn into a multiplication.
      asm("" : "+l"(global));
    }

    /// Advances so many turns, and calls visit(turn) at each place inside the box.
    template <int turns, class Visit>
    __device__ __forceinline__ void for_each(const Sweep& sweep, const Visit& visit) {
#pragma unroll
      for (int turn = 0; turn < turns; ++turn, advance(sweep)) {
        if (left > 0) visit(turn);
      }
    }
  };

  template <class Visit>
  __device__ __forceinline__ static void with_type(const OperandBox& box, const Visit& visit) {
    AnyPointer any;
    any.type = box.type;
    any.visit_within<float>([&](const auto* none) { visit(std::decay_t<decltype(*none)>()); });
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_element(const OperandBox& box, int stage, int missing,
                                                   const Visit& visit) const {
    for_each_run(box, stage, missing, [&](Cursor& x) {
      x.template for_each<run>(box.sweeps[0], [&](int) { visit(x); });
    });
  }

  /// `visit` advances a cursor along the innermost sweep.
  template <class Visit>
  __device__ __forceinline__ void for_each_run(const OperandBox& box, int stage, int missing,
                                               const Visit& visit) const {
    int left[3];
#pragma unroll
    for (int d = 0; d < 3; ++d)
      left[d] = left_[d] - (box.sweeps[d].dimension == Dimension::terms ? missing : 0);
    for (int& one : left) keep(one);

#pragma unroll 1
    for (Cursor z{global_, shared_ + stage, left[2]}; z.left > 0; z.advance(box.sweeps[2])) {
#pragma unroll 1
      for (Cursor y{z.global, z.shared, left[1]}; y.left > 0; y.advance(box.sweeps[1])) {
#pragma unroll 1
        for (Cursor x{y.global, y.shared, left[0]}; x.left > 0;) visit(x);
      }
    }
  }

  char* global_;
  std::uint32_t shared_;
  int left_[3];  // Of the box along each sweep, from this thread's first place on.
};

}  // namespace viewkit::detail::cuda
