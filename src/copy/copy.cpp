#include <viewkit/detail/copy/copy.hpp>

#include <atomic>
#include <functional>

#include <viewkit/detail/io/views.hpp>

namespace viewkit::detail {

CopyPlan plan_copy(const Shape& destination, const Shape& source) {
  const Shape ordered_to = destination.in_memory_order_of(destination);
  const Shape ordered_from = source.in_memory_order_of(destination);

  // Merge the neighbouring dimensions that are one run on both sides.
  Shape to;
  Shape from;
  for (int d = 0; d < destination.rank; ++d) {
    const Index extent = ordered_to.extents[d];
    if (extent == 1) continue;
    const bool continues = to.rank > 0 &&
                           to.strides[to.rank - 1] == extent * ordered_to.strides[d] &&
                           from.strides[to.rank - 1] == extent * ordered_from.strides[d];
    if (!continues) to.extents[to.rank++] = 1;
    to.extents[to.rank - 1] *= extent;
    to.strides[to.rank - 1] = ordered_to.strides[d];
    from.strides[to.rank - 1] = ordered_from.strides[d];
  }

  CopyPlan plan{{{}, 0, 1}, {{}, 0, 1}, 1, 1};
  const int across = to.rank - 1;
  int down = across - 1;
  for (int d = 0; d < across; ++d) {
    if (from.strides[d] < from.strides[down]) down = d;
  }
  for (int d = 0; d < to.rank; ++d) {
    const auto place = [&](CopyPlan::Side& side, Index stride) {
      if (d == across) {
        side.column_stride = stride;
      } else if (d == down) {
        side.row_stride = stride;
      } else {
        side.stack.extents[side.stack.rank] = to.extents[d];
        side.stack.strides[side.stack.rank++] = stride;
      }
    };
    place(plan.to, to.strides[d]);
    place(plan.from, from.strides[d]);
  }
  if (across >= 0) plan.columns = to.extents[across];
  if (down >= 0) plan.rows = to.extents[down];
  return plan;
}

bool spans_overlap(const RawView& a, const RawView& b) {
  const auto end = [](const RawView& view) {
    return view.data + (view.shape.offset(view.shape.size() - 1) + 1) * view.element_size;
  };
  return std::less<>()(a.data, end(b)) && std::less<>()(b.data, end(a));
}

std::shared_ptr<char[]> pinned_staging_for([[maybe_unused]] const RawView& view) {
#ifdef KOKKOS_ENABLE_CUDA
  static std::atomic<bool> is_lent{false};
  if (view.memory == Memory::device && view.bytes() > io::piece_bytes && !is_lent.exchange(true)) {
    const auto give_back = [](char*) { is_lent = false; };
    const std::shared_ptr<char[]> loan(nullptr, give_back);
    // Kept until the end, since freeing page-locked memory waits for every stream.
    static char* const buffer = [] {
      constexpr const char* label = "viewkit::staging";
      void* const memory = Kokkos::CudaHostPinnedSpace().allocate(label, io::piece_bytes);
      Kokkos::push_finalize_hook(
          [memory] { Kokkos::CudaHostPinnedSpace().deallocate(label, memory, io::piece_bytes); });
      return static_cast<char*>(memory);
    }();
    return {loan, buffer};
  }
#endif
  return nullptr;
}

VIEWKIT_FOR_EACH_SPACE(VIEWKIT_INSTANTIATE_COPY, template)

}  // namespace viewkit::detail
