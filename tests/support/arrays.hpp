// A View of any layout together with its values on the host, in row-major order.
#pragma once

#include <algorithm>
#include <cstring>
#include <numeric>

#include "reduce/reduction_data.hpp"

namespace reduction_test {

template <class T, int rank>
struct Pointers {
  using type = typename Pointers<T, rank - 1>::type*;
};
template <class T>
struct Pointers<T, 0> {
  using type = T;
};

/// Its dimensions lie in random order, and at random with gaps and misaligned. The gaps hold NaN.
template <class T, int rank>
class Array {
 public:
  using View = Strided<typename Pointers<T, rank>::type>;

  std::vector<T> values;
  View view;

  Array(const std::vector<Index>& extents, std::mt19937& random) {
    std::vector<int> order(rank);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random);
    const bool has_gaps = random() % 3 == 0;
    const auto gap = [&] { return static_cast<Index>(has_gaps ? random() % 2 : 0); };
    Kokkos::LayoutStride layout;
    Index span = 1 + gap();
    for (const int d : order) {
      layout.dimension[d] = shape_.extents[d] = extents[d];
      layout.stride[d] = shape_.strides[d] = span;
      span = span * std::max<Index>(extents[d], 1) + gap();
    }
    first_ = gap();
    memory_ = Kokkos::View<T*>("memory", first_ + span);
    view = View(memory_.data() + first_, layout);
    set(small_integers<T>(shape_.size(), random()));
  }

  void set(std::vector<T> new_values) {
    values = std::move(new_values);
    const std::vector<T> all = memory_with(values);
    Kokkos::deep_copy(memory_, HostSpan<const T>(all.data(), all.size()));
  }

  /// What the View holds now. Fails if a gap has changed.
  std::vector<T> read() const {
    const std::vector<T> all = download(memory_);
    std::vector<T> found(values.size());
    for (Index i = 0; i < shape_.size(); ++i) found[i] = all[first_ + shape_.offset(i)];
    REQUIRE(same_bits(all, memory_with(found)));
    return found;
  }

  static bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
    return a.size() == b.size() && (a.empty() || std::memcmp(static_cast<const void*>(a.data()),
                                                             static_cast<const void*>(b.data()),
                                                             a.size() * sizeof(T)) == 0);
  }

 private:
  std::vector<T> memory_with(const std::vector<T>& elements) const {
    std::vector<T> all(memory_.size(), T(std::numeric_limits<RealOf<T>>::quiet_NaN()));
    for (Index i = 0; i < shape_.size(); ++i) all[first_ + shape_.offset(i)] = elements[i];
    return all;
  }

  viewkit::detail::Shape shape_{rank};
  Index first_ = 0;
  Kokkos::View<T*> memory_;
};

/// Log-uniform, with about `most` elements at most. Now and then one is 0.
inline std::vector<Index> random_extents(int rank, double most, std::mt19937& random) {
  std::vector<Index> extents(rank);
  for (Index& extent : extents) {
    const double share = &extent == &extents.back() ? 1 : 0.7;
    extent =
        static_cast<Index>(std::pow(most, share * static_cast<double>(random() % 1000) / 1000));
    most /= static_cast<double>(extent);
  }
  if (random() % 16 == 0) extents[0] = 0;
  std::shuffle(extents.begin(), extents.end(), random);
  return extents;
}

}  // namespace reduction_test
