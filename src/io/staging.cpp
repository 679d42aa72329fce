#include "io/staging.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <exception>

namespace viewkit::detail::io {
namespace {

/// Page faults are most of the cost of filling new memory from the page cache.
void ask_for_huge_pages(const RawView& view) {
  constexpr Index page = 2 << 20;
  const auto lead = static_cast<Index>(-reinterpret_cast<std::uintptr_t>(view.data) % page);
  const Index length = (view.bytes() - lead) / page * page;
  if (view.memory == Memory::host && length > 0) ::madvise(view.data + lead, length, MADV_HUGEPAGE);
}

}  // namespace

void require_fit(const File& file, const Target& target, const Shape& shape) {
  const Shape& required = target.required;
  if (target.exists && !shape.has_extents_of(required))
    file.fail("the array is ", extents_text(shape), ", but the View is ", extents_text(required));
  if (target.has_any_rank ? shape.rank > required.rank : shape.rank != required.rank) {
    file.fail("the array (", extents_text(shape), ") has rank ", shape.rank,
              ", but must have rank ", required.rank, target.has_any_rank ? " or less" : "");
  }
  for (int d = 0; d < shape.rank; ++d) {
    if (required.extents[d] != Target::any_extent && required.extents[d] != shape.extents[d]) {
      file.fail("the array is ", extents_text(shape), ", but the View's type fixes extent ", d,
                " at ", required.extents[d]);
    }
  }
}

RawView create_view(const File& file, const Target& target, const Shape& shape) {
  require_fit(file, target, shape);
  try {
    const RawView view = target.allocate(shape);
    if (!target.exists) ask_for_huge_pages(view);
    return view;
  } catch (const std::exception& cause) {
    file.fail("cannot allocate an array of ", extents_text(shape), ": ", cause.what());
  }
}

}  // namespace viewkit::detail::io
