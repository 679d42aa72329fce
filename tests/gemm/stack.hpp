// Stacks of matrices in awkward storage, and the check of a batch of products.
#pragma once

#include <catch2/catch_test_macros.hpp>

#include "reference.hpp"

namespace viewkit::test {

template <class T>
using Stack = Kokkos::View<T***, Kokkos::LayoutStride>;

/// A stack of matrices, stored as a matrix with one row for each: with Storage::column_major, they
/// are interleaved as in LayoutLeft.
template <class T>
struct TestStack {
  TestMatrix<T> values;
  Index rows;
  Index columns;
  bool by_columns;

  TestStack(Index count, Index height, Index width, Storage storage, bool column_major)
      : values(count, height * width, storage),
        rows(height),
        columns(width),
        by_columns(column_major) {}

  auto matrix(Index number) const {
    return [this, number](Index i, Index j) {
      return values(number, by_columns ? i + j * rows : i * columns + j);
    };
  }
  Stack<T> view() const {
    const auto flat = values.view();
    const Index step = flat.stride(1);
    return Stack<T>(flat.data(), Kokkos::LayoutStride(values.rows(), flat.stride(0), rows,
                                                      by_columns ? step : step * columns, columns,
                                                      by_columns ? step * rows : step));
  }
};

/// What kernels are given for such stacks.
template <class Element, class T>
detail::GemmBatch<Element> batch_of(T alpha, const Stack<T>& as, const Stack<T>& bs, T beta,
                                    const Stack<T>& cs) {
  const auto first = [](const Stack<T>& x) {
    return Kokkos::subview(x, 0, Kokkos::ALL, Kokkos::ALL);
  };
  const auto step = [](const Stack<T>& x) { return static_cast<Index>(x.stride(0)); };
  const auto problem = detail::gemm_problem(alpha, detail::operand_of(first(as)),
                                            detail::operand_of(first(bs)), beta, first(cs));
  return {problem.template as<Element>(),
          {1, {{static_cast<Index>(cs.extent(0)), {step(as), step(bs), step(cs)}}}}};
}

/// `multiply(alpha, as, bs, beta, cs)` must give exact products of whole numbers.
template <class T, class Multiply>
void check_batch(std::mt19937& random, Index count, Index m, Index n, Index k, Storage storage,
                 const Multiply& multiply) {
  const auto flip = [&] { return storage != Storage::row_major && random() % 3 == 0; };
  const bool by_columns[] = {flip(), flip(), flip()};
  const T alpha(2), beta(random() % 2 * 3);
  CAPTURE(count, m, n, k, storage, by_columns, beta);
  TestStack<T> as(count, m, k, storage, by_columns[0]), bs(count, k, n, storage, by_columns[1]);
  TestStack<T> cs(count, m, n, storage, by_columns[2]);
  as.values.randomise(random, true);
  bs.values.randomise(random, true);
  if (beta != T(0)) cs.values.randomise(random, true);
  const TestStack<T> before = cs;

  multiply(alpha, as.view(), bs.view(), beta, cs.view());
  CHECK(cs.values.download());
  Index wrong = 0;
  for (Index e = 0; e < count * m * n; e += 1 + k / 64 * 100) {
    const Index number = e / (m * n), i = e / n % m, j = e % n;
    Wide expected =
        widen(alpha) * reference_entry(as.matrix(number), bs.matrix(number), k, i, j).value;
    if (beta != T(0)) expected += widen(beta) * widen(before.matrix(number)(i, j));
    wrong += widen(cs.matrix(number)(i, j)) != expected;
  }
  CHECK(wrong == 0);
}

}  // namespace viewkit::test
