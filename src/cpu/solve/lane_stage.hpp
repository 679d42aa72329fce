// Any algorithm on as many problems at a time as a vector has lanes.
#pragma once

#include "cpu/solve/pack.hpp"

namespace viewkit::detail::cpu {

/// A stage of solve::Elements for a group of problems.
template <class Simd>
struct LaneStage {
  using Number = Across<Simd>;
  using Integers = typename Number::Integers;
  template <class Element>
  using Packed = std::conditional_t<std::is_same_v<Element, int>, Integers, Number>;

  const solve::Operands& batch;
  const solve::Slot& slot;
  Number* cells;
  solve::Stretch group;

  template <class Element>
  VIEWKIT_INLINE solve::Stack<Element> given(const solve::Operand& operand) const {
    return operand.run<Element>(batch.shape, group.run).from(group.first);
  }
  template <class Element>
  VIEWKIT_INLINE Matrix<Packed<Element>> matrix(int number) const {
    return {reinterpret_cast<Packed<Element>*>(cells + slot.offsets[number]), batch.at[number].rows,
            batch.at[number].columns, slot.pitches[number], 1};
  }
  template <class Element>
  VIEWKIT_INLINE void load(int number) const {
    const solve::Operand& x = batch.at[number];
    if (x.is_read) pack_lanes(given<Element>(x), group.count, matrix<Element>(number), x.is_lower);
  }
  template <class Element>
  VIEWKIT_INLINE void store(int number) const {
    const solve::Operand& x = batch.at[number];
    if (x.is_written)
      unpack_lanes(matrix<Element>(number), given<Element>(x), group.count, x.is_lower);
  }
  template <class Work>
  VIEWKIT_INLINE void work(const Work& solve) const {
    Integers status = Integers{} + solve();
    if (batch.status.data)
      unpack_lanes(Matrix<Integers>{&status, 1, 1, 1, 1}, given<int>(batch.status), group.count);
  }
};

/// Calls visit(group) for each few problems of a stretch.
template <class Simd, class Visit>
VIEWKIT_INLINE void for_each_group(const solve::Stretch& stretch, const Visit& visit) {
  for (Index done = 0; done < stretch.count; done += Simd::lanes) {
    visit(solve::Stretch{stretch.run, stretch.first + done,
                         lesser<Index>(Simd::lanes, stretch.count - done)});
  }
}

template <class Simd, int tile_width, class Algorithm>
void run_across(const solve::Batch<Algorithm>& batch, const solve::Stretch& stretch,
                void* workspace) {
  const solve::Slot slot(batch, /*has_lanes=*/true);
  const Algorithm algorithm = batch.algorithm;
  for_each_group<Simd>(stretch, [&](const solve::Stretch& group) VIEWKIT_INLINED {
    Algorithm::stage(LaneStage<Simd>{batch, slot, static_cast<Across<Simd>*>(workspace), group},
                     [&](auto... matrices) VIEWKIT_INLINED {
                       return algorithm.run(solve::Solo<tile_width>(), matrices...);
                     });
  });
}

}  // namespace viewkit::detail::cpu
