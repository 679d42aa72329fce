// Carries out the plan for a batch of products, or explains it.
#pragma once

#include <optional>

#include <viewkit/detail/gemm/cpu.hpp>
#include <viewkit/detail/gemm/gemv.hpp>
#include <viewkit/detail/gemm/machine.hpp>
#include <viewkit/detail/gemm/reduce.hpp>
#include <viewkit/detail/gemm/small_products.hpp>
#include <viewkit/detail/gemm/staging.hpp>
#include <viewkit/detail/gemm/tiled.hpp>

namespace viewkit::detail {

/// Runs a batch that has problems, whose shapes agree, on a path that exists.
template <class Exec, class Operand, class T = AccumulatorOf<Operand>, class Result = Operand>
void run_products(const Exec& exec, const GemmMethod& method,
                  const GemmBatch<Operand, T, Result>& given);

template <class Batch, class Visit>
void for_each_piece(const Batch& batch, const GemmPiece& piece, const Visit& visit) {
  if (piece.count == 1 && batch.count() > 1) {
    for (Index number = 0; number < batch.count(); ++number)
      for_each_piece(Batch{batch[number]}, piece, visit);
  } else if (batch.count() > piece.count) {
    for (const Batch& half : batch.halves()) for_each_piece(half, piece, visit);
  } else {
    const auto& whole = batch.first;
    for (Index p = 0; p < whole.k(); p += piece.k) {
      for (Index i = 0; i < whole.m(); i += piece.m) {
        for (Index j = 0; j < whole.n(); j += piece.n)
          visit(Batch{whole.part(i, j, p, piece.m, piece.n, piece.k), batch.axes});
      }
    }
  }
}

template <class Exec, class Operand, class T, class Result>
void run_on_cuda(const Exec& exec, const GemmMethod& method, const char* label,
                 const GemmBatch<Operand, T, Result>& batch, const GemmRequest& request,
                 const KernelLaunch& launch) {
  std::optional<Workspace<Exec>> workspace;
  try {
    workspace.emplace(exec, launch.workspace_bytes);
  } catch (const Error&) {
    if (!launch.is_emulated) throw;
    return run_products(exec, {method.function}, batch);
  }
  const Region region(launch.is_emulated ? "viewkit::gemm::split" : label);
  char* const memory = workspace->template data<char>();
  if constexpr (is_complex<T>) {
    launch_on_cuda(exec, batch.template as<Aligned<T>>(), request, launch, memory);
  } else {
    launch_on_cuda(exec, batch, request, launch, memory);
  }
}

/// Runs a plan that ends in a kernel. Only those that suit the types are compiled.
template <class Exec, class Operand, class T, class Result>
void run_kernel(const Exec& exec, const GemmMethod& method,
                const GemmBatch<Operand, T, Result>& batch, const GemmRequest& request,
                const GemmPlan& plan) {
  [[maybe_unused]] const char* const label =
      request.count() > 1 ? method.function : "viewkit::gemm::tuned";
  [[maybe_unused]] const auto& p = batch.first;
  if (plan.route == Route::scale) return scale_c(exec, batch);

  if constexpr (has_tuned_kernels<Exec, Operand, T, Result> && runs_on_host<Exec>) {
    if (plan.route == Route::cpu_direct) return gemm_cpu_direct(exec, label, batch);
    if (plan.route == Route::cpu_blocked) return gemm_cpu(exec, p);
    if constexpr (std::is_floating_point_v<Operand>) {
      if (plan.route == Route::cpu_interleaved) return gemm_cpu_interleaved(exec, label, batch);
    }
  } else if constexpr (has_tuned_kernels<Exec, Operand, T, Result>) {
    if (plan.route == Route::cuda)
      return run_on_cuda(exec, method, label, batch, request, *plan.launch);
  }
  if constexpr (std::is_same_v<Operand, Result>) {
    if constexpr (has_path<Exec, T>(GemmPath::tuned)) {
      if (plan.route == Route::gemv) {
        const Region region(label);
        return run_gemv(exec, GemvProblem<T>{{{p.alpha}, {p.beta}, p.c.data},
                                             p.b.transposed(),
                                             p.a.row(0),
                                             p.c.column_stride,
                                             p.conjugate_b});
      }
    }
    if constexpr (has_path<Exec, T>(GemmPath::kokkos_kernels)) {
      if (plan.route == Route::kokkos_kernels)
        return gemm_kokkos_kernels(exec, p.template as<Aligned<T>>());
    }
    if (plan.route == Route::small_products)
      return run_small_products(exec, method.function, batch);
    if (plan.route == Route::reduce)
      return gemm_reduce<Backend<Exec>::warp_size>(exec, p, concurrency_of(exec));
    gemm_tiled(exec, batch);
  }
}

template <class Exec, class Batch>
void run_stage(const Exec& exec, const GemmMethod& method, const Batch& batch,
               const GemmPlan& plan) {
  with_stage(batch, plan, [&](const auto& stage) {
    const Workspace workspace(exec, stage.bytes());
    char* const memory = workspace.template data<char>();
    stage.before(exec, memory);
    stage.for_each_product(memory,
                           [&](const auto& simpler) { run_products(exec, method, simpler); });
    stage.after(exec, memory);
  });
}

template <class Exec, class Operand, class T, class Result>
void run_products(const Exec& exec, const GemmMethod& method,
                  const GemmBatch<Operand, T, Result>& given) {
  require_order<T, Result>(method);
  const auto batch = canonical_form(given, method.arithmetic);
  if (batch.first.changes_nothing()) return;
  const GemmRequest request = request_of(batch, method);
  const GemmPlan plan = choose(request, machine_for(exec, batch));

  if (plan.route == Route::pieces) {
    for_each_piece(batch, plan.piece,
                   [&](const auto& piece) { run_products(exec, method, piece); });
  } else if (is_stage(plan.route)) {
    run_stage(exec, method, batch, plan);
  } else {
    run_kernel(exec, method, batch, request, plan);
  }
}

/// The same for one problem. A tiny one on a CPU would notice the making of a plan.
template <class Exec, class Operand, class T = AccumulatorOf<Operand>, class Result = Operand>
void run_gemm(const Exec& exec, const GemmMethod& method,
              const GemmProblem<Operand, T, Result>& problem) {
  if constexpr (runs_on_host<Exec> && is_blas_type<Operand> && std::is_same_v<Operand, Result>) {
    if ((method.path == GemmPath::automatic || method.path == GemmPath::tuned) && is_tiny(problem))
      return gemm_cpu_tiny(exec, problem, method.arithmetic == Arithmetic::reproducible);
  }
  run_products(exec, method, batch_of_one(problem));
}

/// What run_products would do, for the first piece where there are several.
template <class Exec, class Operand, class T, class Result>
std::string explain_products(const Exec& exec, const GemmMethod& method,
                             const GemmBatch<Operand, T, Result>& given) {
  require_order<T, Result>(method);
  const auto batch = canonical_form(given, method.arithmetic);
  if (batch.first.changes_nothing()) return "nothing to do";
  const GemmRequest request = request_of(batch, method);
  const GemmPlan plan = choose(request, machine_for(exec, batch));

  std::string text = plan_text(request, plan);
  bool is_first = true;
  const auto explain = [&](const auto& simpler) {
    if (std::exchange(is_first, false)) text += explain_products(exec, method, simpler);
  };
  if (plan.route == Route::pieces) for_each_piece(batch, plan.piece, explain);
  with_stage(batch, plan, [&](const auto& stage) { stage.for_each_product(nullptr, explain); });
  if constexpr (has_tuned_kernels<Exec, Operand, T, Result> && runs_on_host<Exec>) {
    if (plan.route == Route::cpu_blocked) text += cpu::plan_text(cpu_plan_for(exec, batch.first));
  } else if constexpr (has_tuned_kernels<Exec, Operand, T, Result>) {
    if (plan.route == Route::cuda) text += cuda::plan_text(*plan.launch);
  }
  return text;
}

// clang-format off
#define VIEWKIT_FOR_MIXED_TYPES(PREFIX, function)                                 \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, AnyNumber, float, float)              \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, AnyNumber, float, Float16)            \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, AnyNumber, float, BFloat16)           \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, AnyNumber, double, double)            \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, AnyNumber, ComplexFloat, ComplexFloat) \
  VIEWKIT_FOR_SPACES_WITH(PREFIX, function, AnyNumber, ComplexDouble, ComplexDouble)
// clang-format on

VIEWKIT_FOR_SCALARS(extern template, run_gemm)
VIEWKIT_FOR_SCALARS(extern template, run_products)
VIEWKIT_FOR_MIXED_TYPES(extern template, run_products)

}  // namespace viewkit::detail
