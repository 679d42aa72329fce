// convert, within a memory space and between two.
#pragma once

#include <viewkit/detail/copy/transfer.hpp>

namespace viewkit::detail {

/// Both Views are within reach of `exec`.
template <class To, class From, class Exec>
void convert_within(const Exec& exec, const RawView& to, const RawView& from) {
  copy_elements(exec, "viewkit::convert", Axes::of(to.shape, from.shape, {}),
                reinterpret_cast<To*>(to.data), reinterpret_cast<const From*>(from.data));
}

/// A View that only the host can reach is staged in GPU memory, a bounded piece at a time.
template <class To, class From, class Exec>
void convert_raw(const Exec& exec, const RawView& to, const RawView& from) {
  if (to.shape.size() == 0) return;
  const bool downloads = to.memory == Memory::host;
  if (runs_on_host<Exec> || (!downloads && from.memory != Memory::host))
    return convert_within<To, From>(exec, to, from);

  constexpr Index size = greater(sizeof(To), sizeof(From)), limit = (32 << 20) / size;
  const Workspace<Exec> buffer(exec, lesser(limit, to.shape.size()) * size);
  for_each_piece(to.shape, limit, [&](const Piece& piece) {
    const RawView staged =
        (downloads ? to : from).part(piece).packed_at(buffer.template data<char>(), Memory::device);
    if (!downloads) copy_raw(exec, staged, from.part(piece));
    convert_within<To, From>(exec, downloads ? staged : to.part(piece),
                             downloads ? from.part(piece) : staged);
    if (downloads) copy_raw(exec, to.part(piece), staged);
  });
}

/// Runs on `exec` if that can access the Views, or the one that is not in host memory. Otherwise it
/// runs on another instance, and waits.
template <class Exec, class Destination, class Source>
void convert_view(const Exec& exec, const Destination& destination, const Source& source) {
  constexpr const char* function = "viewkit::convert";
  using Remote =
      std::conditional_t<host_can_access<Source> && !is_shared<Source>, Destination,
                         std::conditional_t<host_can_access<Destination>, Source, Destination>>;
  const auto run = [&](const auto& on) {
    using On = std::decay_t<decltype(on)>;
    static_assert(can_compute_all<On, Destination, Source>,
                  "viewkit::convert: a GPU has no long double");
    convert_raw<KernelElementOf<Destination>, KernelElementOf<Source>>(
        on, raw_view_of<On>(destination), raw_view_of<On>(source));
  };
  if constexpr (can_access<Exec, Remote>) {
    run(exec);
  } else {
    using Other = std::conditional_t<host_can_access<Remote>, Kokkos::DefaultHostExecutionSpace,
                                     ExecutionSpaceOf<Remote>>;
    wait_for(exec, function);
    run_and_wait(Other(), function, run);
  }
}

}  // namespace viewkit::detail
