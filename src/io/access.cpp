#include "io/access.hpp"

#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>

namespace viewkit::detail::io {
namespace {

/// The extended attributes in which Linux keeps who else has access.
constexpr const char* attributes[] = {"system.posix_acl_access", "system.nfs4_acl",
                                      "security.selinux"};

/// What `get(data, size)` reads. Empty if the file, or its file system, has no such attribute.
template <class Get>
std::string attribute(const Get& get) {
  std::string value(XATTR_SIZE_MAX, '\0');
  value.resize(std::max<ssize_t>(get(value.data(), value.size()), 0));
  return value;
}

bool copy_attribute(const char* name, const std::string& model, int descriptor) {
  const std::string wanted =
      attribute([&](char* data, auto size) { return ::getxattr(model.c_str(), name, data, size); });
  const std::string present =
      attribute([&](char* data, auto size) { return ::fgetxattr(descriptor, name, data, size); });
  if (present == wanted) return true;
  if (wanted.empty()) return ::fremovexattr(descriptor, name) == 0;  // Inherited from the folder.
  return ::fsetxattr(descriptor, name, wanted.data(), wanted.size(), 0) == 0;
}

}  // namespace

bool give_access_of(const std::string& model, int descriptor) {
  struct stat wanted{};
  if (::stat(model.c_str(), &wanted) != 0) return true;

  // File systems without owners or modes refuse or ignore these calls, so only the result counts.
  struct stat given{};
  std::ignore = ::fchown(descriptor, wanted.st_uid, wanted.st_gid);
  ::fstat(descriptor, &given);
  if (given.st_uid != wanted.st_uid || given.st_gid != wanted.st_gid) return false;

  for (const char* name : attributes) {
    if (!copy_attribute(name, model, descriptor)) return false;
  }
  // Last, since a new owner or list clears the setuid and setgid bits.
  ::fchmod(descriptor, wanted.st_mode & 07777);
  ::fstat(descriptor, &given);
  return given.st_mode == wanted.st_mode;
}

}  // namespace viewkit::detail::io
