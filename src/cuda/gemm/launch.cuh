// Defines what gemm.hpp declares.
#pragma once

#include "cuda/gemm/gemm.hpp"
#include "cuda/gemm/split_k.cuh"
#include "cuda/gemm/table.cuh"

namespace viewkit::detail::cuda {

template <class Operand, class T>
const Planner& planner() {
  static const Planner& rows = *new Planner(kernels_for<Operand, T>());
  return rows;
}

template <class Operand, class T, class Result>
void launch_gemm(const GemmBatch<Operand, T, Result>& batch,
                 [[maybe_unused]] const GemmRequest& request, const Launch& launch, char* workspace,
                 cudaStream_t stream) {
  T* const partials = reinterpret_cast<T*>(workspace + launch.copy_bytes);
  if constexpr (std::is_same_v<Operand, AnyNumber>) {
    if (const auto* const staging = std::get_if<Staging>(&launch.geometry)) {
      const auto bytes = with_c_in_bytes(batch);
      return launch_dependent(launch.kernel->entry, launch.blocks, launch.threads,
                              launch.shared_bytes, stream, {&bytes, staging});
    }
    const auto& tasks = std::get<TensorSchedule>(launch.geometry);
    launch_halves(batch.first.a, batch.first.b, TensorResult::of(batch), request, launch, workspace,
                  stream);
    add_splits(batch, {{1, 1, tasks.grid.problems}, 0, tasks.splits, 0, tasks.group}, partials,
               int(request.m), int(partial_pitch(request.n)), stream);
  } else {
    const Kernel& kernel = *launch.kernel;
    if constexpr (std::is_same_v<Operand, T>) {
      if (kernel.is_emulated()) return launch_emulated(batch.first, launch, workspace, stream);
    }
    const void* const geometry =
        std::visit([](const auto& one) -> const void* { return &one; }, launch.geometry);
    launch_dependent(kernel.entry, launch.blocks, launch.threads, launch.shared_bytes, stream,
                     {&batch, geometry, &partials});
    if (const auto* const schedule = std::get_if<Schedule>(&launch.geometry))
      add_splits(batch, *schedule, partials, kernel.rows, kernel.columns, stream);
  }
}

}  // namespace viewkit::detail::cuda
