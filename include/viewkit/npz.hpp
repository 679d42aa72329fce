// Several Views to and from one of NumPy's .npz files. Link viewkit::npz.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <string>
#include <utility>
#include <vector>

#include <viewkit/detail/io/npz.hpp>
#include <viewkit/io_types.hpp>

namespace viewkit {

template <class View>
using Named = detail::Named<View>;

/// A View, and the name under which save_npz stores it.
template <class View>
Named<View> named(std::string name, const View& view) {
  VIEWKIT_ASSERT_ARRAY("viewkit::named", "view", View);
  return {std::move(name), view};
}

/// Writes a file that numpy.load reads, after waiting for `exec`. Each of `arrays` is named(name,
/// view) or a std::vector of such, and a Compression may follow. Throws Error if it cannot, or if a
/// name is empty or repeated, and then leaves the file that was there untouched.
template <class Exec, class... Arrays, detail::IfExecutionSpace<Exec> = 0>
void save_npz(const Exec& exec, const std::string& path, const Arrays&... arrays) {
  const detail::Call call(exec, "viewkit::save_npz");
  detail::NpzContents<Exec> contents{exec};
  (contents.add(arrays), ...);
  detail::io::save_npz(path, contents.members, contents.compression);
}

/// On the default execution space.
template <class... Arrays>
void save_npz(const std::string& path, const Arrays&... arrays) {
  viewkit::save_npz(Kokkos::DefaultExecutionSpace(), path, arrays...);
}

/// load_npy for the array of that name. Throws Error too if there is none, or it is damaged.
template <class View, class Exec, detail::IfExecutionSpace<Exec> = 0>
View load_npz(const Exec& exec, const std::string& path, const std::string& name) {
  VIEWKIT_ASSERT_ARRAY("viewkit::load_npz", "View", View);
  static_assert(!detail::is_unmanaged<View>, "viewkit::load_npz: View must not be unmanaged");
  const detail::Call call(exec, "viewkit::load_npz");
  return detail::load_view<View>(exec, "viewkit::load_npz", name, [&](const auto& target) {
    detail::io::load_npz(path, name, target);
  });
}

template <class View>
View load_npz(const std::string& path, const std::string& name) {
  return viewkit::load_npz<View>(detail::default_instance<View>(), path, name);
}

/// The same into a View that exists. The array is read twice, so that damage shows before anything
/// is written.
template <class Exec, class View, detail::IfExecutionSpace<Exec> = 0>
void load_npz(const Exec& exec, const std::string& path, const std::string& name,
              const View& view) {
  VIEWKIT_ASSERT_ARRAY("viewkit::load_npz", "view", View);
  static_assert(detail::is_writable<View>, "viewkit::load_npz: view must not be const");
  const detail::Call call(exec, "viewkit::load_npz", view);
  detail::io::load_npz(path, name, detail::target_of(exec, view, "viewkit::load_npz"));
}

template <class View>
void load_npz(const std::string& path, const std::string& name, const View& view) {
  viewkit::load_npz(detail::default_instance<View>(), path, name, view);
}

/// The names and headers of a file's members, in its order, with those that hold no numbers. Throws
/// Error if the file is damaged.
std::vector<std::pair<std::string, NpyInfo>> npz_info(const std::string& path);

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
