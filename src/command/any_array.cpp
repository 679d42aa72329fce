#include "any_array.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <viewkit/device.hpp>

#include "io/number.hpp"
#include "slice.hpp"

namespace viewkit::driver {

namespace io = detail::io;
using detail::Index;

AnyArray::AnyArray(ArrayFile& file, NumberType type, int rank, const CsvOptions& options,
                   bool keeps_integers)
    : path_(file.path()) {
  source_.type = type;
  source_.copy =
      detail::copier_for<Kokkos::HostSpace>(Kokkos::DefaultHostExecutionSpace(), "viewkit");

  io::Target target{source_.type, {}, {}, source_.copy};
  target.keeps_integers = keeps_integers;
  target.required.rank = rank;
  std::fill_n(target.required.extents, target.required.rank, io::Target::any_extent);
  target.allocate = [&](const detail::Shape& extents) {
    allocate(type, extents);
    return source_.view;
  };
  file.read(target, options);
  if (file.is_text() && shape().size() == 0) throw Error(path_ + ": the file has no numbers");
}

std::unique_ptr<char[]> AnyArray::allocate(NumberType type, const detail::Shape& extents) {
  source_.type = type;
  source_.view = {nullptr, detail::packed(extents), io::size_of(type), detail::Memory::host};
  // Linux would grant the memory, and kill the process when it came to use it.
  const std::size_t free = memory_usage(Kokkos::DefaultHostExecutionSpace()).free;
  if (static_cast<std::size_t>(source_.view.bytes()) > free) {
    throw Error("only " + std::to_string(free) + " bytes of memory are free");
  }
  std::unique_ptr<char[]> memory(new char[source_.view.bytes()]);
  source_.view.data = memory.get();
  return std::exchange(memory_, std::move(memory));
}

void AnyArray::keep(const std::string& slice) {
  const detail::RawView part = sliced(source_.view, slice);
  const auto whole = allocate(type(), part.shape);
  const Index size = part.element_size;
  for (Index i = 0; i < part.shape.size(); ++i)
    std::memcpy(source_.view.data + i * size, part.data + part.shape.offset(i) * size, size);
}

void AnyArray::round_to(NumberType type) {
  const io::Source old = source_;
  const auto old_memory = allocate(type, old.view.shape);
  for (Index i = 0; i < shape().size(); ++i) {
    const char* const element = old.view.data + i * old.view.element_size;
    std::complex<io::Wide> value;
    io::widen(old.type, element, &value, 1);
    value = {io::nearest(type, value.real()), io::nearest(type, value.imag())};
    if (io::narrow(&value, type, source_.view.data + i * source_.view.element_size, 1) == 1)
      continue;
    detail::fail("viewkit", path_, ": element ", detail::tuple_text(detail::indices_of(i, shape())),
                 " is ", detail::number_text(old.type, element, 0), ", and no value of ",
                 io::name_of(type), " is near it");
  }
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
