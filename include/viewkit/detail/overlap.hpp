// Whether two Views share an element.
#pragma once

#include <cstddef>

#include <viewkit/detail/checks.hpp>

namespace viewkit::detail {

/// Exact: blocks of one matrix, or its even and odd columns, do not overlap.
bool overlap(const void* first, const Shape& first_shape, const void* second,
             const Shape& second_shape, std::size_t element_size);

/// Whether two different indices lead to the same element.
bool overlaps_itself(const Shape& shape);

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
