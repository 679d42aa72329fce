#include "slice.hpp"

#include <algorithm>
#include <optional>

#include <viewkit/detail/core/fail.hpp>

#include "command.hpp"
#include "io/csv_cells.hpp"

namespace viewkit::driver {

detail::RawView sliced(const detail::RawView& array, const std::string& text) {
  using detail::Index;
  namespace io = detail::io;
  const detail::Shape& shape = array.shape;
  const auto fail = [&](const auto&... cause) {
    detail::fail("viewkit", "--slice '", text, "': ", cause...);
  };
  const auto number = [&](std::string_view digits) -> std::optional<Index> {
    const auto value = integer_of<int>(digits);
    if (!value && !digits.empty())
      fail("'", digits, "' is not a whole number below 2^31; a slice is such as 3,:,10:-10:2");
    return value;
  };

  std::string_view list = io::trim(text);
  if (list.size() > 1 && list.front() == '[' && list.back() == ']')
    list = list.substr(1, list.size() - 2);
  io::Cells items;
  io::split(list, ',', items);
  if (items.size() > 1 && items.back().empty()) items.pop_back();
  const auto ellipsis = std::find(items.begin(), items.end(), "...");
  const auto place = ellipsis == items.end() ? ellipsis : items.erase(ellipsis);
  const Index missing = shape.rank - static_cast<Index>(items.size());
  if (missing < 0)
    fail("has ", items.size(), " indices, but the array is ", detail::extents_text(shape));
  items.insert(place, missing, ":");

  detail::RawView part = array;
  part.shape = {};
  io::Cells bounds;
  for (int d = 0; d < shape.rank; ++d) {
    const Index extent = shape.extents[d];
    io::split(items[d], ':', bounds);
    if (items[d].empty() || bounds.size() > 3)
      fail("'", items[d], "' is neither an index nor start:stop:step");
    const bool is_index = bounds.size() == 1;
    bounds.resize(3);
    const Index step = number(bounds[2]).value_or(1);
    if (step == 0) fail("a step must not be 0");
    const auto bound = [&](std::string_view digits, Index usual) {
      const std::optional<Index> given = number(digits);
      if (!given) return usual;
      const Index position = *given < 0 ? *given + extent : *given;
      if (is_index && (position < 0 || position >= extent))
        fail("index ", *given, " is out of range for axis ", d, " of ",
             detail::extents_text(shape));
      return step > 0 ? std::clamp<Index>(position, 0, extent)
                      : std::clamp<Index>(position, -1, extent - 1);
    };
    const Index start = bound(bounds[0], step > 0 ? 0 : extent - 1);
    const Index stop = bound(bounds[1], step > 0 ? extent : -1);
    const Index count = detail::divide_up(
        std::max<Index>(step > 0 ? stop - start : start - stop, 0), std::abs(step));
    if (count > 0 && shape.size() > 0) part.data += start * shape.strides[d] * array.element_size;
    if (is_index) continue;
    part.shape.extents[part.shape.rank] = count;
    part.shape.strides[part.shape.rank++] = step * shape.strides[d];
  }
  return part;
}

}  // namespace viewkit::driver
