// A .npz file to read: a zip archive with a .npy file for each array.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/file.hpp"

struct zip;

namespace viewkit::detail::io {

class Archive {
 public:
  Archive(const char* function, const std::string& path);

  /// Of all members, without ".npy" where they have that.
  const std::vector<std::string>& names() const { return names_; }

  /// It must not outlive this. If `is_checked`, damage is found before anything is allocated or
  /// written; otherwise only where the array claims far more memory than its part of the file.
  std::unique_ptr<Input> open(const std::string& name, bool is_checked = false) const;

 private:
  InputFile file_;
  std::shared_ptr<zip> zip_;
  std::vector<std::string> names_;
  std::vector<Index> indices_;  // In the archive, for each name.
};

}  // namespace viewkit::detail::io
