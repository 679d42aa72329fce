// viewkit compare: the report of viewkit::compare for two files of any rank and element type.
#include <iostream>
#include <limits>
#include <memory>
#include <variant>

#include <viewkit/compare.hpp>

#include "arrays.hpp"
#include "command.hpp"

namespace viewkit::driver {
namespace {

using detail::Int128;
using detail::Shape;
using Host = Kokkos::DefaultHostExecutionSpace;

struct CompareOptions {
  std::string actual;
  std::string expected;
  double rtol = 0;
  double atol = 0;
  std::int64_t ulps = -1;
  bool equal_nan = false;
};

/// A file's elements in row-major order, in a type that holds them exactly.
struct Array {
  template <class T>
  using Flat = Kokkos::View<T*, Host>;

  Shape shape;
  std::variant<Flat<Int128>, Flat<float>, Flat<double>, Flat<Kokkos::complex<float>>,
               Flat<Kokkos::complex<double>>>
      elements;
};

/// A View's rank is fixed at compile time, so this goes to the library's untyped layer.
template <class T>
Array load_as(const std::string& path) {
  const bool is_npy = format_of(path) == Format::npy;
  Shape shape;
  Array::Flat<T> flat;
  detail::io::Target target{detail::number_type_of<T>(), {}, {}, {}};
  target.required.rank = is_npy ? static_cast<int>(npy_info(path).extents.size()) : 2;
  std::fill_n(target.required.extents, detail::max_rank, detail::io::Target::any_extent);
  target.copy = detail::copier_for<Host>(Host(), "viewkit compare");
  target.allocate = [&](const Shape& extents) {
    shape = detail::packed(extents);
    flat = Array::Flat<T>(path, shape.size());
    detail::RawView raw = detail::raw_view_of<Host>(flat);
    raw.shape = shape;
    return raw;
  };
  is_npy ? detail::io::load_npy(path, target) : detail::io::load_csv(path, target, {});
  if (!is_npy && shape.size() == 0) throw Error(path + ": the file has no numbers");

  if constexpr (std::is_integral_v<T>) {
    const Array::Flat<Int128> wide(path, flat.size());
    std::copy_n(flat.data(), flat.size(), wide.data());
    return {shape, wide};
  } else {
    return {shape, flat};
  }
}

/// NumPy's name for the elements, or "text".
std::string type_of(const std::string& path) {
  return format_of(path) == Format::npy ? npy_info(path).element_type : "text";
}

bool is_complex(const std::string& type) { return type.rfind("complex", 0) == 0; }
bool is_floating(const std::string& type) {
  return type.rfind("float", 0) == 0 || is_complex(type);
}

/// Text takes the precision of the other file. Whole numbers stay integers, which lose no digits,
/// unless steps are to be counted between two texts.
Array load_text(const std::string& path, const std::string& other, bool in_ulps) {
  std::vector<Array (*)(const std::string&)> attempts;
  if (other == "float16" || other == "float32") attempts = {load_as<float>};
  if (other == "complex64") attempts = {load_as<Kokkos::complex<float>>};
  if (!is_floating(other) && !(in_ulps && other == "text")) {
    attempts = {load_as<std::int64_t>, load_as<std::uint64_t>};
  }
  attempts.push_back(load_as<double>);
  for (const auto attempt : attempts) {
    try {
      return attempt(path);
    } catch (const Error&) {
      continue;  // If no type fits, the widest one below names the fault.
    }
  }
  return load_as<Kokkos::complex<double>>(path);
}

Array load_beside(const std::string& path, const std::string& other_path, bool in_ulps) {
  const std::string type = type_of(path);
  if (type == "text") return load_text(path, type_of(other_path), in_ulps);
  if (type == "float16" || type == "float32") return load_as<float>(path);
  if (type == "float64") return load_as<double>(path);
  if (type == "complex64") return load_as<Kokkos::complex<float>>(path);
  if (type == "complex128") return load_as<Kokkos::complex<double>>(path);
  return type == "uint64" ? load_as<std::uint64_t>(path) : load_as<std::int64_t>(path);
}

/// Text cannot say that it is a vector, so one row or one column is, unless the other is a matrix.
void fit_text(const std::string& path, Shape& shape, const Shape& other) {
  if (format_of(path) == Format::npy || other.rank > 1) return;
  if (shape.extents[0] == 1 || shape.extents[1] == 1) shape = {1, {shape.size()}, {1}};
  if (shape.size() == 1) shape.rank = other.rank;
}

bool run(const CompareOptions& options) {
  const bool in_ulps = options.ulps >= 0;
  Tolerance tolerance =
      in_ulps ? Tolerance::ulps(options.ulps) : Tolerance::relative(options.rtol, options.atol);
  if (options.equal_nan) tolerance = tolerance.equal_nan();

  Array actual = load_beside(options.actual, options.expected, in_ulps);
  Array expected = load_beside(options.expected, options.actual, in_ulps);
  fit_text(options.actual, actual.shape, expected.shape);
  fit_text(options.expected, expected.shape, actual.shape);

  detail::Findings findings;
  if (!actual.shape.has_extents_of(expected.shape)) {
    findings.shape_error = detail::argument_text("actual", options.actual, actual.shape) + " and " +
                           detail::argument_text("expected", options.expected, expected.shape) +
                           " differ in shape";
  } else {
    findings = std::visit(
        [&](const auto& a, const auto& e) { return detail::examine(Host(), a, e, tolerance); },
        actual.elements, expected.elements);
  }
  const Comparison result = detail::make_comparison(findings, actual.shape, tolerance);
  std::cout << (result.ok() ? "PASSED: " : "FAILED: ") << result << '\n';
  return result.ok();
}

Action define_compare(CLI::App& app) {
  const auto options = std::make_shared<CompareOptions>();
  app.add_option("A", options->actual, "The .npy or .csv file to check")->required();
  app.add_option("B", options->expected, "What it should hold")->required();
  auto* const rtol = app.add_option("--rtol", options->rtol, "Allow this share of |B|");
  auto* const atol = app.add_option("--atol", options->atol, "Allow this much besides");
  add_integer(app, "--ulps", options->ulps, 0, std::numeric_limits<std::int64_t>::max(),
              "Allow this many steps from one number to the next")
      ->default_str("")
      ->excludes(rtol, atol);
  app.add_flag("--equal-nan", options->equal_nan, "Let NaN match NaN");
  return [options] { return run(*options); };
}

const Subcommand compare_subcommand("compare", "Check one file against another", define_compare);

}  // namespace
}  // namespace viewkit::driver
