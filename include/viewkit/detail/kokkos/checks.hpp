// What every public function opens with: a profiling region, and names for its error messages.
#pragma once

#include <string>

#include <viewkit/detail/core/fail.hpp>
#include <viewkit/detail/core/overlap.hpp>
#include <viewkit/detail/kokkos/views.hpp>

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

/// Throws unless every element of C is its own and in neither operand.
template <class C, class A, class B>
void require_separate_output(const char* function, const C& c, const A& a, const B& b) {
  const Shape shape = shape_of(c);
  if (overlaps_itself(shape)) {
    fail(function, "the strides of ", argument_text("C", c), " make its elements overlap");
  }
  const auto require_separate = [&](const char* argument, const auto& operand) {
    if (overlap(c.data(), shape, operand.data(), shape_of(operand), sizeof(ElementOf<C>))) {
      fail(function, argument_text("C", c), " must not overlap ", argument_text(argument, operand));
    }
  };
  require_separate("A", a);
  require_separate("B", b);
}

}  // namespace viewkit::detail
