#include "input_options.hpp"

#include <limits>

#include "command.hpp"
#include "io/csv_cells.hpp"
#include "io/number.hpp"

namespace viewkit::driver {

namespace io = detail::io;

void add_input(CLI::App& app, std::string& path, InputOptions& input) {
  app.add_option("file", path, "A .npy file, FILE.npz:NAME, or a table of text")->required();
  add_input_options(app, input);
}

void add_input_options(CLI::App& app, InputOptions& input) {
  std::vector<std::string> types;
  for (auto i = int(NumberType::boolean); i <= int(NumberType::complex128); ++i) {
    types.emplace_back(io::name_of(static_cast<NumberType>(i)));
  }
  auto* const type =
      app.add_option("--type", input.type, "Read as this type; by default the file's own")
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
  const auto add_count = [&](const char* name, std::optional<int>& option, const char* help) {
    const auto read = [name, &option](const std::string& text) {
      option = whole_number(name, text, 0, std::numeric_limits<int>::max());
    };
    app.add_option_function<std::string>(name, read, help)->type_name("N");
  };
  add_count("--skip-lines", input.csv.skip_lines, "Text: how many lines precede the numbers");
  add_count("--skip-footer", input.csv.skip_footer, "Text: how many lines follow the numbers");
  app.add_option_function<double>(
         "--missing", [&input](double value) { input.csv.missing = value; },
         "Text: the value of empty and NA cells, such as nan")
      ->type_name("X");
  const auto read_columns = [&input](const std::string& text) {
    io::Cells cells;
    io::split(text, ',', cells);
    for (const std::string_view cell : cells) {
      input.csv.columns.emplace_back(std::string(cell));
      if (const auto number = integer_of<int>(cell)) input.csv.columns.back() = *number;
    }
  };
  app.add_option_function<std::string>(
         "--columns", read_columns,
         "Text: only these, by names or by numbers from 0, such as x,y or 1,2")
      ->type_name("LIST");
}

namespace {

/// If no type holds the text, the widest floating-point one names the fault.
AnyArray load_text(ArrayFile& file, const InputOptions& input, const TextTypes& text) {
  std::string fault;
  for (const NumberType type : text.types) {
    try {
      return {file, type, input.rank > 0 ? input.rank : 2, input.csv, text.keeps_integers};
    } catch (const io::Inexact& error) {
      fault =
          error.what() + std::string("; --type float64 rounds it, and longdouble has more digits");
    } catch (const Error& error) {
      if (type >= NumberType::float64) fault = error.what();
    }
  }
  throw Error(fault);
}

}  // namespace

AnyArray load_array(ArrayFile& file, const InputOptions& input, const TextTypes& text_types) {
  const NumberType type = input.type.empty() ? file.type() : io::type_named(input.type);
  // Text is rounded to any floating-point type as it is read.
  const bool rounds = input.rounds && (!file.is_text() || type < NumberType::float16);
  const NumberType first_type = !rounds          ? type
                                : file.is_text() ? NumberType::long_double
                                                 : file.type();
  AnyArray array = [&] {
    if (type == NumberType::none) return load_text(file, input, text_types);
    try {
      return AnyArray(file, first_type, input.rank > 0 ? input.rank : file.rank(), input.csv);
    } catch (const io::Inexact& error) {
      throw Error(error.what() + std::string("; --round takes the nearest value"));
    }
  }();
  if (input.slice) {
    if (file.is_text() && input.rank == 0 && array.shape().extents[1] == 1) array.flatten();
    array.keep(*input.slice);
  }
  if (rounds) array.round_to(type);
  return array;
}

AnyArray load_input(const std::string& path, const InputOptions& input) {
  ArrayFile file(path);
  if (!file.is_text() && !input.csv.columns.empty())
    throw Error("--columns is for text; for '" + path + "', use --slice");
  AnyArray array =
      load_array(file, input, {{NumberType::float64, NumberType::int64, NumberType::uint64}, true});
  if (file.is_text() && input.rank == 0 && !input.slice && array.shape().extents[1] == 1)
    array.flatten();
  return array;
}

}  // namespace viewkit::driver
