// A Householder reflection with a lane for each column.
#pragma once

#include <viewkit/detail/solve/cpu_solves.hpp>

#include "cpu/gemm/simd.hpp"

namespace viewkit::detail::cpu {

template <class Simd, class Real = typename Simd::Real>
solve::Heaviest<Real> reflect_columns(Real head, Real weight, const Matrix<Real>& given_v,
                                      const Matrix<Real>& given_x) {
  using Pack = typename Simd::Pack;
  const Matrix<Real> v = given_v, x = given_x;  // A vector store could alias the caller's.

  // Adds up the rows below the first, in several chains at once.
  const auto sum_rows = [&](const auto& add) VIEWKIT_INLINED {
    Pack sums[4] = {};
    const auto fours = static_cast<int>((x.rows - 1) / 4);
    solve::add_in_chains(sums, 0, fours, [&](int four) VIEWKIT_INLINED {
      VIEWKIT_IN_REGISTERS
      for (int r = 0; r < 4; ++r) sums[r] = add(1 + 4 * four + r, sums[r]);
    });
    for (Index i = 1 + 4 * fours; i < x.rows; ++i) sums[0] = add(i, sums[0]);
    return sums[0] + sums[1] + (sums[2] + sums[3]);
  };

  solve::Heaviest<Real> longest;
  for (int j = 0; j < x.columns; j += Simd::lanes) {
    const auto count = static_cast<int>(lesser<Index>(Simd::lanes, x.columns - j));
    const auto row = [&](Index i) VIEWKIT_INLINED { return x.data + i * x.row_stride + j; };
    const auto add_row = [&](Index i, Real factor, Pack sum) VIEWKIT_INLINED {
      return Simd::multiply_add(Simd::broadcast(factor), Simd::load(row(i), count), sum);
    };
    const Pack dots =
        add_row(0, head, sum_rows([&](Index i, Pack sum) { return add_row(i, v(i, 0), sum); }));
    const Pack steps = dots * Simd::broadcast(-weight);

    const auto update = [&](Index i, Real factor) VIEWKIT_INLINED {
      const Pack updated =
          Simd::multiply_add(Simd::broadcast(factor), steps, Simd::load(row(i), count));
      Simd::store(row(i), updated, count);
      return updated;
    };
    update(0, head);
    const Pack squares = sum_rows([&](Index i, Pack sum) VIEWKIT_INLINED {
      const Pack updated = update(i, v(i, 0));
      return Simd::multiply_add(updated, updated, sum);
    });
    for (int lane = 0; lane < count; ++lane)
      longest.offer(solve::weight_of<Real>(squares[lane]), j + lane);
  }
  return longest;
}

}  // namespace viewkit::detail::cpu
