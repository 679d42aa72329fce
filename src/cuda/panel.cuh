// A slab of an operand in shared memory, and the loader that fills it from any strides.
#pragma once

#include <type_traits>

#include <viewkit/detail/strided.hpp>

#include "cuda/async_copy.cuh"

namespace viewkit::detail::cuda {

/// How many elements a 16-byte access moves.
template <class T>
inline constexpr int packet_size = 16 / sizeof(T);

template <class T, int size = packet_size<T>>
struct alignas(size * sizeof(T)) Packet {
  T at[size];

  __device__ static Packet& of(T& first) { return reinterpret_cast<Packet&>(first); }
  __device__ static const Packet& of(const T& first) {
    return reinterpret_cast<const Packet&>(first);
  }
};

/// `depth` terms of `rows` rows of A or of B^T. Every operand is stored this way, so the arithmetic
/// is the same for all layouts. With one packet of padding, neither the loader's transposing writes
/// nor the engines' reads meet in a bank.
template <class T, int rows, int depth>
struct alignas(16) Panel {
  static constexpr int pitch = rows + packet_size<T>;
  T at[depth][pitch];
};

/// Which way neighbouring threads go as they read a panel from global memory.
enum class Order { along_k, along_rows, along_rows_in_packets };

/// One thread's part in streaming successive panels of a matrix, with zeros past its edges.
template <class T, int rows, int depth, int threads>
class PanelLoader {
 public:
  /// `x` starts at the first panel's corner.
  __device__ explicit PanelLoader(const Matrix<const T>& x) {
    const int thread = threadIdx.x;
    const int valid_rows = static_cast<int>(lesser<Index>(x.rows, rows));
    int row;
    if (x.column_stride < x.row_stride) {
      // A warp reads 8 terms of each of 4 rows.
      order_ = Order::along_k;
      term_ = thread % 8 + thread / 32 % (depth / 8) * 8;
      row = thread % 32 / 8 + thread / 32 / (depth / 8) * 4;
      copy_stride_ = rows_per_copy * x.row_stride * sizeof(T);
    } else {
      const bool packed = packet > 1 && x.row_stride == 1 && x.column_stride % packet == 0 &&
                          valid_rows % packet == 0 && is_aligned(x.data, 16);
      order_ = packed ? Order::along_rows_in_packets : Order::along_rows;
      term_ = packed ? thread / (rows / packet) : thread / rows;
      row = packed ? thread % (rows / packet) * packet : thread % rows;
      copy_stride_ =
          (packed ? terms_per_copy<packet> : terms_per_copy<1>)*x.column_stride * sizeof(T);
    }
    rows_left_ = valid_rows - row;
    source_ = reinterpret_cast<const char*>(&x(row, term_));
    panel_stride_ = depth * x.column_stride * sizeof(T);
    offset_ = (term_ * pitch + row) * sizeof(T);
  }

  /// Calls visit(std::integral_constant<Order, ...>) with the order that suits the matrix.
  template <class Visit>
  __device__ __forceinline__ void with_order(const Visit& visit) const {
    if (order_ == Order::along_k) {
      visit(std::integral_constant<Order, Order::along_k>());
    } else if (packet > 1 && order_ == Order::along_rows_in_packets) {
      visit(std::integral_constant<Order, Order::along_rows_in_packets>());
    } else {
      visit(std::integral_constant<Order, Order::along_rows>());
    }
  }

  /// Starts to copy the next panel, of which the first `terms` exist, to a shared-memory address.
  __device__ __forceinline__ void load(std::uint32_t panel, int terms) {
    with_order([&](auto order) { load<decltype(order)::value, false>(panel, terms); });
  }

  /// The same where the order is known, and perhaps that all terms exist.
  template <Order order, bool all_terms>
  __device__ __forceinline__ void load(std::uint32_t panel, int terms) {
    constexpr bool along_k = order == Order::along_k;
    constexpr int width = order == Order::along_rows_in_packets ? packet : 1;
    constexpr int row_step = along_k ? rows_per_copy : 0;
    constexpr int term_step = along_k ? 0 : terms_per_copy<width>;
    constexpr int count = along_k ? rows / rows_per_copy : divide_up(depth, terms_per_copy<width>);
    if (term_step > depth && term_ >= depth) return;  // More threads than packets.

    const char* source = source_;
#pragma unroll
    for (int c = 0; c < count; ++c) {
      copy_async<width * sizeof(T)>(
          panel + offset_ + c * (term_step * pitch + row_step) * sizeof(T), source,
          c * row_step < rows_left_ && (all_terms || c * term_step < terms - term_));
      source += copy_stride_;
      asm("" : "+l"(source));  // Two additions; left alone, the compiler would multiply.
    }
    source_ = along_k || term_step > depth ? source_ + panel_stride_ : source;
  }

 private:
  static constexpr int packet = packet_size<T>;
  static constexpr int pitch = Panel<T, rows, depth>::pitch;
  static constexpr int rows_per_copy = threads / depth;
  template <int width>
  static constexpr int terms_per_copy = threads / (rows / width);
  static_assert(depth % 8 == 0 && rows_per_copy % 4 == 0 && rows % rows_per_copy == 0 &&
                threads % rows == 0);

  const char* source_;
  Index copy_stride_;  // In bytes, as are the next two.
  Index panel_stride_;
  std::uint32_t offset_;
  int term_;
  int rows_left_;
  Order order_;
};

}  // namespace viewkit::detail::cuda
