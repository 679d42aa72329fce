// The input of the subcommands that take an array as it is, and the options for reading it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <CLI/App.hpp>

#include "any_array.hpp"

namespace viewkit::driver {

struct InputOptions {
  std::string path;
  std::string type;              ///< Empty: the file's own, or float64 for text.
  int rank = 0;                  ///< Of a table. 0: a vector for one column, else a matrix.
  std::int64_t skip_lines = -1;  ///< Negative: skip titles and headers.
  bool rounds = false;
  std::optional<std::string> slice;
  CsvOptions csv;
};

/// The positional argument for the file, and the options that say how to read it.
void add_input(CLI::App& app, InputOptions& input);

AnyArray load_input(const InputOptions& input);

}  // namespace viewkit::driver
