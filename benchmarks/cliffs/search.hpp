// The search for cliffs: calls that are far slower than the hardware or a like call allows.
#pragma once

#include "../harness.hpp"

namespace viewkit::bench::cliffs {

/// Records so many drawn calls of each function in each type, beside their bound and their fastest
/// neighbour.
void search(Bench& bench, int calls_of_each);

void print_worst(const std::vector<Result>& results);

}  // namespace viewkit::bench::cliffs
