#include "input_options.hpp"

#include <limits>

#include "command.hpp"
#include "io/number.hpp"

namespace viewkit::driver {

namespace io = detail::io;

void add_input(CLI::App& app, InputOptions& input) {
  app.add_option("file", input.path, "A .npy file, or a table of text")->required();
  std::vector<std::string> types;
  for (auto i = int(NumberType::boolean); i <= int(NumberType::complex128); ++i) {
    types.emplace_back(io::name_of(static_cast<NumberType>(i)));
  }
  app.add_option("--type", input.type, "Read as this type; by default the file's, or float64")
      ->check(CLI::IsMember(types).description(""))
      ->type_name("TYPE");
  app.add_option("--rank", input.rank, "Text: by default one column is a vector")
      ->check(CLI::IsMember({1, 2}));

  const auto add_character = [&](const char* name, std::optional<char>& option, const char* help) {
    const auto read = [name, &option](const std::string& text) {
      if (text != "tab" && text.size() != 1)
        throw Error(name + (" takes one character, not " + text));
      option = text == "tab" ? '\t' : text[0];
    };
    app.add_option_function<std::string>(name, read, help)->type_name("CHAR");
  };
  add_character("--separator", input.csv.separator,
                "Text: what separates the cells; a tab is 'tab'");
  add_character("--decimal-mark", input.csv.decimal_mark, "Text: '.' or ','");
  add_integer(app, "--skip-lines", input.skip_lines, 0, std::numeric_limits<int>::max(),
              "Text: how many lines precede the numbers")
      ->default_str("");
}

AnyArray load_input(const InputOptions& input) {
  ArrayFile file(input.path);
  const NumberType type = !input.type.empty() ? io::type_named(input.type)
                          : file.is_text()    ? NumberType::float64
                                              : file.type();
  CsvOptions options = input.csv;
  if (input.skip_lines >= 0) options.skip_lines = static_cast<int>(input.skip_lines);
  AnyArray array(file, type, input.rank > 0 ? input.rank : file.rank(), options);
  if (file.is_text() && input.rank == 0 && array.shape().extents[1] == 1) array.flatten();
  return array;
}

}  // namespace viewkit::driver
