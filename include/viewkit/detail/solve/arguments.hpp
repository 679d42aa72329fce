// From the Views of a solve to its matrices, and the checks on the way.
#pragma once

#include <viewkit/detail/kokkos/operand.hpp>
#include <viewkit/detail/reduce/signatures.hpp>
#include <viewkit/detail/solve/batch.hpp>

// For an argument that has the type `View` and is called `name`. `A` is the type of the matrices.

#define VIEWKIT_ASSERT_MATRICES(function, name, View, rank) \
  VIEWKIT_ASSERT_RANK(function, name, View, rank);          \
  VIEWKIT_ASSERT_BLAS_VIEW(function, name, View)

#define VIEWKIT_ASSERT_COLUMNS(function, name, View, A, least, most)                \
  static_assert(detail::is_view_of_ranks<View, least, most>,                        \
                function ": " name " must be a View of rank " #least " or " #most); \
  static_assert(std::is_same_v<detail::ElementOf<View>, detail::ElementOf<A>>,      \
                function ": " name " must have the element type of the matrix")

#define VIEWKIT_ASSERT_INTS(function, name, View, rank)     \
  static_assert(detail::solve::is_view_of_ints<View, rank>, \
                function ": " name " must be a View of int of rank " #rank)

namespace viewkit::detail::solve {

template <class T, int rank, bool = is_view_of_rank<T, rank>>
inline constexpr bool is_view_of_ints = false;
template <class View, int rank>
inline constexpr bool is_view_of_ints<View, rank, true> = std::is_same_v<ElementOf<View>, int>;

/// The indices of a View from `first` on, as a matrix. What it lacks has an extent of 1.
template <int first = 0, class View, class T = KernelElementOf<View>>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> columns_of(const View& view) {
  const bool has_rows = rank_in(view) > first, has_columns = rank_in(view) > first + 1;
  const auto given = operand_of(view);
  return {const_cast<T*>(pointer_of<const T>(view)), given.extent(first), given.extent(first + 1),
          has_rows ? given.stride(first) : 1, has_columns ? given.stride(first + 1) : 1};
}

template <class View>
Stack<KernelElementOf<View>> stack_of(const View& view) {
  return {columns_of<1>(view), shape_of(view).size() == 0 ? 0 : stride_of(view, 0)};
}

/// Rows and columns are counted in an int.
inline constexpr Index most_side = Index{1} << 30;

/// Throws unless a View has the first of these extents, as many as it has. `reason` is the argument
/// from which they come.
template <class View, class Other>
void require_extents(const char* function, const Argument<View>& argument,
                     const std::array<Index, 3>& extents, const Argument<Other>& reason) {
  const Shape shape = shape_of(argument.view);
  const Shape wanted{shape.rank, {extents[0], extents[1], extents[2]}};
  if (!shape.has_extents_of(wanted)) {
    fail(function, argument.text(), " must have the extents ", extents_text(wanted),
         ", to go with ", reason.text());
  }
  if (greater(shape.extents[1], shape.extents[2]) > most_side)
    fail(function, argument.text(), " has more than 2^30 rows or columns");
}

/// A batch with only its matrices so far. Throws unless they are square where they have to be.
template <class As>
auto batch_for(const char* function, Method method, Job job, const Argument<As>& as) {
  require_rank(function, as.name, as.view, 3);
  const Batch<KernelElementOf<As>> batch{method, job, extent_of(as.view, 0), stack_of(as.view)};
  if (method != Method::least_squares && batch.m() != batch.n())
    fail(function, as.text(), " must be count x n x n");
  require_extents(function, as, {batch.count, batch.m(), batch.n()}, as);
  return batch;
}

/// What an argument has for each of As, as the least and the greatest rank that it then has.
struct Each {
  int least;
  int most;
};
inline constexpr Each one_entry{1, 1}, one_column{2, 2}, some_columns{2, 3};

/// The stack of such an argument. Columns are as long as those of As.
template <class View, class As>
auto stack_beside(const char* function, const Argument<View>& argument, Each each,
                  const Argument<As>& as) {
  require_rank(function, argument.name, argument.view, each.least, each.most);
  const auto stack = stack_of(argument.view);
  const Shape shape = shape_of(as.view);
  require_extents(function, argument, {shape.extents[0], shape.extents[1], stack.first.columns},
                  as);
  return stack;
}

}  // namespace viewkit::detail::solve
