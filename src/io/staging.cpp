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

RawView create_view(const File& file, const Target& target, const Shape& shape) {
  if (shape.rank != target.required.rank) {
    file.fail("the array (", extents_text(shape), ") has rank ", shape.rank,
              ", but the View has rank ", target.required.rank);
  }
  for (int d = 0; d < shape.rank; ++d) {
    const Index required = target.required.extents[d];
    if (required != Target::any_extent && required != shape.extents[d]) {
      file.fail("the array is ", extents_text(shape), ", but the View's type fixes extent ", d,
                " at ", required);
    }
  }
  try {
    const RawView view = target.allocate(shape);
    ask_for_huge_pages(view);
    return view;
  } catch (const std::exception& cause) {
    file.fail("cannot allocate a View of ", extents_text(shape), ": ", cause.what());
  }
}

}  // namespace viewkit::detail::io
