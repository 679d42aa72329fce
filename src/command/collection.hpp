// Things that hold several arrays: .npz files and folders.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "io/file.hpp"

namespace viewkit::driver {

bool is_npz(const std::string& path);

/// In the file's order.
std::vector<std::string> names_in_npz(const std::string& path);

/// The array that "file.npz:name" stands for, or null for any other path.
std::shared_ptr<detail::io::Input> open_in_npz(const std::string& path);

/// The paths of a .npz file's members, or of the files and members in a folder and below, by their
/// names within it.
std::map<std::string, std::string> contents_of(const std::string& path);

/// For two such paths.
bool have_same_bytes(const std::string& path, const std::string& other_path);

}  // namespace viewkit::driver
