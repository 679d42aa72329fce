#ifdef VIEWKIT_COMPATIBILITY_WITH_MPI

#include <cmath>

#include <viewkit/mpi.hpp>

#include "support.hpp"

namespace release_0_1 {

struct World {
  World() { MPI_Init(nullptr, nullptr); }
  ~World() { MPI_Finalize(); }
};

// One case, because MPI starts only once. It is hidden, because it needs two ranks.
TEST_CASE("mpi::", "[.mpi]") {
  namespace mpi = viewkit::mpi;
  using viewkit::NanPolicy, viewkit::Summation, viewkit::Tolerance;
  const World world;
  MPI_Comm all = MPI_COMM_WORLD;
  int rank = 0;
  MPI_Comm_rank(all, &rank);
  const Vector x = vector_of(rank == 0 ? Doubles{3, -7} : Doubles{1, 5, 2});
  const Vector with_nan = vector_of(rank == 0 ? Doubles{2} : Doubles{NAN, 1});

  CHECK(mpi::dot(all, x, x) == 88);
  CHECK(mpi::dot(all, x, x, Summation::reproducible) == 88);
  CHECK(mpi::dot(all, Exec(), x, x) == 88);
  CHECK(mpi::dot(all, Exec(), x, x, Summation::fast) == 88);
  CHECK_THROWS_AS(mpi::dot(all, x, vector_of({1, 2})), viewkit::Error);

  CHECK(mpi::sum(all, x) == 4);
  CHECK(mpi::sum(all, x, Summation::fast) == 4);
  CHECK(mpi::sum(all, Exec(), x) == 4);
  const Vector wide = vector_of(rank == 0 ? Doubles{0x1p80, 1.0 / 3} : Doubles{-0x1p80});
  CHECK(bits(mpi::sum(all, Exec(), wide, Summation::reproducible)) == 0x3fd5555000000000);

  CHECK(extremes(mpi::minmax(all, x)) == Doubles{-7, 5, 1, 3});
  CHECK(extremes(mpi::minmax(all, x, Shorter())) == Doubles{1, -7, 2, 1});
  CHECK(mpi::minmax(all, Exec(), with_nan).min_index == 1);
  CHECK(extremes(mpi::minmax(all, Exec(), with_nan, NanPolicy::skip)) == Doubles{1, 2, 2, 0});

  CHECK(mpi::compare(all, x, x).ok());
  CHECK(mpi::compare(all, x, 3.0, Tolerance::absolute(1)).mismatches == 3);
  CHECK(mpi::compare(all, Exec(), x, 3.0).mismatches == 4);
  CHECK(mpi::compare(all, Exec(), x, -7.0, Tolerance::absolute(1)).max_abs_indices == Indices{3});
}

}  // namespace release_0_1

#endif
