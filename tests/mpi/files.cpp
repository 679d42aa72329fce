// mpi::save_npy and mpi::load_npy, against the files that one process writes and reads.
#include <sys/resource.h>

#include <csignal>

#include <viewkit/catch2.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/mpi.hpp>

#include "support/scratch.hpp"

namespace viewkit::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Right = Kokkos::View<double***, Kokkos::LayoutRight>;
using Left = Kokkos::View<double***, Kokkos::LayoutLeft>;

/// Every rank has a folder of its own, and a file is in that of rank 0.
struct Ranks {
  int rank = 0;
  int ranks = 1;
  Scratch folder;
  std::string path = folder.path("all.npy");

  Ranks() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  }
  ~Ranks() { MPI_Barrier(MPI_COMM_WORLD); }

  /// Uneven, and of three ranks or more, the first has none.
  Kokkos::pair<int, int> share_of(int rows) const {
    const auto begin = [&](int r) {
      return ranks > 2 && r == 1 ? 0 : rows * r * r / (ranks * ranks);
    };
    return {begin(rank), begin(rank + 1)};
  }
  template <class View>
  auto rows_of(const View& whole) const {
    return Kokkos::subview(whole, share_of(whole.extent_int(0)), Kokkos::ALL, Kokkos::ALL);
  }
};

template <class View>
View counting(int rows, int side) {
  const View view("whole", rows, side, 3);
  fill(view, iota());
  return view;
}

TEST_CASE_METHOD(Ranks, "the ranks write the file that one process would") {
  for (const int rows : {0, 1, 7, 4000}) {
    const auto own = rows_of(counting<Left>(rows, 200));
    if (own.size() == 0 && rows > 0) {
      mpi::save_npy(MPI_COMM_WORLD, path, Left());
    } else {
      mpi::save_npy(MPI_COMM_WORLD, path, own);
    }
    if (rank != 0) continue;
    save_npy(folder.path("one.npy"), counting<Right>(rows, 200));
    CHECK((folder.read("all.npy") == folder.read("one.npy")));
    CHECK(folder.file_count() == 2);
  }
}

TEST_CASE_METHOD(Ranks, "any number of ranks read a file of either order, as another type too") {
  for (const int rows : {0, 1, 23}) {
    for (const bool is_left : {false, true}) {
      is_left ? save_npy(path, counting<Left>(rows, 5)) : save_npy(path, counting<Right>(rows, 5));
      const Kokkos::View<int***> whole("whole", rows, 5, 3);
      mpi::load_npy(MPI_COMM_WORLD, path, rows_of(whole));
      CHECK_THAT(rows_of(whole), Matches(rows_of(counting<Right>(rows, 5))));
      CHECK(mpi::sum(MPI_COMM_WORLD, whole) == sum(counting<Right>(rows, 5)));
    }
  }
}

TEST_CASE_METHOD(Ranks, "the path is rank 0's, however long it is and wherever the others work") {
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path(""));
  const auto saved = counting<Right>(23, 5);
  for (const std::string& name : {std::string("run_12:30"), std::string(250, 'd')}) {
    std::filesystem::create_directory(name);
    const std::string relative = std::filesystem::path(name) / (name + ".npy");
    save_npy(relative, Right("decoy", 23, 5, 3));
    mpi::save_npy(MPI_COMM_WORLD, relative, rows_of(saved));
    const Right whole("whole", 23, 5, 3);
    mpi::load_npy(MPI_COMM_WORLD, relative, rows_of(whole));
    CHECK_THAT(rows_of(whole), Matches(rows_of(saved)));
  }
  std::filesystem::current_path(before);
}

TEST_CASE_METHOD(Ranks, "a load that fails on one rank throws on all, and none has written") {
  const auto saved = counting<Right>(20, 5);
  fill(Kokkos::subview(saved, 19, 4, 2), constant(0.5));
  save_npy(path, saved);
  const Kokkos::View<int***> ints("ints", 20, 5, 3), longer("longer", 21, 5, 3);
  CHECK_THROWS_WITH(mpi::load_npy(MPI_COMM_WORLD, path, rows_of(ints)),
                    ContainsSubstring("element (19, 4, 2) is 0.5"));
  CHECK_THROWS_WITH(mpi::load_npy(MPI_COMM_WORLD, path, rows_of(longer)),
                    ContainsSubstring("together are 21 x 5 x 3"));
  folder.write("all.npy", folder.read("all.npy").substr(0, 999));
  CHECK_THROWS_WITH(mpi::load_npy(MPI_COMM_WORLD, path, rows_of(ints)),
                    ContainsSubstring("cut off"));
  CHECK_THAT(ints, Matches(0));
}

TEST_CASE_METHOD(Ranks, "a save that fails on one rank throws on all, and leaves the old file") {
  folder.write("all.npy", "old");
  const bool is_last = rank == ranks - 1;
  CHECK_THROWS_WITH(mpi::save_npy(MPI_COMM_WORLD, folder.path("no/all.npy"), counting<Right>(1, 1)),
                    ContainsSubstring("No such file"));
  if (ranks > 1) {
    CHECK_THROWS_WITH(mpi::save_npy(MPI_COMM_WORLD, path, counting<Right>(1, is_last ? 2 : 1)),
                      ContainsSubstring("rank " + std::to_string(ranks - 1) + " has 1 x 2 x 3"));
  }

  // To the last rank, the disk seems full.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1 << 20, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  if (is_last) setrlimit(RLIMIT_FSIZE, &small);
  const std::string error =
      error_of([&] { mpi::save_npy(MPI_COMM_WORLD, path, counting<Right>(300, 300)); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK_THAT(error, ContainsSubstring("cannot write the file"));
  CHECK(folder.read("all.npy") == "old");
  CHECK(folder.file_count() == 1);
}

}  // namespace
}  // namespace viewkit::test
