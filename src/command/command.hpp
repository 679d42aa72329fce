// What a subcommand of `viewkit` is. Each is one file in this folder that defines a Subcommand.
#pragma once

#include <charconv>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <ostream>
#include <string>

#include <CLI/App.hpp>

#include <viewkit/error.hpp>

namespace viewkit::driver {

/// Runs once the arguments are parsed and Kokkos is initialised. Returns whether its checks passed,
/// and throws on bad input.
using Action = std::function<bool()>;

/// A static object of this type adds a subcommand.
struct Subcommand {
  /// Adds the options. What they are parsed into must live as long as the action.
  using Define = Action (*)(CLI::App&);

  Subcommand(const char* name, const char* its_summary, Define its_define)
      : summary(its_summary), define(its_define) {
    all()[name] = this;
  }
  static std::map<std::string, const Subcommand*>& all();

  const char* summary;
  Define define;
};

/// Standard output, unless --quiet was given: for progress and remarks. Results go to std::cout.
std::ostream& notes();

/// Throws if standard output has failed. Call it before a save, since no file may have changed when
/// the command ends in an error.
void flush_output();

/// Nothing unless all of the text is a decimal integer that a T holds.
template <class T>
std::optional<T> integer_of(std::string_view text) {
  T value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

/// The value of an option's text. Throws Error unless it is a decimal integer in that range.
std::int64_t whole_number(const std::string& option, const std::string& text, std::int64_t least,
                          std::int64_t most);

/// An option that takes a decimal integer from `least` to `most`; `value` holds its default.
CLI::Option* add_integer(CLI::App& app, const std::string& name, std::int64_t& value,
                         std::int64_t least, std::int64_t most, const std::string& help);

/// Throws unless the default execution space has that many bytes free. Linux would grant them, and
/// kill the process when it came to use them.
void require_memory(double bytes, const std::string& purpose);

}  // namespace viewkit::driver
