// The options for reading an array as it is, which show, convert and compare share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <CLI/App.hpp>

#include "any_array.hpp"

namespace viewkit::driver {

struct InputOptions {
  std::string type;  ///< Empty: the file's own, or for text the first that fits.
  int rank = 0;      ///< Of a table. 0: a vector for one column, else a matrix.
  bool rounds = false;
  std::optional<std::string> slice;
  CsvOptions csv;
};

void add_input_options(CLI::App& app, InputOptions& input);

/// The positional argument for the one input, and those options.
void add_input(CLI::App& app, std::string& path, InputOptions& input);

/// Without --type, text takes the first of these types that holds it.
struct TextTypes {
  std::vector<NumberType> types;
  bool keeps_integers;  ///< Whether a type that would round an integer does not hold it.
};

AnyArray load_array(ArrayFile& file, const InputOptions& input, const TextTypes& text_types);

/// The one input of show and convert.
AnyArray load_input(const std::string& path, const InputOptions& input);

}  // namespace viewkit::driver
