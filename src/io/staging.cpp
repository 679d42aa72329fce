#include "io/staging.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <exception>

#include "io/number.hpp"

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

RawView in_file_order(RawView view, bool fortran_order) {
  if (fortran_order) {
    std::reverse(view.shape.extents, view.shape.extents + view.shape.rank);
    std::reverse(view.shape.strides, view.shape.strides + view.shape.rank);
  }
  return view;
}

ElementBytes::ElementBytes(Source source, NumberType type, bool fortran_order)
    : source_(std::move(source)), type_(type) {
  const RawView view = source_.view = in_file_order(source_.view, fortran_order);
  const Index limit = piece_limit(size_of(type));
  for_each_piece(view.shape, limit, [&](const Piece& piece) { pieces_.push_back(piece); });
  if (!source_.staging && !is_host_run(view))
    source_.staging = piece_buffer(view.shape, limit, view.element_size);
  if (type != source_.type) converted_ = piece_buffer(view.shape, limit, size_of(type));
}

std::string_view ElementBytes::next() {
  if (given_ == pieces_.size()) return {};
  const RawView part = source_.view.part(pieces_[given_++]);
  char* data = part.data;
  if (!is_host_run(source_.view)) {
    data = source_.staging.get();
    source_.copy(part.packed_at(data), part);
  }
  if (converted_) {
    convert_exactly(source_.type, data, type_, converted_.get(), part.shape.size());
    data = converted_.get();
  }
  return {data, static_cast<std::size_t>(part.shape.size() * size_of(type_))};
}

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
