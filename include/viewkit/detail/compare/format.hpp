// One element as text.
#pragma once

#include <locale>
#include <sstream>
#include <string>
#include <type_traits>
#include <typeinfo>

#include <viewkit/detail/core/number_type.hpp>
#include <viewkit/element.hpp>

namespace viewkit::detail {

template <class T, class = void>
inline constexpr bool is_streamable = false;
template <class T>
inline constexpr bool is_streamable<
    T, std::void_t<decltype(std::declval<std::ostream&>() << std::declval<const T&>())>> = true;

template <class T>
std::string type_name() {
  return demangled(typeid(T).name());
}

/// Floats get `precision` significant digits or, for 0, the fewest that read back exactly.
template <class T>
std::string element_text(const T& value, int precision = 0);

/// Members::visit is compiled for the device as well, so its visitor must be callable there.
struct AppendMember {
  std::string& text;
  int precision;

  template <class T>
  KOKKOS_FUNCTION void operator()([[maybe_unused]] const T& member) const {
#if !VIEWKIT_ON_DEVICE
    text += (text.empty() ? "" : ", ") + element_text(member, precision);
#endif
  }
};

template <class T>
std::string element_text(const T& value, [[maybe_unused]] int precision) {
  if constexpr (number_type_of<T>() != NumberType::none) {
    return number_text(number_type_of<T>(), &value, precision);
  } else if constexpr (std::is_same_v<T, __int128_t> || std::is_same_v<T, __uint128_t>) {
    return number_text(value);
  } else if constexpr (has_members<T>) {
    std::string text;
    Members<T>::visit(AppendMember{text, precision}, value);
    return '(' + text + ')';
  } else if constexpr (std::is_enum_v<T> && !is_streamable<T>) {
    return element_text(static_cast<std::underlying_type_t<T>>(value));
  } else {
    static_assert(is_streamable<T>,
                  "viewkit::print: the element type needs an operator<< or viewkit::Members");
    std::ostringstream text;
    text.imbue(std::locale::classic());
    if (precision > 0) text.precision(precision);
    text << value;
    return text.str();
  }
}

}  // namespace viewkit::detail
