// The functions that the search for cliffs can call, on operands of any shape.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include <viewkit/arithmetic.hpp>
#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/core/half.hpp>
#include <viewkit/summation.hpp>

namespace viewkit::bench::cliffs {

using detail::Index;
using Exec = Kokkos::DefaultExecutionSpace;

enum class Type { float16, float32, float64, complex64, complex128 };
inline constexpr Type all_types[] = {Type::float16, Type::float32, Type::float64, Type::complex64,
                                     Type::complex128};

template <class T>
inline constexpr Type type_of =
    sizeof(T) == 2           ? Type::float16
    : !detail::is_complex<T> ? (sizeof(T) == 4 ? Type::float32 : Type::float64)
    : sizeof(T) == 8         ? Type::complex64
                             : Type::complex128;

/// Calls `visit` with a value of that type.
template <class Visit>
auto with_type(Type type, const Visit& visit) {
  switch (type) {
    case Type::float16: return visit(detail::Float16());
    case Type::float32: return visit(0.0F);
    case Type::float64: return visit(0.0);
    case Type::complex64: return visit(Kokkos::complex<float>());
    default: return visit(Kokkos::complex<double>());
  }
}

/// The operands of one call.
struct Arguments {
  std::vector<detail::Strided<char>> operands;
  Arithmetic arithmetic;
  Summation summation;

  template <class T, int rank>
  auto view(int number) const {
    const auto& [data, shape] = operands[number];
    Kokkos::LayoutStride layout;
    std::copy_n(shape.extents, rank, layout.dimension);
    std::copy_n(shape.strides, rank, layout.stride);
    using Data = std::tuple_element_t<rank - 1, std::tuple<T*, T**, T***, T****>>;
    return Kokkos::View<Data, Kokkos::LayoutStride, Exec, Kokkos::MemoryUnmanaged>(
        reinterpret_cast<T*>(data), layout);
  }
};

struct Function {
  std::string name;

  /// A word for each operand, with a letter for each index:
  ///
  ///   a b c d   the axes of a field, of which some have extent 1
  ///   i         a batch, or another long axis
  ///   m n k     sides, up to `most_side`
  ///   r         the lesser of m and n
  ///   3         that extent
  ///
  /// Marks may come first:
  ///
  ///   =   only written              &   read and written
  ///   !   the same, and restored before each run
  ///   #   of ints                   %   of reals
  ///   +   of the next wider type    ^   a dominant diagonal, or a matrix that has one
  std::string operands;

  std::function<void(const Arguments&)> call;
  bool can_be_reproducible = true;
  Index most_side = 1;
  std::string terms = {};  ///< Indices whose extents multiply to about the number of multiply-adds.
  std::string twin = {};   ///< A function that does the same work on the same operands.
};

/// Those for one element type.
std::vector<Function>& functions(Type type);

/// Calls `add` with a value of each type, as the program starts.
struct Registration {
  template <class Add>
  explicit Registration(const Add& add) {
    for (const Type type : all_types) with_type(type, add);
  }
};

}  // namespace viewkit::bench::cliffs
