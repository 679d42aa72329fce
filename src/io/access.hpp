// Who may use a file.
#pragma once

#include <string>

namespace viewkit::detail::io {

/// Gives the open file the owner, group, mode and access control list of the one at `model`, if
/// there is one. Returns false if this user may not.
bool give_access_of(const std::string& model, int descriptor);

}  // namespace viewkit::detail::io
