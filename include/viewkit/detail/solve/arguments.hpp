// From the Views of a batched solve to its operands, and the checks on the way.
#pragma once

#include <array>
#include <tuple>

#include <viewkit/detail/solve/dispatch.hpp>
#include <viewkit/detail/solve/signatures.hpp>

// For an argument that has the type `View` and is called `name`. `As` is the type of the matrices.

#define VIEWKIT_ASSERT_STACK(function, name, As)                                 \
  static_assert(detail::is_view_of_ranks<As, 2>,                                 \
                function ": " name " must be a Kokkos::View of rank 2 or more"); \
  VIEWKIT_ASSERT_BLAS_VIEW(function, name, As)

#define VIEWKIT_ASSERT_INDICES(function, name, View, As, least, most, what) \
  static_assert(detail::solve::has_batch_and<View, As, least, most>,        \
                function ": " name " must be a View with " what " for each matrix")

#define VIEWKIT_ASSERT_ONE_EACH(function, name, View, As) \
  VIEWKIT_ASSERT_INDICES(function, name, View, As, 0, 0, "one number")
#define VIEWKIT_ASSERT_VECTORS(function, name, View, As) \
  VIEWKIT_ASSERT_INDICES(function, name, View, As, 1, 1, "a vector")
#define VIEWKIT_ASSERT_SIDES(function, name, View, As)                            \
  VIEWKIT_ASSERT_INDICES(function, name, View, As, 1, 2, "a vector or a matrix"); \
  VIEWKIT_ASSERT_SCALARS(function, name, View, As)

/// An output with a matrix for each problem.
#define VIEWKIT_ASSERT_RESULTS(function, name, View, As)              \
  VIEWKIT_ASSERT_INDICES(function, name, View, As, 2, 2, "a matrix"); \
  VIEWKIT_ASSERT_SCALARS(function, name, View, As);                   \
  VIEWKIT_ASSERT_WRITABLE(function, name, View)

/// An output with a status or a rank for each problem.
#define VIEWKIT_ASSERT_STATUS(function, name, View, As) \
  VIEWKIT_ASSERT_ONE_EACH(function, name, View, As);    \
  VIEWKIT_ASSERT_INT(function, name, View);             \
  VIEWKIT_ASSERT_WRITABLE(function, name, View)

/// An output with a vector of real values for each problem.
#define VIEWKIT_ASSERT_VALUES(function, View, As)       \
  VIEWKIT_ASSERT_VECTORS(function, "values", View, As); \
  VIEWKIT_ASSERT_REALS(function, "values", View, As);   \
  VIEWKIT_ASSERT_WRITABLE(function, "values", View)

namespace viewkit::detail::solve {

/// Whether a View may have the batch indices of As, followed by `least` to `most` others.
template <class View, class As, int least, int most, bool = is_view<As>>
inline constexpr bool has_batch_and = false;
template <class View, class As, int least, int most>
inline constexpr bool has_batch_and<View, As, least, most, true> =
    rank_of<As> == any_rank
        ? is_view<View>
        : is_view_of_ranks<View, rank_of<As> - 2 + least, rank_of<As> - 2 + most>;

/// Rows and columns are counted in an int.
inline constexpr Index most_side = Index{1} << 30;

/// The extents that an argument has after those of the batch. The matrices are m x n, and k is
/// min(m, n). Right-hand sides have `any` number of columns, or no such index.
enum class Side { none, m, n, k, any };

template <class View, bool is_output>
struct BatchedArgument : Argument<View> {
  Side rows;
  Side columns;
};

template <class View>
BatchedArgument<View, false> input(const char* name, const View& view, Side rows = Side::none,
                                   Side columns = Side::none) {
  return {{name, view}, rows, columns};
}

template <class View>
BatchedArgument<View, true> output(const char* name, const View& view, Side rows = Side::none,
                                   Side columns = Side::none) {
  return {{name, view}, rows, columns};
}

/// Throws if an output overlaps itself or an earlier argument.
template <class Earlier, class View, bool is_output, class... Later>
void require_separate_outputs(const char* function, const Earlier& earlier,
                              const BatchedArgument<View, is_output>& next, const Later&... later) {
  if constexpr (is_output) {
    std::apply([&](const auto&... all) { require_separate_output(function, next, all...); },
               earlier);
  }
  if constexpr (sizeof...(Later) > 0)
    require_separate_outputs(function, std::tuple_cat(earlier, std::tie(next)), later...);
}

/// A Call that turns its arguments into operands, and throws if their extents disagree or an output
/// overlaps. The matrices come first, and set the batch and the sides. Inputs precede outputs.
template <class Exec, class Matrices, class... Others>
class BatchedCall : Call<Exec> {
 public:
  BatchShape shape;
  std::array<Operand, 1 + sizeof...(Others)> operands;

  BatchedCall(const Exec& exec, const char* function, const Matrices& a, const Others&... others)
      : Call<Exec>(exec, function, a.view, others.view...), exec_(exec), function_(function) {
    require_rank(function, a.name, a.view, 2, max_rank);
    shape.rank = rank_in(a.view) - 2;
    for (int d = 0; d < shape.rank; ++d) shape.extents[d] = extent_of(a.view, d);
    const Operand matrices = unchecked(a);
    if (a.rows == a.columns && matrices.rows != matrices.columns)
      fail(function, a.text(), " must hold square matrices");
    operands = {matrices, checked(others, matrices.rows, matrices.columns, a)...};
    require_separate_outputs(function, std::tie(), a, others...);
  }

  /// Throws unless the argument has the extents of the batch, followed by those of `own`.
  template <class View, class Reason>
  void require_extents(const Argument<View>& argument, const Shape& own,
                       const Argument<Reason>& reason) const {
    Shape wanted;
    for (int d = 0; d < shape.rank; ++d) wanted.extents[wanted.rank++] = shape.extents[d];
    for (int d = 0; d < own.rank; ++d) wanted.extents[wanted.rank++] = own.extents[d];
    if (!shape_of(argument.view).has_extents_of(wanted)) {
      fail(function_, argument.text(),
           wanted.rank == 0 ? " must have rank 0" : " must have the extents ",
           wanted.rank == 0 ? "" : extents_text(wanted), ", to go with ", reason.text());
    }
  }

  template <class Algorithm>
  void run(const Batch<Algorithm>& batch, Arithmetic arithmetic) const {
    run_batch(exec_, function_, batch, arithmetic);
  }

 private:
  template <class Other>
  Operand checked(const Other& x, Index m, Index n, const Matrices& a) const {
    const auto extent = [&](Side side) {
      return side == Side::m ? m : side == Side::n ? n : lesser(m, n);
    };
    const int indices = x.rows == Side::none ? 0 : x.columns == Side::none ? 1 : 2;
    Shape own{indices, {extent(x.rows), extent(x.columns)}};
    if (x.columns == Side::any) {
      require_rank(function_, x.name, x.view, shape.rank + 1, shape.rank + 2);
      own.rank = rank_in(x.view) - shape.rank;
      if (own.rank == 2) own.extents[1] = unchecked(x).columns;
    }
    require_extents(x, own, a);
    return unchecked(x);
  }

  template <class View>
  Operand unchecked(const Argument<View>& argument) const {
    using Element = KernelElementOf<View>;
    const Shape all = shape_of(argument.view);
    const int d = greater(shape.rank, 0);  // GCC 14 would warn of a negative one.
    const auto extent = [&](int e) { return e < all.rank ? all.extents[e] : 1; };
    const auto stride = [&](int e) { return e < all.rank ? all.strides[e] : 1; };
    if (greater(extent(d), extent(d + 1)) > most_side)
      fail(function_, argument.text(), " has more than 2^30 rows or columns");
    Operand operand{const_cast<Element*>(pointer_of<const Element>(argument.view)),
                    sizeof(Element),
                    extent(d),
                    extent(d + 1),
                    stride(d),
                    stride(d + 1)};
    for (int e = 0; e < d && all.size() > 0; ++e) operand.steps[e] = all.strides[e];
    return operand;
  }

  const Exec& exec_;
  const char* function_;
};

inline void require_rcond(const char* function, double rcond) {
  if (is_nan_value(rcond)) fail(function, "rcond is NaN");
}

}  // namespace viewkit::detail::solve
