// The one exception type that viewkit throws.
#pragma once

#include <stdexcept>

namespace viewkit {

/// A wrong shape, a bad file, a path that this build lacks or a failure of the device. The message
/// names the function, the Views or the file, and the rule that was broken.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace viewkit
