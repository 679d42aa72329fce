// The kernels that widen an operand into workspace, and that update C without multiplying.
#pragma once

#include <viewkit/detail/copy/element_loop.hpp>
#include <viewkit/detail/gemm/packing.hpp>

namespace viewkit::detail {

template <class T>
struct Widening {
  AnyPointer from;
  RealOf<T>* to;
  Index part_stride;
  bool conjugates;

  template <class Loop>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Loop& loop) const {
    from.visit_within<T>([&](const auto* elements) {
      loop([&](const Displacement& at) { return elements[at.x]; },
           [&](const Displacement& at, const auto& element) {
             const T value =
                 conjugate_if(conjugates, Loop::is_on_host ? convert<T>(element)
                                                           : reduce::strictly_widened<T>(element));
             to[at.y] = real_part(value);
             if constexpr (is_complex<T>) to[at.y + part_stride] = imaginary_part(value);
           });
    });
  }
};

/// The epilogue as a kernel, for Sums in workspace.
template <class Problem, class Sum>
struct Finishing {
  using T = typename Problem::Accumulator;

  Problem problem;
  const RealOf<Sum>* sums;
  Index part_stride;
  bool conjugates;

  template <class Loop>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Loop& loop) const {
    Finishing own = *this;  // A local copy, so that stores cannot alias it.
    const auto finish = [&]() VIEWKIT_INLINED {
      const auto read = [&](const Displacement& at) VIEWKIT_INLINED {
        if constexpr (is_complex<T>) {
          return conjugate_if(own.conjugates, T(own.sums[at.y], own.sums[at.y + own.part_stride]));
        } else {
          return convert<T>(own.sums[at.y]);
        }
      };
      loop(read, [&](const Displacement& at, const T& sum)
                     VIEWKIT_INLINED { own.problem.finish(own.problem.c.data[at.x], sum); });
    };
    if constexpr (Loop::is_on_host && is_complex<T>) {
      // The usual case gets a loop of its own, in which the compiler knows enough to vectorise.
      Problem& p = own.problem;
      if (!p.is_reproducible && p.alpha.im == 0 && p.beta.im == 0) {
        p.alpha.im = p.beta.im = 0;
        return finish();
      }
    }
    finish();
  }
};

/// C = beta C.
template <class Problem>
struct ScalingC {
  using T = typename Problem::Accumulator;

  Problem problem;

  template <class Loop>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Loop& loop) const {
    const Problem own = problem;
    T nothing(0);
    if constexpr (is_blas_type<T>) {
      if (own.reads_c()) nothing = scaled(T(-1), nothing);  // Adding -0 keeps even a -0.
    }
    loop([&](const Displacement&) { return nothing; },
         [&](const Displacement& at, const T& sum) { own.finish(own.c.data[at.x], sum); });
  }
};

/// Copies the elements that `packing` describes, if any, as Ts.
template <class T, class Exec>
void widen_into(const Exec& exec, const Packing& packing, const AnyPointer& from, RealOf<T>* to,
                bool conjugates = false) {
  if (packing.reals == 0) return;
  constexpr const char* label = "viewkit::gemm::widen";
  const Widening<T> body{from, to, packing.part_stride, conjugates};
  if constexpr (runs_on_host<Exec> && !is_complex<T>) {
    launch_host_tiles(
        exec, label, packing.walk, {from.bytes, from.size}, to, [&](const HostTiling::Tile& tile) {
          HostElementLoop{tile}.widen(to, &Displacement::y, from, &Displacement::x, body);
        });
  } else {
    launch_element_loop<64 / sizeof(T)>(exec, label, packing.walk, body);
  }
}

/// C = alpha sums + beta C.
template <class Sum, class Exec, class Problem>
void finish_from(const Exec& exec, const Packing& packing, const RealOf<Sum>* sums,
                 const Problem& problem, bool conjugates = false) {
  constexpr const char* label = "viewkit::gemm::finish";
  const Finishing<Problem, Sum> body{problem, sums, packing.part_stride, conjugates};
  if constexpr (runs_on_host<Exec> && is_known_half<typename Problem::Result>) {
    launch_host_tiles(
        exec, label, packing.walk, problem.c.data, sums, [&](const HostTiling::Tile& tile) {
          HostElementLoop{tile}.narrow(problem.alpha, sums, problem.beta, problem.c.data, body);
        });
  } else {
    launch_element_loop<greater<int>(32 / sizeof(Sum), 1)>(exec, label, packing.walk, body);
  }
}

/// For a batch without terms, whose alpha is 0.
template <class Exec, class Batch>
void scale_c(const Exec& exec, const Batch& batch) {
  const Packing packing(batch.first.c, batch.axes, &Displacement::out, Parts::none);
  launch_element_loop(exec, "viewkit::gemm::scale", packing.walk,
                      ScalingC<typename Batch::Problem>{batch.first});
}

}  // namespace viewkit::detail
