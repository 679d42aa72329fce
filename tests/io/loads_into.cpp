// Loads into a View that exists, and of chosen columns.
#include <viewkit/catch2.hpp>
#include <viewkit/csv.hpp>
#include <viewkit/describe.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/npy.hpp>

#include "support/scratch.hpp"

namespace viewkit::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Columns = decltype(CsvOptions::columns);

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

auto load_columns(const std::string& text, const Columns& columns,
                  std::optional<int> skip_lines = {}) {
  const Scratch folder;
  return load_csv<Kokkos::View<double**>>(folder.write("a.csv", text),
                                          {{}, {}, skip_lines, columns});
}

TEST_CASE("chosen columns leave out labels and text") {
  const std::vector<double> expected{2, 1.5, 4, 3.5};
  for (const std::string text : {
           ",x,y\n0,1.5,2\n1,3.5,4\n",                            // pandas
           "\"\",\"x\",\"y\"\r\n\"1\",1.5,2\r\n\"2\",3.5,4\r\n",  // R's write.csv
           "\"x\" \"y\"\n\"a b\" 1.5 2\n\"c\" 3.5 4\n",           // write.table
           "\"\";\"x\";\"y\"\n\"1\";1,5;2\n\"2\";3,5;4\n",        // write.csv2
           "\xef\xbb\xbfname\tx\ty\nNew York, NY\t1.5\t2\n\t3.5\t4",
           "Run 3 results\n\n# in m\nname, x, y\n#1, 1.5, 2\n# a, 7, 7\n5\" (pipe, 3.5, 4 # end\n",
           "note,x,y\n\"one, \"\"two\"\",\n3,4\",1.5,2\nsee #2; or 3,3.5,4\n",
           "n,x,y,\na,1.5,2,\nb,3.5,4,\n",
           "# t x y\n0 1.5 2\n1 3.5 4\n",  // numpy.savetxt
       }) {
    CAPTURE(text);
    CHECK_THAT(load_columns(text, {"y", "x"}), Matches(expected));
    CHECK_THAT(load_columns(text, {2, 1}), Matches(expected));
    CHECK_THAT(load_columns(text, {2, "x"}), Matches(expected));
  }
  CHECK_THAT(load_columns(",0,1\n0,1.5,2\n1,3.5,4\n", {2, 1}), Matches(expected));
  CHECK_THAT(load_columns(",0,1\n0,1.5,2\n1,3.5,4\n", {"1", "0"}), Matches(expected));
  CHECK_THAT(load_columns("a,1.5,2\nb,3.5,4\n", {2, 1}), Matches(expected));
  CHECK_THAT(load_columns("n,x,y\n,m,s\na,1.5,2\nb,3.5,4\n", {"y", "x"}, 2), Matches(expected));
  CHECK_THAT(load_columns("Title,,\nn,x,y\na,1.5,2\nb,3.5,4\n", {2, 1}), Matches(expected));
  CHECK_THAT(load_columns("x\n1\n2\n", {"x"}), Matches(std::vector{1, 2}));
  CHECK(describe(load_columns("n,x,y\n", {"x", "y"})).extents == std::vector<std::int64_t>{0, 2});
}

TEST_CASE("chosen columns lose no row, and name what is wrong") {
  const auto refuses = [](const std::string& text, const Columns& columns,
                          const std::string& cause) {
    CAPTURE(text);
    CHECK_THROWS_WITH(load_columns(text, columns), ContainsSubstring(cause));
  };
  refuses("n,x,y\na,1,2\n", {"z"}, "no column is called \"z\": line 1 has \"n\" \"x\" \"y\"");
  refuses("n,x,x\na,1,2\n", {"x"}, "2 columns are called \"x\"");
  refuses("a,1,2\n", {3}, "there is no column 3: the rows have 3");
  refuses("a,1,2\n", {-1}, "there is no column -1");
  refuses("n,x,y\na,NA,2\nb,3,4\n", {1}, "line 2, column 2: \"NA\" is not a number");
  refuses("n,x,y\na,,\nb,3,4\n", {1, 2}, "line 2, column 2: the cell is empty");
  refuses("n,x,y\na,oops,?\nb,3,4\n", {1}, "line 2, column 2");
  refuses("n,x,y\na,1,2\nb,,\n", {"x"}, "line 3, column 2: the cell is empty");
  refuses("n,x,y\na,1\nb,3,4\nc,5,6\n", {1}, "line 2: the row has 2 cells");
  refuses("n,x,y\na,1,2\nSmith, J.,3,4\nc,5,6\n", {"y"}, "line 3: the row has 4 cells");
  refuses(",2019,2020\na,1,2\n", {1}, "line 1 may be a header or a row; set skip_lines to 1");
  refuses("n,x\n\"a,1\nb,2\n", {1}, "line 2: a quote is not closed");
  refuses("a,b\nc,d\n", {1}, "not a number");
}

}  // namespace
}  // namespace viewkit::test
