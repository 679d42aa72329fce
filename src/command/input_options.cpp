#include "input_options.hpp"

#include <charconv>
#include <limits>

#include "command.hpp"
#include "io/csv_dialect.hpp"
#include "io/number.hpp"

namespace viewkit::driver {

namespace io = detail::io;

void add_input(CLI::App& app, InputOptions& input) {
  app.add_option("file", input.path, "A .npy file, FILE.npz:NAME, or a table of text")->required();
  std::vector<std::string> types;
  for (auto i = int(NumberType::boolean); i <= int(NumberType::complex128); ++i) {
    types.emplace_back(io::name_of(static_cast<NumberType>(i)));
  }
  auto* const type =
      app.add_option("--type", input.type, "Read as this type; by default the file's, or float64")
          ->check(CLI::IsMember(types).description(""))
          ->type_name("TYPE");
  app.add_flag("--round", input.rounds, "Let --type round what it cannot hold exactly")
      ->needs(type);
  app.add_option_function<std::string>(
         "--slice", [&input](const std::string& text) { input.slice = text; },
         "Only this part, as in NumPy: such as 3,:,10:-10:2")
      ->type_name("SLICE");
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
  const auto read_columns = [&input](const std::string& text) {
    io::Cells cells;
    io::split(text, ',', cells);
    for (const std::string_view cell : cells) {
      int number = 0;
      const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
      input.csv.columns.emplace_back(std::string(cell));
      if (error == std::errc() && end == cell.data() + cell.size())
        input.csv.columns.back() = number;
    }
  };
  app.add_option_function<std::string>(
         "--columns", read_columns,
         "Text: only these, by names or by numbers from 0, such as x,y or 1,2")
      ->type_name("LIST");
}

AnyArray load_input(const InputOptions& input) {
  ArrayFile file(input.path);
  const NumberType type = !input.type.empty() ? io::type_named(input.type)
                          : file.is_text()    ? NumberType::float64
                                              : file.type();
  CsvOptions options = input.csv;
  if (input.skip_lines >= 0) options.skip_lines = static_cast<int>(input.skip_lines);
  if (!file.is_text() && !options.columns.empty())
    throw Error("--columns is for text; for '" + input.path + "', use --slice");

  // Text is rounded to any floating-point type as it is read.
  const bool rounds = input.rounds && (!file.is_text() || type < NumberType::float16);
  const NumberType first_type = !rounds          ? type
                                : file.is_text() ? NumberType::long_double
                                                 : file.type();
  AnyArray array = [&] {
    try {
      return AnyArray(file, first_type, input.rank > 0 ? input.rank : file.rank(), options);
    } catch (const io::Inexact& error) {
      throw Error(error.what() + std::string("; --round takes the nearest value"));
    }
  }();
  if (file.is_text() && input.rank == 0 && array.shape().extents[1] == 1) array.flatten();
  if (input.slice) array.keep(*input.slice);
  if (rounds) array.round_to(type);
  return array;
}

}  // namespace viewkit::driver
