// The routes that turn a batch into a simpler one, by way of workspace. Such a stage has:
//
//   bytes()                              of the workspace
//   before(exec, workspace)              copies operands there
//   for_each_product(workspace, visit)   visit(the simpler batch)
//   after(exec, workspace)               finishes C from sums there
#pragma once

#include <viewkit/detail/copy/copy.hpp>
#include <viewkit/detail/gemm/copies.hpp>
#include <viewkit/detail/gemm/plan.hpp>
#include <viewkit/detail/gemm/split_k.hpp>

namespace viewkit::detail {

template <class T>
struct Widen {
  const MixedBatch<T>& batch;
  Packing a, b;

  Widen(const MixedBatch<T>& given, const GemmPlan& plan) : batch(given) {
    if (plan.copies_a) a = Packing(batch.first.a, batch.axes, &Displacement::x, parts_in<T>);
    if (plan.copies_b) b = Packing(batch.first.b, batch.axes, &Displacement::y, parts_in<T>);
  }

  Index bytes() const { return a.bytes<T>() + b.bytes<T>(); }

  template <class Exec>
  void before(const Exec& exec, char* workspace) const {
    widen_into<T>(exec, a, batch.first.a.data, buffer_at<RealOf<T>>(workspace, 0));
    widen_into<T>(exec, b, batch.first.b.data, buffer_at<RealOf<T>>(workspace, a.bytes<T>()));
  }

  template <class Visit>
  void for_each_product(char* workspace, const Visit& visit) const {
    GemmBatch<T> wide = typed<T>(batch);
    if (a.reals > 0) a.redirect(wide.first.a, wide.axes, buffer_at<T>(workspace, 0));
    if (b.reals > 0) b.redirect(wide.first.b, wide.axes, buffer_at<T>(workspace, a.bytes<T>()));
    visit(wide);
  }

  template <class Exec>
  void after(const Exec&, char*) const {}
};

/// The real and imaginary parts of B and C are columns of real matrices, in place or in a copy.
template <class T>
struct RealByComplex {
  using Real = RealOf<T>;

  const MixedBatch<T>& batch;
  Packing b, c;

  RealByComplex(const MixedBatch<T>& given, const GemmPlan& plan) : batch(given) {
    constexpr Parts parts = Parts::as_columns;
    if (plan.copies_b) b = Packing(batch.first.b, batch.axes, &Displacement::y, parts);
    if (plan.copies_c) c = Packing(batch.first.c, batch.axes, &Displacement::out, parts);
  }

  Index bytes() const { return b.bytes<T>() + c.bytes<T>(); }

  template <class Exec>
  void before(const Exec& exec, char* workspace) const {
    widen_into<T>(exec, b, batch.first.b.data, buffer_at<Real>(workspace, 0),
                  batch.first.conjugate_b);
  }

  template <class Visit>
  void for_each_product(char* workspace, const Visit& visit) const {
    const auto& p = batch.first;
    MixedBatch<Real> reals{{p.alpha.real(),
                            p.a,
                            {p.b.data.parts(), p.k(), 2 * p.n(), 2 * p.b.row_stride, 1},
                            p.beta.real(),
                            {parts_of(*p.c.data), p.m(), 2 * p.n(), 2 * p.c.row_stride, 1}},
                           batch.axes};
    for (Axis& axis : reals.axes.at) axis.step = {axis.step.x, 2 * axis.step.y, 2 * axis.step.out};
    if (b.reals > 0) b.redirect(reals.first.b, reals.axes, buffer_at<Real>(workspace, 0));
    if (c.reals > 0) {
      Real* const sums = buffer_at<Real>(workspace, b.bytes<T>());
      reals.first = reals.first.product_into(sums);
      c.redirect(reals.first.c, reals.axes, sums);
    }
    visit(reals);
  }

  template <class Exec>
  void after(const Exec& exec, char* workspace) const {
    if (c.reals == 0) return;
    finish_from<T>(exec, c, buffer_at<Real>(workspace, b.bytes<T>()), batch.first,
                   batch.first.conjugate_b && b.reals == 0);
  }
};

/// For a C that kernels cannot update, or could not update with a single rounding.
template <class Operand, class T, class Result>
struct StagedEpilogue {
  using Sum = std::conditional_t<std::is_same_v<Operand, AnyNumber>, T, Operand>;

  const GemmBatch<Operand, T, Result>& batch;
  Packing c{batch.first.c, batch.axes, &Displacement::out, parts_in<Sum>};

  Index bytes() const { return c.bytes<Sum>(); }

  template <class Exec>
  void before(const Exec&, char*) const {}

  template <class Visit>
  void for_each_product(char* workspace, const Visit& visit) const {
    Sum* const sums = buffer_at<Sum>(workspace, 0);
    GemmBatch<Operand, T, Sum> product{batch.first.product_into(sums), batch.axes};
    c.redirect(product.first.c, product.axes, sums);
    visit(product);
  }

  template <class Exec>
  void after(const Exec& exec, char* workspace) const {
    finish_from<Sum>(exec, c, buffer_at<RealOf<Sum>>(workspace, 0), batch.first);
  }
};

/// A kernel can keep only a small tile of each of many interleaved problems. So large ones are made
/// dense, and multiplied there.
template <class Operand, class T, class Result>
struct Deinterleave {
  /// Of the As, the Bs or the Cs. It is empty unless it is `wanted`.
  template <class E>
  struct DenseCopy : Packing {
    typename PointerFor<E>::type original;
    Index start, end;  ///< In the workspace.

    DenseCopy(bool wanted, const Matrix<E>& x, const Axes& axes, StepOf step, Index offset)
        : Packing(wanted ? Packing(x, axes, step, Parts::none, /*deinterleaves=*/true) : Packing()),
          original(x.data),
          start(offset),
          end(start + round_up(reals * AnyPointer(x.data).size, 256)) {}

    template <class Exec>
    void gather(const Exec& exec, char* workspace) const {
      if (reals == 0) return;
      const AnyPointer from = original;
      copy_words(exec, label, walk.reversed(), workspace + start, from.bytes, from.size);
    }
    void redirect(Matrix<E>& x, Axes& axes, char* workspace) const {
      if (reals > 0)
        Packing::redirect(x, axes, moved_to(original, buffer_at<char>(workspace, start)));
    }
  };
  static constexpr const char* label = "viewkit::gemm::deinterleave";

  const GemmBatch<Operand, T, Result>& batch;
  const GemmPlan& plan;
  DenseCopy<const Operand> a{plan.copies_a, batch.first.a, batch.axes, &Displacement::x, 0};
  DenseCopy<const Operand> b{plan.copies_b, batch.first.b, batch.axes, &Displacement::y, a.end};
  DenseCopy<Result> c{plan.copies_c, batch.first.c, batch.axes, &Displacement::out, b.end};

  Index bytes() const { return c.end; }

  template <class Exec>
  void before(const Exec& exec, char* workspace) const {
    a.gather(exec, workspace);
    b.gather(exec, workspace);
    if (batch.first.reads_c()) c.gather(exec, workspace);
  }

  template <class Visit>
  void for_each_product(char* workspace, const Visit& visit) const {
    auto dense = batch;
    a.redirect(dense.first.a, dense.axes, workspace);
    b.redirect(dense.first.b, dense.axes, workspace);
    c.redirect(dense.first.c, dense.axes, workspace);
    visit(dense);
  }

  template <class Exec>
  void after(const Exec& exec, char* workspace) const {
    if (c.reals == 0) return;
    copy_words(exec, label, c.walk, reinterpret_cast<char*>(c.original), workspace + c.start,
               sizeof(Result));
  }
};

inline bool is_stage(Route route) { return route >= Route::widen && route <= Route::split_k; }

/// Calls `visit` with the stage that the plan names. Only those that suit the types are compiled.
template <class Operand, class T, class Result, class Visit>
void with_stage(const GemmBatch<Operand, T, Result>& batch, const GemmPlan& plan,
                const Visit& visit) {
  constexpr bool is_mixed = std::is_same_v<Operand, AnyNumber>;
  if constexpr (is_mixed || is_atomic_entry<Result>) {
    if (plan.route == Route::staged_epilogue) visit(StagedEpilogue<Operand, T, Result>{batch});
  }
  if constexpr (is_blas_type<T> && !is_atomic_entry<Result>) {
    if (plan.route == Route::deinterleave) visit(Deinterleave<Operand, T, Result>{batch, plan});
  }
  if constexpr (is_mixed && std::is_same_v<T, Result>) {
    if (plan.route == Route::widen) visit(Widen<T>(batch, plan));
    if constexpr (is_complex<T>) {
      if (plan.route == Route::real_by_complex) visit(RealByComplex<T>(batch, plan));
    }
  } else if constexpr (is_blas_type<T> && std::is_same_v<T, Result>) {
    if (plan.route == Route::split_k) visit(SplitK<T>{batch, plan.piece.k});
  }
}

}  // namespace viewkit::detail
