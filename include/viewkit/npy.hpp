// Views to and from NumPy's .npy files.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <string>

#include <viewkit/detail/io/views.hpp>
#include <viewkit/detail/kokkos/checks.hpp>
#include <viewkit/io_types.hpp>

namespace viewkit {

/// Writes `view` as a file that numpy.load reads, after waiting for `exec`. Throws Error if it
/// cannot, and then leaves the file that was there untouched.
template <class Exec, class View, detail::IfExecutionSpace<Exec> = 0>
void save_npy(const Exec& exec, const std::string& path, const View& view) {
  VIEWKIT_ASSERT_ARRAY("viewkit::save_npy", "view", View);
  const detail::Call call(exec, "viewkit::save_npy", view);
  detail::io::save_npy(path, detail::source_of(exec, view, "viewkit::save_npy"));
}

template <class View>
void save_npy(const std::string& path, const View& view) {
  viewkit::save_npy(detail::default_instance<View>(), path, view);
}

/// A new View of the file's array; waits for `exec`. Throws Error for a bad file, another rank or
/// static extent than the View's, or a value that the View's element type cannot hold exactly.
template <class View, class Exec, detail::IfExecutionSpace<Exec> = 0>
View load_npy(const Exec& exec, const std::string& path) {
  VIEWKIT_ASSERT_ARRAY("viewkit::load_npy", "View", View);
  static_assert(!detail::is_unmanaged<View>, "viewkit::load_npy: View must not be unmanaged");
  const detail::Call call(exec, "viewkit::load_npy");
  return detail::load_view<View>(exec, "viewkit::load_npy", path,
                                 [&](const auto& target) { detail::io::load_npy(path, target); });
}

template <class View>
View load_npy(const std::string& path) {
  return viewkit::load_npy<View>(detail::default_instance<View>(), path);
}

/// The same into a View that exists and has the file's extents. If it throws for the file's shape,
/// length or values, nothing has been written.
template <class Exec, class View, detail::IfExecutionSpace<Exec> = 0>
void load_npy(const Exec& exec, const std::string& path, const View& view) {
  VIEWKIT_ASSERT_ARRAY("viewkit::load_npy", "view", View);
  static_assert(detail::is_writable<View>, "viewkit::load_npy: view must not be const");
  const detail::Call call(exec, "viewkit::load_npy", view);
  detail::io::load_npy(path, detail::target_of(exec, view, "viewkit::load_npy"));
}

template <class View>
void load_npy(const std::string& path, const View& view) {
  viewkit::load_npy(detail::default_instance<View>(), path, view);
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
