// Loads into a View that exists.
#include <viewkit/catch2.hpp>
#include <viewkit/csv.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/npy.hpp>

#include "support/scratch.hpp"

namespace viewkit::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("a load fills a subview, and nothing around it") {
  const Scratch folder;
  const Kokkos::View<int**, Kokkos::LayoutLeft> saved("saved", 2, 3);
  fill(saved, iota(1));
  save_npy(folder.path("a.npy"), saved);
  save_csv(folder.path("a.csv"), saved);
  for (const bool is_npy : {true, false}) {
    const Kokkos::View<double**, Kokkos::LayoutRight> whole("whole", 3, 4);
    const auto inner = Kokkos::subview(whole, Kokkos::pair(1, 3), Kokkos::pair(0, 3));
    is_npy ? load_npy(folder.path("a.npy"), inner) : load_csv(folder.path("a.csv"), inner);
    CHECK_THAT(whole, Matches(std::vector{0, 0, 0, 0, 1, 2, 3, 0, 4, 5, 6, 0}));
  }
  CHECK(load_csv<Kokkos::View<int**>>(folder.path("a.csv"), {}).size() == 6);
}

TEST_CASE("a load that throws has written nothing") {
  const Scratch folder;
  constexpr int size = 2'500'000;  // Of several pieces.
  const Kokkos::View<double*> saved("saved", size);
  fill(saved, constant(1));
  fill(Kokkos::subview(saved, size - 1), constant(0.1));
  save_npy(folder.path("a.npy"), saved);
  const std::string bytes = folder.read("a.npy");

  const Kokkos::View<float*> floats("floats", size), two("two", 2);
  const Kokkos::View<double*> doubles("doubles", size);
  CHECK_THROWS_WITH(load_npy(folder.path("a.npy"), floats),
                    ContainsSubstring("element (2499999) is 0.1"));
  CHECK_THROWS_WITH(load_npy(folder.path("a.npy"), two),
                    ContainsSubstring("is 2500000, but the View is 2"));
  CHECK_THROWS_WITH(load_npy(folder.write("cut.npy", bytes.substr(0, bytes.size() - 1)), doubles),
                    ContainsSubstring("cut off"));
  CHECK_THROWS_WITH(load_csv(folder.write("a.csv", "1\n2\n3\n"), two),
                    ContainsSubstring("but the View is 2"));
  CHECK_THROWS_WITH(load_csv(folder.write("a.csv", "1\n2x\n"), two), ContainsSubstring("line 2"));
  CHECK_THAT(floats, Matches(0));
  CHECK_THAT(doubles, Matches(0));
  CHECK_THAT(two, Matches(0));
}

}  // namespace
}  // namespace viewkit::test
