// Looks for the first offset that segmented_dot would have to clamp, or that decreases.
#pragma once

#include <string>

#include <viewkit/detail/fail.hpp>
#include <viewkit/detail/reduce/offsets.hpp>
#include <viewkit/detail/reduce/reducer.hpp>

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

/// `name` is how the message refers to the View.
template <class Exec>
void require_valid(const Exec& exec, const Offsets& offsets, const std::string& name) {
  constexpr const char* function = "viewkit::check_offsets";
  BadOffset bad;
  Kokkos::parallel_reduce(function, Range<Exec>(exec, 0, offsets.segments() + 1),
                          FindBadOffset{{}, offsets}, bad);
  if (bad.position == BadOffset::none) return;
  if (bad.offset >= 0 && bad.offset < bad.previous) {
    fail(function, name, " must not decrease, but entry ", bad.position, " is ", bad.offset,
         " after ", bad.previous);
  }
  fail(function, name, " must lie between 0 and the number of elements, ", offsets.limit(),
       ", but entry ", bad.position, " is ", bad.offset == INT64_MAX ? "at least " : "",
       bad.offset);
}

#define VIEWKIT_REQUIRE_VALID(Exec, PREFIX) \
  PREFIX template void require_valid(const Exec&, const Offsets&, const std::string&);

VIEWKIT_FOR_EACH_SPACE(VIEWKIT_REQUIRE_VALID, extern)

}  // namespace viewkit::detail::reduce
