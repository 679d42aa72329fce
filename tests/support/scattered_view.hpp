// Views of any layout behind one type, so that tests loop over layouts at run time.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <random>

#include <Kokkos_Core.hpp>

/// A rank-3 View with its dimensions in random order, and at random with gaps and misaligned.
template <class T>
struct ScatteredView {
  using Extents = std::array<std::size_t, 3>;

  Kokkos::View<T*> storage;
  Kokkos::View<T***, Kokkos::LayoutStride> view;

  ScatteredView(const Extents& extents, std::mt19937& random) {
    std::array<int, 3> order{0, 1, 2};
    std::shuffle(order.begin(), order.end(), random);
    const auto gap = [&] { return random() % 3 == 0 ? random() % 3 : 0; };
    Kokkos::LayoutStride layout;
    std::size_t stride = 1 + gap();
    for (const int d : order) {
      layout.dimension[d] = extents[d];
      layout.stride[d] = stride;
      stride = stride * std::max<std::size_t>(extents[d], 1) + gap();
    }
    storage = Kokkos::View<T*>("storage", stride + 2);
    view = decltype(view)(storage.data() + gap(), layout);
  }

  /// Often with extents of 1, and now and then long or empty.
  static Extents random_extents(std::mt19937& random) {
    constexpr std::size_t choices[] = {1, 1, 1, 2, 3, 4, 5, 8, 9, 16};
    Extents extents{};
    for (std::size_t& extent : extents) extent = choices[random() % std::size(choices)];
    if (random() % 2 == 0) extents[random() % 3] = random() % 8 == 0 ? 0 : random() % 300;
    return extents;
  }
};
