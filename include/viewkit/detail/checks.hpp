// What every public function opens with: a profiling region, and names for its error messages.
#pragma once

#include <string>

#include <viewkit/detail/fail.hpp>
#include <viewkit/detail/views.hpp>

namespace viewkit::detail {

/// A profiling region that lasts as long as this object.
class Region {
 public:
  explicit Region(const char* label) {
    // Building the string would allocate, which a call on a short vector would notice.
    if (Kokkos::Profiling::profileLibraryLoaded()) Kokkos::Profiling::pushRegion(label);
  }
  ~Region() { Kokkos::Profiling::popRegion(); }
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
};

template <class View>
std::string argument_text(const char* argument, const View& view) {
  return argument_text(argument, view.label(), shape_of(view));
}

}  // namespace viewkit::detail
