// viewkit convert: an array from one file format to another.
#include <memory>

#include "command.hpp"
#include "input_options.hpp"

namespace viewkit::driver {
namespace {

struct ConvertOptions {
  std::string path;
  InputOptions input;
  std::string output;
};

Action define_convert(CLI::App& app) {
  const auto options = std::make_shared<ConvertOptions>();
  add_input(app, options->path, options->input);
  app.add_option("output", options->output, "The file to write, in the format of its extension")
      ->required();
  return [options] {
    save(options->output, load_input(options->path, options->input).source());
    return true;
  };
}

const Subcommand convert_subcommand("convert", "Convert an array between .npy and text",
                                    define_convert);

}  // namespace
}  // namespace viewkit::driver
