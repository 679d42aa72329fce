// Products with 16-bit elements, or whose operands are narrower than C. Where no kernel reads the
// operands as they are, they are widened into workspace, and the product is an ordinary one.
#pragma once

#include <optional>

#include <viewkit/detail/gemm/arithmetic.hpp>
#include <viewkit/detail/gemm/copies.hpp>

namespace viewkit::detail {

/// What the caller has asked for.
struct Method {
  const char* function;
  Arithmetic arithmetic;
  GemmPath path = GemmPath::automatic;

  bool is_reproducible() const { return arithmetic == Arithmetic::reproducible; }
  bool allows_any_kernel() const {
    return !is_reproducible() && (path == GemmPath::automatic || path == GemmPath::tuned);
  }
};

template <class Exec, class T, class Result = T>
void run_mixed(const Exec& exec, const Method& method, const MixedBatch<T, Result>& given);

/// Compiled into the library, where there are CUDA kernels. A and B have one 16-bit type.
template <class Exec, class Result>
void multiply_halves(const Exec& exec, const char* label, const MixedBatch<float, Result>& batch);

/// The operands must hold Es.
template <class E, class T>
GemmBatch<E, T, T> typed(const MixedBatch<T>& batch) {
  const auto& p = batch.first;
  return {{p.alpha, typed<E>(p.a), typed<E>(p.b), p.beta, p.c, p.conjugate_a, p.conjugate_b},
          batch.axes};
}

template <class Exec, class T>
void multiply_widened(const Exec& exec, const Method& method, const MixedBatch<T>& batch) {
  using Batch = MixedBatch<T>;
  const auto packing_of = [](const Batch& piece, const AnyMatrix& x, StepOf step) {
    const bool is_ready = x.data.holds<T>() && is_aligned(x.data.bytes, alignof(T));
    return is_ready || piece.first.k() == 0 ? Packing() : Packing(x, piece.axes, step, parts_in<T>);
  };
  const auto bytes_of = [&](const Batch& piece) {
    return packing_of(piece, piece.first.a, &Displacement::x).template bytes<T>() +
           packing_of(piece, piece.first.b, &Displacement::y).template bytes<T>();
  };

  const auto& first = batch.first;
  Index depth = terms_to_copy(first.k(), bytes_of(batch));
  if (method.is_reproducible() && depth < first.k()) {
    // Adding one group after another to plain sums is the written order.
    depth = group_terms<T>;
    if (depth < first.k() && (first.reads_c() || !(first.alpha == T(1)))) {
      return multiply_by_way_of_sums(
          exec, batch, [&](const Batch& sums) { multiply_widened(exec, method, sums); });
    }
  }
  for_each_copied_piece(batch, depth, most_copied_bytes, bytes_of, [&](Batch piece) {
    std::optional<Workspace<Exec>> workspace;
    if (const Index bytes = bytes_of(piece)) workspace.emplace(exec, bytes);
    Index used = 0;
    const auto widen = [&](AnyMatrix& x, StepOf step) {
      const Packing packing = packing_of(piece, x, step);
      if (!workspace || packing.reals == 0) return;
      T* const copy = workspace->template data<T>(std::exchange(used, packing.bytes<T>()));
      widen_into<T>(exec, packing, x.data, copy);
      packing.redirect(x, piece.axes, copy);
    };
    widen(piece.first.a, &Displacement::x);
    widen(piece.first.b, &Displacement::y);

    const GemmBatch<T> wide = typed<T>(piece);
    if (ran_with(method.arithmetic, exec, method.function, wide)) return;
    wide.count() == 1 ? run_gemm(exec, wide.first, method.path)
                      : run_batched_gemm(exec, method.function, wide);
  });
}

/// A real A times a complex B is a real product with twice the columns. B and C serve as they are
/// if their rows are contiguous, and else by way of a copy in which the parts are columns.
template <class Exec, class T>
void multiply_by_parts(const Exec& exec, const Method& method, const MixedBatch<T>& batch) {
  using Batch = MixedBatch<T>;
  using Real = RealOf<T>;
  const auto& first = batch.first;
  const bool copies_b = first.n() > 1 && first.b.column_stride != 1;
  const bool conjugates_c = first.conjugate_b && !copies_b;
  const bool copies_c = (first.n() > 1 && first.c.column_stride != 1) || conjugates_c ||
                        first.alpha.imag() != 0 || first.beta.imag() != 0;
  const auto packings_of = [&](const Batch& piece) {
    const auto packing = [&](const auto& x, StepOf step) {
      return Packing(x, piece.axes, step, Parts::as_columns);
    };
    return std::pair(copies_b ? packing(piece.first.b, &Displacement::y) : Packing(),
                     copies_c ? packing(piece.first.c, &Displacement::out) : Packing());
  };
  const auto bytes_of = [&](const Batch& piece) {
    const auto [b, c] = packings_of(piece);
    return b.template bytes<T>() + c.template bytes<T>();
  };

  const Index depth = terms_to_copy(first.k(), bytes_of(batch));
  const Index limit = staged_bytes(exec, first.k(), most_copied_bytes);
  for_each_copied_piece(batch, depth, limit, bytes_of, [&](const Batch& piece) {
    const auto& p = piece.first;
    MixedBatch<Real> reals{{p.alpha.real(),
                            p.a,
                            {p.b.data.parts(), p.k(), 2 * p.n(), 2 * p.b.row_stride, 1},
                            p.beta.real(),
                            {parts_of(*p.c.data), p.m(), 2 * p.n(), 2 * p.c.row_stride, 1}},
                           piece.axes};
    for (Axis& axis : reals.axes.at) axis.step = {axis.step.x, 2 * axis.step.y, 2 * axis.step.out};
    if (!copies_b && !copies_c) return run_mixed(exec, method, reals);

    const Workspace workspace(exec, bytes_of(piece));
    const auto [b, c] = packings_of(piece);
    Real* const sums = workspace.template data<Real>(b.template bytes<T>());
    if (copies_b) {
      widen_into<T>(exec, b, p.b.data, workspace.template data<Real>(), p.conjugate_b);
      b.redirect(reals.first.b, reals.axes, workspace.template data<Real>());
    }
    if (copies_c) {
      reals.first = reals.first.product_into(sums);
      c.redirect(reals.first.c, reals.axes, sums);
    }
    run_mixed(exec, method, reals);
    if (copies_c) finish_from(exec, c, sums, p, conjugates_c);
  });
}

/// Runs a real product, whose C is row-major or close to it, if there are kernels that widen its
/// operands on their way.
template <class Exec, class T>
bool ran_widening([[maybe_unused]] const Exec& exec, [[maybe_unused]] const char* label,
                  const MixedBatch<T>& given) {
  const auto batch = given.with_telling_strides();
  const auto& first = batch.first;
  const auto both_hold = [&](auto number) {
    using E = decltype(number);
    return first.a.data.template holds<E>() && first.b.data.template holds<E>();
  };
  if (both_hold(T()) || first.k() > longest_product) return false;
  if constexpr (runs_on_host<Exec>) {
    if (batch.is_interleaved()) return false;
    if (first.k() <= longest_chain &&
        (batch.count() > 1 ? suits_one_thread_each(exec, batch)
                           : cpu_cycles(first) < CpuProductTuning::worker_cycles)) {
      batched_gemm_cpu(exec, label, batch);
    } else {
      for (Index number = 0; number < batch.count(); ++number) gemm_cpu(exec, batch[number]);
    }
    return true;
  } else if constexpr (has_cuda_kernels<Exec> && std::is_same_v<T, double>) {
    if (both_hold(float())) gemm_cuda(exec, label, typed<float>(batch));
    return both_hold(float());
  } else {
    return false;
  }
}

template <class Result>
bool suits_tensor_cores(const MixedBatch<float, Result>& batch) {
  const auto& p = batch.first;
  const bool fills_tiles =
      !batch.is_interleaved() && (p.m() + p.n()) * p.k() + p.m() * p.n() >= least_tensor_entries;
  return p.a.data.size == 2 && p.a.data.type == p.b.data.type &&
         (batch.count() == 1 || fills_tiles);
}

/// Runs a batch whose shapes agree. Every type in it widens to T.
template <class Exec, class T, class Result>
void run_mixed(const Exec& exec, const Method& method, const MixedBatch<T, Result>& given) {
  if (method.is_reproducible()) require_order<T, Result>(method.function);
  MixedBatch<T, Result> batch{given.first.without_void_product(), given.axes};
  auto& first = batch.first;
  first.is_reproducible = method.is_reproducible();
  if (first.m() == 0 || first.n() == 0 || (first.changes_nothing() && !first.is_reproducible))
    return;
  batch = batch.with_row_major_c();
  [[maybe_unused]] const bool is_free = method.allows_any_kernel() && first.k() > 0;
  [[maybe_unused]] const char* const label =
      batch.count() > 1 ? method.function : "viewkit::gemm::tuned";

  if constexpr (has_cuda_kernels<Exec> && std::is_same_v<T, float> && !is_atomic_entry<Result>) {
    if (is_free && suits_tensor_cores(batch)) return multiply_halves(exec, label, batch);
  }
  if constexpr (!std::is_same_v<Result, T>) {
    multiply_by_way_of_sums(exec, batch,
                            [&](const MixedBatch<T>& sums) { run_mixed(exec, method, sums); });
  } else if constexpr (is_complex<T>) {
    if (!first.is_reproducible && first.a.data.is_complex()) batch = batch.transposed();
    const bool has_two_products = !first.is_reproducible && !first.a.data.is_complex() &&
                                  first.b.data.is_complex() && first.k() > 0;
    has_two_products ? multiply_by_parts(exec, method, batch)
                     : multiply_widened(exec, method, batch);
  } else if (!is_free || !ran_widening(exec, label, batch)) {
    multiply_widened(exec, method, batch);
  }
}

VIEWKIT_FOR_SCALARS(extern template, run_mixed)
VIEWKIT_FOR_SPACES_WITH(extern template, run_mixed, float, Float16)
VIEWKIT_FOR_SPACES_WITH(extern template, run_mixed, float, BFloat16)

}  // namespace viewkit::detail
