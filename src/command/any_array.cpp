#include "any_array.hpp"

#include <algorithm>

#include <viewkit/device.hpp>

#include "io/number.hpp"

namespace viewkit::driver {

namespace io = detail::io;
using detail::Index;

AnyArray::AnyArray(ArrayFile& file, NumberType type, int rank, const CsvOptions& options)
    : path_(file.path()) {
  source_.type = type;
  source_.copy =
      detail::copier_for<Kokkos::HostSpace>(Kokkos::DefaultHostExecutionSpace(), "viewkit");

  io::Target target{source_.type, {}, {}, source_.copy};
  target.required.rank = rank;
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
  file.read(target, options);
  if (file.is_text() && shape().size() == 0) throw Error(path_ + ": the file has no numbers");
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

}  // namespace viewkit::driver
