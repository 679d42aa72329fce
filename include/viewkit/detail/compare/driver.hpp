// The part of compare that does not depend on the element types.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <viewkit/detail/compare/kernel.hpp>
#include <viewkit/detail/core/raw_view.hpp>
#include <viewkit/detail/kokkos/workspace.hpp>

namespace viewkit::detail {

struct CompareOperand {
  RawView view;
  bool is_reachable;  ///< By the execution space that compares.
  Copier copy;
  bool is_scalar = false;  ///< One element, and all strides zero.
};

struct MergeTallies {
  using value_type = Tally;
  const Tally* tallies;

  KOKKOS_FUNCTION void operator()(Index i, Tally& sum) const { sum.merge(tallies[i]); }
  KOKKOS_FUNCTION void init(Tally& tally) const { tally = Tally(); }
  KOKKOS_FUNCTION void join(Tally& sum, const Tally& other) const { sum.merge(other); }
  // For Kokkos 3, which has a barrier on either side of this call.
  KOKKOS_FUNCTION void join(volatile Tally& sum, const volatile Tally& other) const {
    const_cast<Tally&>(sum).merge(const_cast<const Tally&>(other));
  }
};

/// Both Views are within reach of `exec`.
template <class Exec>
Tally tally_within(const Exec& exec, const CompareLauncher<Exec>& launcher, const RawView& actual,
                   const RawView& expected, const Allowance& allowance, Index first_position) {
  const ComparePlan plan =
      plan_compare(actual.shape, expected.shape, launcher.task_length, first_position);
  const Index workers = compare_workers(exec, plan.task_count);
  const Workspace<Exec> workspace(exec, workers * sizeof(Tally));
  auto* const tallies = workspace.template data<Tally>();
  launcher.launch(exec, actual.data, expected.data, plan, allowance, tallies, workers);

  Tally sum;
  if constexpr (runs_on_host<Exec>) {
    fence(exec, "viewkit::compare");
    for (Index i = 0; i < workers; ++i) sum.merge(tallies[i]);
  } else {
    // Reducing into a plain variable would fence every instance on older versions of Kokkos.
    const Kokkos::View<Tally, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>> to(&sum);
    Kokkos::parallel_reduce("viewkit::compare::merge", Range<Exec>(exec, 0, workers),
                            MergeTallies{tallies}, to);
    fence(exec, "viewkit::compare");
  }
  return sum;
}

/// An operand that `exec` cannot reach is brought over a bounded piece at a time.
template <class Exec>
Tally tally(const Exec& exec, const CompareLauncher<Exec>& launcher, const CompareOperand& actual,
            const CompareOperand& expected, const Allowance& allowance, Index first_position) {
  const Shape& shape = actual.view.shape;
  Index limit = shape.size();
  for (const CompareOperand* operand : {&actual, &expected}) {
    if (operand->is_reachable || operand->is_scalar) continue;
    limit = lesser(limit, divide_up(16 << 20, operand->view.element_size));
  }

  const auto bring = [&](const CompareOperand& operand, const Piece& piece,
                         std::optional<Workspace<Exec>>& room) {
    const RawView part = operand.view.part(piece);
    if (operand.is_reachable) return part;
    RawView from = part;
    if (operand.is_scalar) from.shape = Shape{};
    RawView to = from.packed_at(room.emplace(exec, from.bytes()).template data<char>(),
                                runs_on_host<Exec> ? Memory::host : Memory::device);
    operand.copy(to, from);
    if (operand.is_scalar) to.shape = part.shape;
    return to;
  };
  Tally sum;
  for_each_piece(shape, limit, [&](const Piece& piece) {
    std::optional<Workspace<Exec>> rooms[2];
    sum.merge(tally_within(exec, launcher, bring(actual, piece, rooms[0]),
                           bring(expected, piece, rooms[1]), allowance,
                           first_position + piece.first));
  });
  return sum;
}

#define VIEWKIT_INSTANTIATE_TALLY(Exec, PREFIX)                                        \
  PREFIX Tally tally(const Exec&, const CompareLauncher<Exec>&, const CompareOperand&, \
                     const CompareOperand&, const Allowance&, Index);

VIEWKIT_FOR_EACH_SPACE(VIEWKIT_INSTANTIATE_TALLY, extern template)

/// The result for one part of the data. Parts merge by Tally::merge and by joining their lists.
struct Findings {
  Tally tally;
  std::vector<Mismatch> first_mismatches;  ///< Without indices.
  std::string shape_error;
};

using DescribePair = Mismatch (*)(const void* actual, const void* expected);

/// Fetches the elements that `tally` lists.
std::vector<Mismatch> describe_mismatches(const Tally& tally, const CompareOperand& actual,
                                          const CompareOperand& expected, DescribePair describe,
                                          Index first_position);

/// `shape` has the extents of the whole, which the positions in `findings` refer to.
Comparison make_comparison(Findings findings, const Shape& shape, const Tolerance& tolerance);

}  // namespace viewkit::detail
