#include "heat_map.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <viewkit/error.hpp>

namespace viewkit::driver {
namespace {

using detail::Index;
using Colour = std::array<unsigned char, 3>;

constexpr Index small_side = 512;  // Smaller matrices are magnified towards this.
constexpr Index max_side = 2048;   // Longer dimensions are averaged down to this.

/// Brightness rises with `level`, from 0 to 1, so the picture also reads in grey.
Colour colour_of(double level) {
  constexpr std::array<Colour, 4> stops{
      {{20, 20, 90}, {30, 110, 150}, {70, 190, 110}, {250, 230, 40}}};
  const double place = level * (stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  Colour colour{};
  for (std::size_t c = 0; c < colour.size(); ++c) {
    const double step = stops[below + 1][c] - stops[below][c];
    colour[c] = static_cast<unsigned char>(std::lround(stops[below][c] + (place - below) * step));
  }
  return colour;
}

/// The mean of each of `height` x `width` blocks. One NaN or infinity shows in its whole block.
std::vector<long double> block_means(const AnyArray& matrix, Index height, Index width) {
  const Index rows = matrix.shape().extents[0];
  const Index columns = matrix.shape().extents[1];
  std::vector<long double> sums(height * width);
  std::vector<Index> counts(sums.size());
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < columns; ++j) {
      const Index block = i * height / rows * width + j * width / columns;
      sums[block] += matrix.level(i * columns + j);
      ++counts[block];
    }
  }
  std::transform(sums.begin(), sums.end(), counts.begin(), sums.begin(), std::divides<>());
  return sums;
}

std::string encode_png(const std::vector<Colour>& pixels, Index height, Index width) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(width);
  image.height = static_cast<png_uint_32>(height);
  image.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (!png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr)) {
    throw Error(std::string("cannot encode the image: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

std::string heat_map(const AnyArray& matrix) {
  const detail::Shape& shape = matrix.shape();
  if (shape.rank != 2 || shape.size() == 0) {
    throw Error("--image needs a matrix with elements, but the array is " +
                detail::extents_text(shape) + " (rank " + std::to_string(shape.rank) + ')' +
                (shape.rank > 2 ? "; choose a plane with --slice" : ""));
  }
  const Index height = std::min(shape.extents[0], max_side);
  const Index width = std::min(shape.extents[1], max_side);
  const std::vector<long double> means = block_means(matrix, height, width);
  long double low = HUGE_VALL;
  long double high = -HUGE_VALL;
  for (const long double mean : means) {
    if (!std::isfinite(mean)) continue;
    low = std::min(low, mean);
    high = std::max(high, mean);
  }

  const Index zoom = std::max<Index>(small_side / std::max(height, width), 1);
  std::vector<Colour> pixels;
  for (Index y = 0; y < height * zoom; ++y) {
    for (Index x = 0; x < width; ++x) {
      const long double mean = means[y / zoom * width + x];
      const auto level =
          static_cast<double>(high > low ? (mean / 2 - low / 2) / (high / 2 - low / 2) : 0.5);
      pixels.insert(pixels.end(), zoom,
                    std::isfinite(mean) ? colour_of(level) : Colour{230, 30, 30});
    }
  }
  return encode_png(pixels, height * zoom, width * zoom);
}

}  // namespace viewkit::driver
