#include <algorithm>
#include <functional>
#include <ostream>
#include <vector>

#include <viewkit/detail/io/io.hpp>

#include "io/csv_dialect.hpp"
#include "io/number.hpp"
#include "io/staging.hpp"

namespace viewkit::detail::io {
namespace {

void write_table(const Source& source, const CsvOptions& options,
                 const std::function<void(std::string_view)>& write) {
  const char mark = options.decimal_mark.value_or('.');
  const char separator = options.separator.value_or(mark == ',' ? ';' : ',');
  const RawView& view = source.view;
  const Index columns = view.shape.rank == 2 ? view.shape.extents[1] : 1;

  constexpr Index block = 1 << 18;
  std::vector<char> text(block + max_number_text + 1);
  char* end = text.data();
  const auto flush = [&] {
    if (mark != '.') std::replace(text.data(), end, '.', mark);
    write({text.data(), static_cast<std::size_t>(end - text.data())});
    end = text.data();
  };
  Index column = 0;
  read_in_order(source, piece_limit(view.element_size), [&](char* data, Index count) {
    for (Index i = 0; i < count; ++i) {
      end = write_number(end, source.type, data + i * view.element_size, 0);
      if (++column == columns) column = 0;
      *end++ = column == 0 ? '\n' : separator;
      if (end - text.data() >= block) flush();
    }
  });
  flush();
}

}  // namespace

void save_csv(const std::string& path, const Source& source, const CsvOptions& options) {
  check_options("viewkit::save_csv", options);
  OutputFile file("viewkit::save_csv", path);
  write_table(source, options, [&](std::string_view text) { file.write(text); });
  file.commit();
}

void write_csv(std::ostream& out, const Source& source, const CsvOptions& options) {
  check_options("viewkit::write_csv", options);
  write_table(source, options, [&](std::string_view text) {
    if (!out.write(text.data(), static_cast<std::streamsize>(text.size())).flush()) {
      fail("viewkit::write_csv", "cannot write to the stream");
    }
  });
}

}  // namespace viewkit::detail::io
