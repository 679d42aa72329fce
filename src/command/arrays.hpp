// Array files of either format, told apart by their extension, and their element types.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <viewkit/csv.hpp>
#include <viewkit/npy.hpp>

namespace viewkit::driver {

template <class T>
using Matrix = Kokkos::View<T**, Kokkos::LayoutRight>;

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

enum class Format { npy, csv };

/// By the extension, in either case: .npy, or .csv, .tsv and .txt. Throws Error for any other.
Format format_of(const std::string& path);

/// What separates the columns of a table that is saved under this name.
char separator_for(const std::string& path);

template <class View>
View load(const std::string& path) {
  return format_of(path) == Format::npy ? load_npy<View>(path) : load_csv<View>(path);
}

template <class View>
void save(const std::string& path, const View& view) {
  format_of(path) == Format::npy ? save_npy(path, view)
                                 : save_csv(path, view, {separator_for(path)});
}

/// The types that the command computes in.
enum class ElementType { int32, int64, float32, float64, complex64, complex128 };

/// NumPy's name for it.
const char* name(ElementType type);

/// The narrowest type for the elements of all these files. Text takes the type of the .npy files
/// if they hold floating-point numbers, and is float64 otherwise.
ElementType common_element_type(const std::vector<std::string>& paths);

/// Returns `function(T())` for the C++ type T of `type`. Integers are taken as doubles.
template <class Function>
auto with_floating_type(ElementType type, const Function& function) {
  switch (type) {
    case ElementType::float32: return function(float());
    case ElementType::complex64: return function(Kokkos::complex<float>());
    case ElementType::complex128: return function(Kokkos::complex<double>());
    default: return function(double());
  }
}

/// Returns `function(T())` for the C++ type T of `type`.
template <class Function>
auto with_element_type(ElementType type, const Function& function) {
  switch (type) {
    case ElementType::int32: return function(std::int32_t{0});
    case ElementType::int64: return function(std::int64_t{0});
    default: return with_floating_type(type, function);
  }
}

}  // namespace viewkit::driver
