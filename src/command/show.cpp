// viewkit show: a file's shape, values and range, and a picture of a matrix.
#include <cmath>
#include <iostream>
#include <memory>
#include <tuple>

#include "collection.hpp"
#include "command.hpp"
#include "heat_map.hpp"
#include "input_options.hpp"
#include "io/file.hpp"
#include "io/number.hpp"

namespace viewkit::driver {
namespace {

using detail::Index;

struct ShowOptions {
  std::string path;
  InputOptions input;
  std::int64_t precision = 0;
  bool everything = false;
  std::string image;
};

void print_range(const AnyArray& array, int precision) {
  const Index size = array.shape().size();
  Index least = -1;
  Index greatest = -1;
  long double low = 0;
  long double high = 0;
  Index nans = 0;
  for (Index i = 0; i < size; ++i) {
    const long double level = array.level(i);
    if (std::isnan(level)) {
      ++nans;
      continue;
    }
    if (least < 0 || level < low) std::tie(least, low) = std::pair(i, level);
    if (greatest < 0 || level > high) std::tie(greatest, high) = std::pair(i, level);
  }
  const auto print = [&](const char* name, Index position) {
    std::cout << name << (array.is_complex() ? " by magnitude: " : ": ")
              << array.text(position, precision) << " at "
              << detail::tuple_text(detail::indices_of(position, array.shape())) << '\n';
  };
  if (nans < size) {
    print("min", least);
    print("max", greatest);
  }
  if (nans > 0) std::cout << "nan: " << nans << " of " << size << " elements\n";
}

void list_npz(const std::string& path) {
  std::string lines;
  for (const std::string& name : names_in_npz(path)) {
    lines += '"' + name + "\": ";
    try {
      const ArrayFile file((path + ':') += name);
      lines +=
          detail::io::name_of(file.type()) + (", " + detail::extents_text(file.shape())) + '\n';
    } catch (const detail::io::NoNumbers& other) {
      lines += other.content + std::string(", which cannot be loaded\n");
    }
  }
  std::cout << (lines.empty() ? "no arrays\n" : lines);
}

bool show(const ShowOptions& options) {
  const bool draws = !options.image.empty();
  if (draws && extension_of(options.image) != ".png") {
    throw Error("--image: '" + options.image + "' must end in .png");
  }
  if (is_npz(options.path) && !draws && !options.input.slice) {
    list_npz(options.path);
    return true;
  }
  const AnyArray array = load_input(options.path, options.input);
  const std::string png = draws ? heat_map(array) : "";
  PrintOptions print_options;
  print_options.precision = static_cast<int>(options.precision);
  print_options.everything = options.everything;
  array.print(std::cout, print_options);
  print_range(array, print_options.precision);
  if (draws) {
    flush_output();
    detail::io::OutputFile file("viewkit show", options.image);
    file.write(png);
    file.commit();
  }
  return true;
}

Action define_show(CLI::App& app) {
  const auto options = std::make_shared<ShowOptions>();
  add_input(app, options->path, options->input);
  add_integer(app, "--precision", options->precision, 0, 40,
              "Significant digits; 0 is the fewest that read back exactly");
  app.add_flag("--all", options->everything, "Leave no element out");
  app.add_option("--image", options->image, "Draw a matrix as a heat map")->type_name("OUT.png");
  return [options] { return show(*options); };
}

const Subcommand show_subcommand("show",
                                 "Print an array file's shape, values, min and max, or list a .npz",
                                 define_show);

}  // namespace
}  // namespace viewkit::driver
