// Matrices on the host, with more precision and range than any that is tested.
#pragma once

#include <complex>

#include "support/arrays.hpp"
#include "support/wide.hpp"

namespace solve_test {

using namespace reduction_test;
using Precise = viewkit::test::Wide;
using Random = std::mt19937;

template <class T>
inline constexpr long double epsilon = std::numeric_limits<RealOf<T>>::epsilon();

template <class T>
Precise draw(Random& random) {
  std::normal_distribution<double> normal;
  return {normal(random), viewkit::detail::is_complex<T> ? normal(random) : 0};
}

struct Dense {
  int rows;
  int columns;
  std::vector<Precise> at;

  Dense(int height, int width)
      : rows(height), columns(width), at(static_cast<std::size_t>(height) * width) {}

  Precise& operator()(int i, int j) { return at[i * columns + j]; }
  const Precise& operator()(int i, int j) const { return at[i * columns + j]; }

  template <class Entry>
  static Dense of(int height, int width, const Entry& entry) {
    Dense x{height, width};
    for (int e = 0; e < height * width; ++e) x.at[e] = entry(e / width, e % width);
    return x;
  }
  static Dense identity(int n) {
    return of(n, n, [](int i, int j) { return i == j; });
  }
  template <class T>
  static Dense drawn(int height, int width, Random& random) {
    return of(height, width, [&](int, int) { return draw<T>(random); });
  }

  /// Its entries become entry(i, j, old value).
  template <class Entry>
  Dense with(const Entry& entry) const {
    return of(rows, columns, [&](int i, int j) { return entry(i, j, (*this)(i, j)); });
  }
  Dense times(long double factor) const {
    return with([&](int, int, Precise x) { return x * factor; });
  }
  template <class T>
  Dense rounded() const {
    using viewkit::detail::convert;
    return with([](int, int, Precise x) { return convert<Precise>(narrow<T>(x)); });
  }
  template <class T>
  static T narrow(Precise x) {
    if constexpr (viewkit::detail::is_complex<T>) {
      return T(static_cast<RealOf<T>>(x.real()), static_cast<RealOf<T>>(x.imag()));
    } else {
      return static_cast<T>(x.real());
    }
  }
  Dense adjoint() const {
    return of(columns, rows, [&](int i, int j) { return std::conj((*this)(j, i)); });
  }
  Dense lower() const {
    return with([](int i, int j, Precise x) { return j <= i ? x : 0; });
  }
  Dense column(int j) const {
    return of(rows, 1, [&](int i, int) { return (*this)(i, j); });
  }

  /// The largest sum of moduli in a column. NaN if there is one.
  long double norm() const {
    long double largest = 0;
    for (int j = 0; j < columns; ++j) {
      long double sum = 0;
      for (int i = 0; i < rows; ++i) sum += std::sqrt(std::norm((*this)(i, j)));
      if (sum > largest || std::isnan(sum)) largest = sum;
    }
    return largest;
  }
  bool is_all_nan() const {
    return std::all_of(at.begin(), at.end(), [](Precise x) { return std::isnan(x.real()); });
  }

  Dense operator-(const Dense& other) const {
    return with([&](int i, int j, Precise x) { return x - other(i, j); });
  }
  Dense operator*(const Dense& other) const {
    Dense product{rows, other.columns};
    viewkit::test::add_product(rows, other.columns, columns, at.data(), other.at.data(),
                               product.at.data());
    return product;
  }

  /// Q times this, for a unitary Q that depends on the seed and the height alone.
  template <class T>
  Dense mixed(unsigned seed) const {
    Random random(seed);
    std::vector<int> order(rows);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random);
    Dense x = with([&](int i, int j, Precise) { return (*this)(order[i], j); });
    for (int reflection = 0; reflection < 2 && rows > 0; ++reflection) {
      const Dense v = drawn<T>(rows, 1, random);
      x = x - v * (v.adjoint() * x).times(2 / (v.adjoint() * v).norm());
    }
    return x;
  }

  /// U S V^H, where S has `rank` values that fall evenly in their logarithm from 1 to `least`.
  template <class T>
  static Dense with_singular_values(int m, int n, int rank, long double least, unsigned u_seed,
                                    unsigned v_seed) {
    const Dense s = of(n, m, [&](int i, int j) {
      return i == j && i < rank ? std::pow(least, 1.0L * i / std::max(rank - 1, 1)) : 0;
    });
    return s.mixed<T>(v_seed).adjoint().template mixed<T>(u_seed);
  }
};

/// An error over the size that rounding alone would give it.
inline double scaled(long double error, long double size) {
  return error == 0 ? 0 : static_cast<double>(error / size);
}

/// LAPACK's test: the worst |b - A x| / (n eps |A| |x|) of a column.
template <class T>
void check_solution(const Dense& a, const Dense& x, const Dense& b) {
  const Dense residual = b - a * x;
  const long double size = a.rows * epsilon<T> * a.norm();
  int bad_columns = 0;
  for (int j = 0; j < b.columns; ++j)
    bad_columns += !(scaled(residual.column(j).norm(), size * x.column(j).norm()) < 30);
  CHECK(bad_columns == 0);
}

/// A batch in awkward storage that goes round a few matrices.
template <class T>
class Round {
 public:
  Round(const std::vector<Dense>& matrices, Index count, Random& random)
      : period_(static_cast<Index>(matrices.size())),
        rows_(matrices[0].rows),
        columns_(matrices[0].columns),
        array_({count, rows_, columns_}, random) {
    std::vector<T> values;
    values.reserve(count * rows_ * columns_);
    for (Index number = 0; number < count; ++number) {
      for (const Precise x : matrices[number % period_].at) values.push_back(Dense::narrow<T>(x));
    }
    array_.set(values);
  }

  auto view() const { return array_.view; }
  bool is_unchanged() const { return array_.same_bits(array_.read(), array_.values); }

  /// Those of the first round. Fails unless a matrix has the same result among any neighbours.
  std::vector<Dense> read() const {
    const std::vector<T> values = array_.read();
    const Index size = rows_ * columns_, count = array_.view.extent(0);
    Index differences = 0;
    for (Index e = period_ * size; e < count * size; ++e) {
      const T x = values[e], first = values[e - period_ * size];
      differences += x != first && (x == x || first == first);
    }
    CHECK(differences == 0);
    std::vector<Dense> matrices;
    matrices.reserve(period_);
    for (Index number = 0; number < std::min(period_, count); ++number) {
      matrices.push_back(Dense::of(rows_, columns_, [&](int i, int j) {
        return viewkit::detail::convert<Precise>(values[number * size + i * columns_ + j]);
      }));
    }
    return matrices;
  }

 private:
  Index period_;
  int rows_;
  int columns_;
  Array<T, 3> array_;
};

/// Statuses, ranks or pivots with a stride, among values that must stay.
class Ints {
 public:
  Ints(Index count, Index each, Random& random) : count_(count), each_(each) {
    const bool is_left = random() % 2 == 0;
    layout_ = Kokkos::LayoutStride(count, is_left ? 1 : each + 1, each, is_left ? count + 1 : 1);
    memory_ = upload(std::vector<int>((count + 1) * (each + 1), untouched));
  }

  Strided<int**> view() const { return Strided<int**>(memory_.data(), layout_); }
  Strided<int*> first_column() const { return Kokkos::subview(view(), Kokkos::ALL, 0); }

  /// Row by row. Fails unless they repeat after `period` rows.
  std::vector<int> read(Index period) const {
    std::vector<int> all = download(memory_), found(count_ * each_);
    for (Index e = 0; e < count_ * each_; ++e) {
      found[e] = std::exchange(all[e / each_ * layout_.stride[0] + e % each_ * layout_.stride[1]],
                               untouched);
    }
    CHECK(all == std::vector<int>(all.size(), untouched));
    CHECK(std::equal(found.begin() + std::min(period, count_) * each_, found.end(), found.begin()));
    return found;
  }

 private:
  static constexpr int untouched = -77;

  Index count_;
  Index each_;
  Kokkos::LayoutStride layout_;
  Kokkos::View<int*> memory_;
};

}  // namespace solve_test
