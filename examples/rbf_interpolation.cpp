// Interpolates scattered samples in the unit square by a partition of unity. Each of many
// overlapping discs fits radial basis functions to the samples inside it, so every system has its
// own size, and a team solves it in scratch memory. The field is a weighted mean of those fits.
//
//     rbf_interpolation [field.npy]
#include <cmath>
#include <iostream>

#include <viewkit/viewkit.hpp>

constexpr int samples = 6000, across = 24, pixels = 200;  // Of discs and of the field, each way.
constexpr double radius = 1.25 / across;
constexpr int most_members = 120, terms = 3;  // A fit has the polynomial 1, x, y too.

using Member = Kokkos::TeamPolicy<>::member_type;
template <class Data>
using Scratch = Kokkos::View<Data, Kokkos::LayoutRight, Member::scratch_memory_space>;

/// Franke's function, the usual test of such methods.
KOKKOS_INLINE_FUNCTION double franke(double x, double y) {
  const auto square = [](double z) { return z * z; };
  return 0.75 * exp(-(square(9 * x - 2) + square(9 * y - 2)) / 4) +
         0.75 * exp(-square(9 * x + 1) / 49 - (9 * y + 1) / 10) +
         0.5 * exp(-(square(9 * x - 7) + square(9 * y - 3)) / 4) -
         0.2 * exp(-square(9 * x - 4) - square(9 * y - 7));
}

/// In radii, from the centre of a disc.
struct Point {
  double x, y;

  KOKKOS_INLINE_FUNCTION Point(int disc, double world_x, double world_y) {
    const int column = disc / across, row = disc % across;
    x = (world_x - (column + 0.5) / across) / radius;
    y = (world_y - (row + 0.5) / across) / radius;
  }
  KOKKOS_INLINE_FUNCTION double length() const { return sqrt(x * x + y * y); }
};

struct Interpolant {
  Kokkos::View<double* [2]> points{"points", samples};
  Kokkos::View<int* [most_members]> members { "members", across* across };
  Kokkos::View<int*> counts{"counts", across* across};
  Kokkos::View<double* [most_members + terms]> coefficients { "coefficients", across* across };
  Kokkos::View<int*> status{"status", across* across};

  KOKKOS_INLINE_FUNCTION Point member(int disc, int i) const {
    return {disc, points(members(disc, i), 0), points(members(disc, i), 1)};
  }

  /// Function j of a disc at a point: r^3 around each member, and then the polynomial.
  KOKKOS_INLINE_FUNCTION double basis(int disc, int j, Point p) const {
    const int term = j - counts(disc);
    if (term >= 0) return term == 0 ? 1 : term == 1 ? p.x : p.y;
    const Point centre = member(disc, j);
    p.x -= centre.x;
    p.y -= centre.y;
    return p.length() * p.length() * p.length();
  }

  KOKKOS_INLINE_FUNCTION void gather(int disc) const {
    for (int s = 0; s < samples && counts(disc) < most_members; ++s) {
      if (Point(disc, points(s, 0), points(s, 1)).length() < 1) members(disc, counts(disc)++) = s;
    }
  }

  /// The matrix is symmetric, with a corner of zeros, so it needs pivots.
  KOKKOS_INLINE_FUNCTION void fit(const Member& team) const {
    const int disc = team.league_rank(), count = counts(disc), n = count + terms;
    const Scratch<double**> a(team.team_scratch(1), n, n);
    const Scratch<int*> pivots(team.team_scratch(0), n);
    const auto b = Kokkos::subview(coefficients, disc, Kokkos::make_pair(0, n));
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, n), [&](int j) {
      for (int i = 0; i < n; ++i) {
        a(i, j) = i < count   ? basis(disc, j, member(disc, i))
                  : j < count ? basis(disc, i, member(disc, j))
                              : 0;
      }
      b(j) = j < count ? franke(points(members(disc, j), 0), points(members(disc, j), 1)) : 0;
    });
    team.team_barrier();

    const int failed_step = viewkit::team::lu(team, a, pivots);
    viewkit::team::lu_solve(team, a, pivots, b);
    Kokkos::single(Kokkos::PerTeam(team), [&] { status(disc) = failed_step; });
  }

  /// The weights are Wendland's function, which falls smoothly to 0 at a disc's edge.
  KOKKOS_INLINE_FUNCTION double at(double x, double y) const {
    double sum = 0, weights = 0;
    for (int disc = 0; disc < across * across; ++disc) {
      const Point p(disc, x, y);
      if (p.x * p.x + p.y * p.y >= 1) continue;
      const double rest = 1 - p.length(), weight = rest * rest * rest * rest * (5 - 4 * rest);
      for (int j = 0; j < counts(disc) + terms; ++j)
        sum += weight * coefficients(disc, j) * basis(disc, j, p);
      weights += weight;
    }
    return sum / weights;
  }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Interpolant f;
  viewkit::fill(f.points, viewkit::uniform(0.0, 1.0, /*seed=*/1));
  Kokkos::parallel_for("gather", across * across, KOKKOS_LAMBDA(int disc) { f.gather(disc); });

  const auto sizes = viewkit::minmax(f.counts);
  const int largest = sizes.max + terms;
  Kokkos::TeamPolicy<> teams(across * across, Kokkos::AUTO);
  teams.set_scratch_size(0, Kokkos::PerTeam(Scratch<int*>::shmem_size(largest)));
  teams.set_scratch_size(1, Kokkos::PerTeam(Scratch<double**>::shmem_size(largest, largest)));
  Kokkos::parallel_for("fit", teams, KOKKOS_LAMBDA(const Member& team) { f.fit(team); });

  const Kokkos::View<double**> field("field", pixels, pixels), error("error", pixels, pixels);
  Kokkos::parallel_for(
      "evaluate", pixels * pixels, KOKKOS_LAMBDA(int pixel) {
        const int i = pixel / pixels, j = pixel % pixels;
        const double x = (i + 0.5) / pixels, y = (j + 0.5) / pixels;
        field(i, j) = f.at(x, y);
        error(i, j) = field(i, j) - franke(x, y);
      });

  const char* const path = argc > 1 ? argv[1] : "rbf_field.npy";
  viewkit::save_npy(path, field);
  const double worst = viewkit::norm(error, viewkit::Norm::max);
  std::cout << across * across << " discs with " << sizes.min << " to " << sizes.max
            << " samples\nlargest error " << worst << ", root mean square "
            << viewkit::norm(error) / pixels << "\nthe field is in " << path << '\n';
  return viewkit::sum(f.status) == 0 && worst < 2e-3 ? 0 : 1;
}
