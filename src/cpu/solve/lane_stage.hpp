// Any algorithm on as many problems at a time as a vector has lanes.
#pragma once

#include "cpu/solve/pack.hpp"

namespace viewkit::detail::cpu {

/// Packs a group of problems into SIMD lanes and back, for solve::Elements::stage.
template <class Simd, class T>
struct LaneStage {
  using Integers = typename LaneVector<Simd>::Integers;
  template <class Element>
  using Packed =
      std::conditional_t<std::is_same_v<Element, int>, Integers, LaneNumber<Simd, Element>>;

  const solve::Operands& batch;
  const solve::WorkspaceLayout& layout;
  Packed<T>* elements;
  solve::BatchRange group;

  template <class Element>
  VIEWKIT_INLINE solve::StridedBatch<Element> given(const solve::Operand& operand) const {
    return operand.run<Element>(batch.shape, group.run).from(group.first);
  }
  template <class Element>
  VIEWKIT_INLINE Matrix<Packed<Element>> matrix(int number) const {
    return {reinterpret_cast<Packed<Element>*>(elements + layout.offsets[number]),
            batch.at[number].rows, batch.at[number].columns, layout.pitches[number], 1};
  }
  template <class Element>
  VIEWKIT_INLINE void load(int number) const {
    const solve::Operand& x = batch.at[number];
    if (x.is_read)
      pack_lanes<Simd>(given<Element>(x), group.count, matrix<Element>(number), x.is_lower);
  }
  template <class Element>
  VIEWKIT_INLINE void store(int number) const {
    const solve::Operand& x = batch.at[number];
    if (x.is_written)
      unpack_lanes<Simd>(matrix<Element>(number), given<Element>(x), group.count, x.is_lower);
  }
  template <class Work>
  VIEWKIT_INLINE void work(const Work& solve) const {
    Integers status = Integers{} + solve();
    if (batch.status.data)
      unpack_lanes<Simd>(Matrix<Integers>{&status, 1, 1, 1, 1}, given<int>(batch.status),
                         group.count);
  }
};

/// Calls visit(group) for each group of up to Simd::lanes problems in a range.
template <class Simd, class Visit>
VIEWKIT_INLINE void for_each_group(const solve::BatchRange& range, const Visit& visit) {
  for (Index done = 0; done < range.count; done += Simd::lanes) {
    visit(solve::BatchRange{range.run, range.first + done,
                            lesser<Index>(Simd::lanes, range.count - done)});
  }
}

template <class Simd, int tile_width, class Algorithm, class T = typename Algorithm::Scalar>
void run_in_lanes(const solve::Batch<Algorithm>& batch, const solve::BatchRange& range,
                  void* workspace) {
  const solve::WorkspaceLayout layout(batch, /*has_lanes=*/true);
  const Algorithm algorithm = batch.algorithm;
  for_each_group<Simd>(range, [&](const solve::BatchRange& group) VIEWKIT_INLINED {
    Algorithm::stage(
        LaneStage<Simd, T>{batch, layout, static_cast<LaneNumber<Simd, T>*>(workspace), group},
        [&](auto... matrices) VIEWKIT_INLINED {
          return algorithm.run(solve::TiledThread<tile_width>(), matrices...);
        });
  });
}

}  // namespace viewkit::detail::cpu
