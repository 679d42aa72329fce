// Solves a convection-diffusion equation on a square grid by restarted GMRES, with classical
// Gram-Schmidt applied twice. Only the operator is a hand-written kernel. The residuals
// and the solution have the same bits on every backend and on any number of ranks.
//
//   [mpiexec -n RANKS] gmres [POINTS_PER_SIDE [SOLUTION.npy]]
#include <cmath>
#include <vector>

#include "slab.hpp"

using Basis = Kokkos::View<double**, Kokkos::LayoutLeft>;
using HostVector = Kokkos::View<double*, Kokkos::HostSpace>;

constexpr int restart = 30;
constexpr auto in_order = viewkit::Arithmetic::reproducible;
constexpr auto exactly = viewkit::Summation::reproducible;

// One compiler fuses a product with the addition after it, and another does not. So wherever this
// program does both, it says which it means.

double length_of(const Vector& x) {
  return VIEWKIT_OVER_RANKS(norm, x, viewkit::Norm::two, exactly);
}

/// -Laplace u + wind . grad u by central differences, times h^2, with zeros beyond the boundary.
struct Stencil {
  static constexpr double wind_x = 40;
  static constexpr double wind_y = 20;

  Vector out;
  Vector padded;
  int n;

  KOKKOS_FUNCTION void operator()(int i) const {
    const double left = i % n > 0 ? padded(n + i - 1) : 0;
    const double right = i % n < n - 1 ? padded(n + i + 1) : 0;
    const double above = padded(i);
    const double below = padded(i + 2 * n);
    const double convection = fma(wind_x, right - left, wind_y * (below - above)) / (2 * (n + 1));
    out(i) = fma(4.0, padded(n + i), convection - (left + right + above + below));
  }
};

/// The least-squares problem of one cycle, which Givens rotations keep triangular. It is small, and
/// every rank has it.
class Hessenberg {
 public:
  explicit Hessenberg(double residual) : right_side_{residual} {}

  int size() const { return static_cast<int>(columns_.size()); }
  double residual() const { return std::abs(right_side_.back()); }

  /// `below` is the entry under the diagonal.
  void append(std::vector<double> column, double below) {
    for (int i = 0; i < size(); ++i) rotations_[i].apply(column[i], column[i + 1]);
    const double length = std::sqrt(std::fma(column.back(), column.back(), below * below));
    rotations_.push_back({column.back() / length, below / length});
    column.back() = length;
    right_side_.push_back(0);
    rotations_.back().apply(right_side_[size()], right_side_.back());
    columns_.push_back(std::move(column));
  }

  std::vector<double> solution() const {
    std::vector<double> y(right_side_.begin(), right_side_.end() - 1);
    for (int j = size() - 1; j >= 0; --j) {
      y[j] /= columns_[j][j];
      for (int i = 0; i < j; ++i) y[i] = std::fma(-columns_[j][i], y[j], y[i]);
    }
    return y;
  }

 private:
  struct Rotation {
    double cosine;
    double sine;

    void apply(double& a, double& b) const {
      const double rotated = std::fma(cosine, a, sine * b);
      b = std::fma(cosine, b, -sine * a);
      a = rotated;
    }
  };

  std::vector<std::vector<double>> columns_;
  std::vector<Rotation> rotations_;
  std::vector<double> right_side_;
};

/// Solves for a random right-hand side, until the residual has fallen by a factor of 10^10.
Vector solve(const Slab& slab) {
  const int size = slab.size();
  const Kokkos::pair<int, int> own_rows(slab.n, slab.n + size);
  const Basis padded("basis", size + 2 * slab.n, restart + 2);  // The last column is the solution.
  const auto first_columns = [&](int count) {
    return Kokkos::subview(padded, own_rows, Kokkos::pair(0, count));
  };
  const auto column = [&](int j) -> Vector { return Kokkos::subview(padded, own_rows, j); };
  const auto apply = [&](int from, int to) {
    const Vector with_halos = Kokkos::subview(padded, Kokkos::ALL, from);
    exchange_halos(slab, with_halos);
    Kokkos::parallel_for("stencil", size, Stencil{column(to), with_halos, slab.n});
  };
  const Vector b("b", size);
  const Basis weights("weights", restart, 2);
  viewkit::fill(b, viewkit::uniform(-1, 1, /*seed=*/1), slab.begin());
  const double goal = 1e-10 * length_of(b);

  for (int cycle = 0;; ++cycle) {
    apply(restart + 1, 0);
    viewkit::axpby(1, b, -1, column(0));
    double length = length_of(column(0));
    if (slab.rank == 0) std::printf("cycle %d residual %.16e\n", cycle, length);
    if (length <= goal) return column(restart + 1);

    Hessenberg hessenberg(length);
    for (int j = 0; j < restart && hessenberg.residual() > goal; ++j) {
      viewkit::scale(1 / length, column(j));
      apply(j, j + 1);
      const auto pass = [&](int which) {
        return Kokkos::subview(weights, Kokkos::pair(0, j + 1), which);
      };
      for (const int which : {0, 1}) {
        VIEWKIT_OVER_RANKS(inner_products, first_columns(j + 1), column(j + 1), pass(which),
                           exactly);
        viewkit::gemv(-1, first_columns(j + 1), pass(which), 1, column(j + 1), in_order);
      }
      viewkit::axpby(1, pass(1), 1, pass(0));
      length = length_of(column(j + 1));
      std::vector<double> entries(j + 1);
      viewkit::copy(HostVector(entries.data(), j + 1), pass(0));
      hessenberg.append(std::move(entries), length);
      if (slab.rank == 0) std::printf("  step %d residual %.16e\n", j + 1, hessenberg.residual());
    }

    std::vector<double> y = hessenberg.solution();
    const auto steps = viewkit::to_device(HostVector(y.data(), y.size()));
    viewkit::gemv(1, first_columns(hessenberg.size()), steps, 1, column(restart + 1), in_order);
  }
}

int main(int argc, char** argv) { return run_solver(argc, argv, "gmres.npy", solve); }
