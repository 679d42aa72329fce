// One call of each public function, for the tests of the rules that they all keep.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <viewkit/viewkit.hpp>

#include "support/instance.hpp"
#include "support/scratch.hpp"

namespace viewkit::test {

enum class Returns { at_once, a_result, a_new_view };

struct Call {
  std::string label;  ///< Of a region or kernel that it must show.
  Returns returns;
  std::function<void()> run;
  std::function<void(double size)> refill;  ///< Draws all operands anew, of up to that size.
  std::function<std::string()> outcome;     ///< The bytes of all that a call can change or return.
};

/// For Exec and OwnExec.
template <class Space>
std::vector<Call> every_function(const Space& exec);

}  // namespace viewkit::test
