#include "io/csv_words.hpp"

#include <initializer_list>

namespace viewkit::detail::io {
namespace {

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_beyond_ascii(char c) { return static_cast<unsigned char>(c) >= 0x80; }
bool is_letter(char c) { return is_capital(c) || (c >= 'a' && c <= 'z'); }

/// In any letter case, and with any brackets and punctuation.
bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  std::string word;
  for (const char c : cell) {
    if (c >= '0' && c <= '9') return false;
    if (is_letter(c) || !is_among(c, "<>()[]./':- "))
      word += is_capital(c) ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::string_view first_word(std::string_view text) {
  return text.substr(0, text.find_first_of(separators));
}

}  // namespace

std::string_view without_comment(std::string_view line, std::size_t from) {
  for (std::size_t at = from; (at = line.find('#', at)) != npos; ++at) {
    const std::string_view before = trim(line.substr(0, at));
    const std::string_view word = first_word(line.substr(at));
    // 1;#Error, "a #1" and 1.#INF have it where a cell must begin or go on.
    const bool is_in_cell =
        before.empty() || (word.size() > 1 && is_among(before.back(), ",;|")) ||
        (std::count(before.begin(), before.end(), '"') % 2 == 1 && line.find('"', at) != npos) ||
        (line[at - 1] == '.' && word.size() > 3 && is_among(word[1], "IQS"));
    if (!is_in_cell && !starts_with_error_value(line.substr(at)) &&
        !(line[at - 1] == '\t' && is_hashes(word)))
      return line.substr(0, at);
    at += word.size() - 1;
  }
  return line;
}

bool starts_with_error_value(std::string_view text) {
  const std::string_view word = first_word(text);
  if (word.size() < 3 || word[0] != '#') return false;
  std::string_view name = word.substr(1);
  const std::string_view french = text.substr(word.size(), 2);  // As in #NOM ?
  const bool is_marked = is_among(name.back(), "!?") || french == " ?" || french == " !";
  if (is_among(name.back(), "!?")) name.remove_suffix(1);
  const auto is_upper = [](char c) { return is_capital(c) || is_beyond_ascii(c); };
  if (any(name, is_upper) && all(name, [&](char c) { return is_upper(c) || is_among(c, "/0_"); })) {
    // The slash of "not available" is no unit's, as in #T/K.
    const bool is_slashed = name.substr(0, 2) == "N/" || name == "I/T" || name == "DIV/0" ||
                            (is_beyond_ascii(name[0]) && is_among('/', name));
    if (is_marked || is_slashed) return true;
  }
  constexpr std::string_view others[] = {"NV",     "YOK",    "HIÁNYZIK",         "PUUTTUU",
                                         "BRAK",   "SAKNAS", "NENÍ_K_DISPOZICI", "NEDOSTUPNÝ",
                                         "Fehler", "Error",  "GETTING_DATA"};
  return std::find(std::begin(others), std::end(others), word.substr(1)) != std::end(others);
}

bool is_hashes(std::string_view cell) { return cell.size() > 3 && consists_of(cell, "#"); }

bool is_missing(std::string_view cell) {
  if (cell == "Na" || trim(cell).find("nA") != npos) return false;  // Sodium, or nanoamperes.
  return cell.empty() || cell == "\\N" ||
         is_one_of(cell, {"na", "#na", "nat", "nil", "null", "none", "missing", "nothing"});
}

bool is_placeholder(std::string_view cell) {
  return is_missing(cell) || consists_of(cell, "-?*.") || is_hashes(cell) ||
         starts_with_error_value(cell) || cell.substr(0, 4) == "Err:" ||
         is_one_of(cell, {"undefined", "true", "false"});
}

bool resembles_number(std::string_view cell) {
  if (is_number(cell) || is_placeholder(cell)) return true;
  if (!has_digit(cell)) return false;
  if (!is_letter(cell[0])) return true;
  const std::string_view rest = cell.substr(1);
  return is_number(rest) && (is_among(cell[0], "OoIl") || !consists_of(rest, digits));
}

bool is_failure(std::string_view cell) {
  return is_one_of(cell, {"overflow", "underflow", "overload", "over", "ovf", "err", "error",
                          "fail", "failed", "invalid", "bad", "timeout", "unknown", "nodata"});
}

bool is_summary(std::string_view cell) {
  return is_one_of(
      cell, {"total", "totals", "subtotal", "grandtotal", "all", "sum", "mean", "average", "avg",
             "median", "std", "stdev", "gesamt", "summe", "mittelwert"});
}

bool is_label_of_units(std::string_view cell) {
  return is_one_of(cell, {"", "unit", "units"}) || is_among(cell[0], "([");
}

bool has_word(std::string_view cell) {
  const auto is_in_word = [](char c, bool) { return is_letter(c) || is_beyond_ascii(c); };
  return std::search_n(cell.begin(), cell.end(), 3, true, is_in_word) != cell.end();
}

bool has_digit(std::string_view cell) {
  for (std::size_t i = 0; (i = cell.find("\xef\xbc", i)) != npos && i + 2 < cell.size(); ++i) {
    const auto last = static_cast<unsigned char>(cell[i + 2]);
    if (last >= 0x90 && last <= 0x99) return true;
  }
  return cell.find_first_of(digits) != npos;
}

}  // namespace viewkit::detail::io
