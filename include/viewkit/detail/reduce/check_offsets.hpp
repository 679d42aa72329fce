// Looks for the first offset that segmented_dot would have to clamp, or that decreases.
#pragma once

#include <string>

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/reduce/offsets.hpp>

namespace viewkit::detail::reduce {

struct BadOffset {
  static constexpr Index none = INT64_MAX;

  Index position = none;
  Index offset = 0;
  Index previous = 0;

  KOKKOS_FORCEINLINE_FUNCTION void join(const BadOffset& other) {
    if (other.position < position) *this = other;
  }
};

struct FindBadOffset : Reduction<BadOffset, MemberJoin> {
  Offsets offsets;

  KOKKOS_FUNCTION void operator()(Index i, BadOffset& first) const {
    const BadOffset here{i, offsets.unclamped(i), i == 0 ? 0 : offsets.unclamped(i - 1)};
    if (here.offset < here.previous || here.offset > offsets.limit()) first.join(here);
  }
};

/// What the offsets must do and do not, or nothing if they are valid.
template <class Exec>
std::string fault_in(const Exec& exec, const Offsets& offsets) {
  const BadOffset bad = reduce_range(exec, "viewkit::check_offsets", offsets.segments() + 1,
                                     FindBadOffset{{}, offsets});
  if (bad.position == BadOffset::none) return {};
  const std::string entry = ", but entry " + std::to_string(bad.position) + " is " +
                            (bad.offset == INT64_MAX ? "at least " : "") +
                            std::to_string(bad.offset);
  if (bad.offset >= 0 && bad.offset < bad.previous) {
    return "must not decrease" + entry + " after " + std::to_string(bad.previous);
  }
  return "must lie between 0 and the number of elements, " + std::to_string(offsets.limit()) +
         entry;
}

VIEWKIT_FOR_SPACES(extern template, fault_in)

}  // namespace viewkit::detail::reduce
