// Shows a View's elements, in NumPy's style.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <ostream>
#include <sstream>
#include <string>

#include <viewkit/detail/io/views.hpp>
#include <viewkit/detail/kokkos/checks.hpp>
#include <viewkit/io_types.hpp>

namespace viewkit {

/// Writes a heading and the elements, after waiting for `exec`. Only the elements shown leave the
/// device. The stream's formatting state is neither used nor changed. Throws Error for a negative
/// option.
template <class Exec, class View, detail::IfExecutionSpace<Exec> = 0>
void print(const Exec& exec, std::ostream& out, const View& view,
           const PrintOptions& options = {}) {
  static_assert(detail::is_view<View>, "viewkit::print: view must be a Kokkos::View");
  const detail::Call call(exec, "viewkit::print", view);
  detail::io::print(out, detail::printable_of(exec, view), options);
}

template <class View>
void print(std::ostream& out, const View& view, const PrintOptions& options = {}) {
  viewkit::print(detail::default_instance<View>(), out, view, options);
}

/// What `print` writes.
template <class Exec, class View, detail::IfExecutionSpace<Exec> = 0>
std::string to_string(const Exec& exec, const View& view, const PrintOptions& options = {}) {
  static_assert(detail::is_view<View>, "viewkit::to_string: view must be a Kokkos::View");
  std::ostringstream text;
  viewkit::print(exec, text, view, options);
  return text.str();
}

template <class View, detail::IfNotExecutionSpace<View> = 0>
std::string to_string(const View& view, const PrintOptions& options = {}) {
  return viewkit::to_string(detail::default_instance<View>(), view, options);
}

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
