#include "any_array.hpp"

#include <limits>

#include <viewkit/device.hpp>

#include "arrays.hpp"
#include "command.hpp"
#include "io/number.hpp"

namespace viewkit::driver {

namespace io = detail::io;
using detail::Index;
using detail::NumberType;

void add_input(CLI::App& app, InputOptions& input) {
  app.add_option("file", input.path, "A .npy, .csv, .tsv or .txt file")->required();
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

AnyArray::AnyArray(const InputOptions& input) : path_(input.path) {
  const bool is_npy = format_of(path_) == Format::npy;
  const NpyInfo info = is_npy ? npy_info(path_) : NpyInfo{"float64", {}, false};
  source_.type = io::type_named(input.type.empty() ? info.element_type : input.type);
  source_.copy =
      detail::copier_for<Kokkos::HostSpace>(Kokkos::DefaultHostExecutionSpace(), "viewkit");

  io::Target target{source_.type, {}, {}, source_.copy};
  target.required.rank = input.rank > 0 ? input.rank
                         : is_npy       ? static_cast<int>(info.extents.size())
                                        : 2;
  std::fill_n(target.required.extents, target.required.rank, io::Target::any_extent);
  target.allocate = [&](const detail::Shape& extents) {
    source_.view = {nullptr, detail::packed(extents), io::size_of(source_.type),
                    detail::Memory::host};
    // Linux would grant the memory, and kill the process when it came to use it.
    const std::size_t free = memory_usage(Kokkos::DefaultHostExecutionSpace()).free;
    if (static_cast<std::size_t>(source_.view.bytes()) > free) {
      throw Error("only " + std::to_string(free) + " bytes of memory are free");
    }
    memory_.reset(new char[source_.view.bytes()]);
    source_.view.data = memory_.get();
    return source_.view;
  };
  if (is_npy) {
    io::load_npy(path_, target);
    return;
  }
  CsvOptions options = input.csv;
  if (input.skip_lines >= 0) options.skip_lines = static_cast<int>(input.skip_lines);
  io::load_csv(path_, target, options);
  if (shape().size() == 0) throw Error(path_ + ": the file has no numbers");
  if (input.rank == 0 && shape().extents[1] == 1) source_.view.shape = {1, {shape().size()}, {1}};
}

bool AnyArray::is_complex() const { return io::is_complex_type(source_.type); }

const char* AnyArray::address(Index position) const {
  return source_.view.data + position * source_.view.element_size;
}

long double AnyArray::level(Index position) const {
  std::complex<io::Wide> value;
  io::widen(source_.type, address(position), &value, 1);
  return is_complex() ? std::abs(value) : value.real();
}

std::string AnyArray::text(Index position, int precision) const {
  return detail::number_text(source_.type, address(position), precision);
}

void AnyArray::print(std::ostream& out, const PrintOptions& options) const {
  const auto element_text = [this](const void* element, int precision) {
    return detail::number_text(source_.type, element, precision);
  };
  io::print(out, {path_, io::name_of(source_.type), source_.view, source_.copy, element_text},
            options);
}

void AnyArray::save(const std::string& path) const {
  if (format_of(path) == Format::npy) return io::save_npy(path, source_);
  if (shape().rank != 1 && shape().rank != 2) {
    throw Error(path + ": a table has rank 1 or 2, but " + path_ + " (" +
                detail::extents_text(shape()) + ") has rank " + std::to_string(shape().rank));
  }
  io::save_csv(path, source_, {separator_for(path)});
}

}  // namespace viewkit::driver
