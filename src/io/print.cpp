#include <algorithm>
#include <ostream>
#include <utility>
#include <vector>

#include <viewkit/detail/core/fail.hpp>
#include <viewkit/detail/io/io.hpp>

namespace viewkit {
namespace detail::io {
namespace {

std::string heading(const std::string& label, const std::string& type, const Shape& shape,
                    const Origin& origin) {
  std::string text =
      (label.empty() ? "" : '"' + label + "\": ") + type + ", " + extents_text(shape);
  if (origin == Origin()) return text;
  std::vector<Index> first(origin.begin(), origin.begin() + shape.rank), last = first;
  for (int d = 0; d < shape.rank; ++d) last[d] += shape.extents[d] - 1;
  return text + ", indices " + tuple_text(first) + " to " + tuple_text(last);
}

/// A dimension whose shown extent is smaller than the View's has half of it at each end.
Shape shown_shape(Shape shape, const PrintOptions& options) {
  if (!options.everything && shape.size() > options.threshold) {
    for (Index& extent : shape.extents) extent = lesser(extent, 2 * Index{options.edge_count});
  }
  return packed(shape);
}

/// Gives `cells` the text of each shown element, in row-major order. On the way it cuts `box` down
/// to its two ends in each dimension from `d` on.
void fetch_cells(const Printable& printable, const Shape& shown, int precision, std::string* cells,
                 RawView box, int d = 0) {
  while (d < shown.rank && box.shape.extents[d] == shown.extents[d]) ++d;
  if (d < shown.rank) {
    const Index edge = shown.extents[d] / 2;
    const Index extent = std::exchange(box.shape.extents[d], edge);
    fetch_cells(printable, shown, precision, cells, box, d + 1);
    box.data += (extent - edge) * box.shape.strides[d] * box.element_size;
    return fetch_cells(printable, shown, precision, cells + edge * shown.strides[d], box, d + 1);
  }
  const HostReadable readable(box, printable.copy);
  box = readable.view();
  Shape places = shown;
  std::copy_n(box.shape.extents, max_rank, places.extents);
  for (Index i = 0; i < places.size(); ++i)
    cells[places.offset(i)] =
        printable.text(box.data + box.shape.offset(i) * box.element_size, precision);
}

/// Makes each cell as wide as the widest in its column.
void align_columns(std::vector<std::string>& cells, std::size_t columns) {
  std::vector<std::size_t> widths(columns);
  for (std::size_t i = 0; i < cells.size(); ++i)
    widths[i % columns] = greater(widths[i % columns], cells[i].size());
  for (std::size_t i = 0; i < cells.size(); ++i)
    cells[i].insert(0, widths[i % columns] - cells[i].size(), ' ');
}

/// Lays cells out in nested brackets, one pair for each dimension from `d` on.
void append_nested(std::string& text, const Shape& whole, const Shape& shown,
                   const std::string& separator, const std::string* cells, int d = 0) {
  if (d == shown.rank) {
    text += *cells;
    return;
  }
  const int depth = shown.rank - 1 - d;
  const std::string between = depth == 0
                                  ? separator
                                  : separator.substr(0, separator.find_last_not_of(" \t") + 1) +
                                        std::string(depth, '\n') + std::string(d + 1, ' ');
  text += '[';
  for (Index i = 0; i < shown.extents[d]; ++i) {
    if (i > 0) text += between;
    if (shown.extents[d] < whole.extents[d] && 2 * i == shown.extents[d]) text += "..." + between;
    append_nested(text, whole, shown, separator, cells + i * shown.strides[d], d + 1);
  }
  text += ']';
}

}  // namespace

void print(std::ostream& out, const Printable& printable, const PrintOptions& options) {
  if (options.precision < 0 || options.edge_count < 0 || options.threshold < 0) {
    fail("viewkit::print", "precision (", options.precision, "), edge_count (", options.edge_count,
         ") and threshold (", options.threshold, ") must not be negative");
  }
  const Shape& shape = printable.view.shape;
  const Shape shown = shown_shape(shape, options);
  std::string text;
  if (options.heading)
    text = heading(printable.label, printable.element_type, shape, printable.origin) + '\n';
  if (shown.size() == 0) {
    text += shape.size() == 0 ? "[]" : "[...]";
  } else {
    std::vector<std::string> cells(shown.size());
    fetch_cells(printable, shown, options.precision, cells.data(), printable.view);
    align_columns(cells, shown.rank > 0 ? shown.extents[shown.rank - 1] : 1);
    append_nested(text, shape, shown, options.separator, cells.data());
  }
  text += '\n';
  out.write(text.data(), static_cast<std::streamsize>(text.size()));
}

}  // namespace detail::io

std::ostream& operator<<(std::ostream& out, const ViewInfo& info) {
  detail::Shape shape{detail::lesser(static_cast<int>(info.extents.size()), detail::max_rank)};
  std::copy_n(info.extents.begin(), shape.rank, shape.extents);
  detail::Origin origin{};
  std::copy_n(info.begins.begin(), detail::lesser(info.begins.size(), origin.size()),
              origin.begin());
  return out << detail::io::heading(info.label, info.element_type, shape, origin) + ", " +
                    info.layout + " with strides " + detail::tuple_text(info.strides) + " in " +
                    info.memory_space + ", " + std::to_string(info.logical_bytes) + " bytes of " +
                    std::to_string(info.allocated_bytes) + " allocated";
}

}  // namespace viewkit
