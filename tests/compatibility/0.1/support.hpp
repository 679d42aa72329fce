// Moves literal values in and out of Views with Kokkos alone, so that viewkit is not its own judge.
#pragma once

#include <cstdint>
#include <cstring>
#include <sstream>
#include <string>
#include <vector>

#include <Kokkos_Core.hpp>
#include <catch2/catch_test_macros.hpp>

namespace release_0_1 {

using Exec = Kokkos::DefaultExecutionSpace;
using HostExec = Kokkos::DefaultHostExecutionSpace;
using Team = Kokkos::TeamPolicy<Exec>::member_type;
using Complex = Kokkos::complex<double>;

using Vector = Kokkos::View<double*>;
using Matrix = Kokkos::View<double**, Kokkos::LayoutRight>;
using Batch = Kokkos::View<double***, Kokkos::LayoutRight>;

using Doubles = std::vector<double>;
using Indices = std::vector<std::int64_t>;

template <class Space>
using Bytes = Kokkos::View<char*, Space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

template <class Space, class T>
Bytes<Space> bytes_at(T* data, std::size_t count) {
  return Bytes<Space>(reinterpret_cast<char*>(data), count * sizeof(T));
}

/// A new View with `values` in the order of its memory.
template <class View, class... Extents>
View make(std::vector<typename View::value_type> values, Extents... extents) {
  View view("made", extents...);
  Kokkos::deep_copy(bytes_at<typename View::memory_space>(view.data(), view.size()),
                    bytes_at<Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

inline Vector vector_of(const Doubles& values) { return make<Vector>(values, values.size()); }

/// The elements of a View without gaps, in the order of its memory.
template <class View>
std::vector<typename View::value_type> values(const View& view) {
  Kokkos::fence();
  std::vector<typename View::value_type> result(view.size());
  Kokkos::deep_copy(bytes_at<Kokkos::HostSpace>(result.data(), result.size()),
                    bytes_at<typename View::memory_space>(view.data(), view.size()));
  return result;
}

template <class T>
std::uint64_t bits(const T& value) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t));
  std::uint64_t result = 0;
  std::memcpy(&result, &value, sizeof(T));
  return result;
}

template <class T>
std::string streamed(const T& value) {
  std::ostringstream text;
  text << value;
  return text.str();
}

inline bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// Orders numbers by magnitude.
struct Shorter {
  KOKKOS_FUNCTION bool operator()(double a, double b) const { return a * a < b * b; }
};

template <class MinMax>
Doubles extremes(const MinMax& found) {
  return {found.min, found.max, static_cast<double>(found.min_index),
          static_cast<double>(found.max_index)};
}

}  // namespace release_0_1
