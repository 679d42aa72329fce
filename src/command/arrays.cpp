#include "arrays.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

namespace viewkit::driver {

std::string extension_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  std::transform(extension.begin(), extension.end(), extension.begin(),
                 [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

Format format_of(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".npy") return Format::npy;
  if (extension == ".csv" || extension == ".tsv" || extension == ".txt") return Format::csv;
  throw Error("'" + path + "' must end in .npy, .csv, .tsv or .txt, which tells its format");
}

char separator_for(const std::string& path) { return extension_of(path) == ".tsv" ? '\t' : ','; }

const char* name(ElementType type) {
  constexpr const char* names[] = {"int32",   "int64",     "float32",
                                   "float64", "complex64", "complex128"};
  return names[static_cast<int>(type)];
}

ElementType common_element_type(const std::vector<std::string>& paths) {
  std::set<std::string> types;
  for (const std::string& path : paths) {
    const std::string type = format_of(path) == Format::npy ? npy_info(path).element_type : "text";
    types.insert(type == "longdouble" ? "float64" : type);  // Loading refuses to lose digits.
  }
  const auto has = [&](auto... names) { return (types.count(names) + ...) > 0; };

  const bool needs_double = has("float64", "complex128", "int32", "uint32", "int64", "uint64");
  if (has("complex64", "complex128")) {
    return needs_double ? ElementType::complex128 : ElementType::complex64;
  }
  if (has("float16", "float32")) return needs_double ? ElementType::float64 : ElementType::float32;
  if (has("float64", "text")) return ElementType::float64;
  return has("uint32", "int64", "uint64") ? ElementType::int64 : ElementType::int32;
}

}  // namespace viewkit::driver
