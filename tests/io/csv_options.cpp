// The options that choose a table's columns and rows, and what a save does with options.
#include <cmath>
#include <random>

#include <viewkit/catch2.hpp>
#include <viewkit/csv.hpp>
#include <viewkit/describe.hpp>
#include <viewkit/mirror.hpp>

#include "support/scratch.hpp"

namespace viewkit::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Columns = decltype(CsvOptions::columns);
using Matrix = Kokkos::View<double**>;

template <class View = Matrix>
View load(const std::string& text, const CsvOptions& options) {
  const Scratch folder;
  return load_csv<View>(folder.write("a.csv", text), options);
}

Matrix load_columns(const std::string& text, const Columns& columns,
                    std::optional<int> skip_lines = {}) {
  return load(text, {{}, {}, skip_lines, columns});
}

void refuses(const std::string& text, const Columns& columns, const std::string& cause) {
  CAPTURE(text);
  CHECK_THROWS_WITH(load_columns(text, columns), ContainsSubstring(cause));
}

void gives(const std::string& text, const CsvOptions& options, const std::vector<double>& values) {
  CAPTURE(text);
  CHECK_THAT(load(text, options), Matches(values, Tolerance::exact().equal_nan()));
}

CsvOptions only(const Columns& columns) { return {{}, {}, {}, columns}; }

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
  refuses("n,x,y\na,1,2\n", {"z"}, "no column is called \"z\": line 1 has \"n\" \"x\" \"y\"");
  refuses("n,x,x\na,1,2\n", {"x"}, "2 columns are called \"x\"");
  refuses("a,1,2\n", {3}, "there is no column 3: the rows have 3");
  refuses("a,1,2\n", {-1}, "there is no column -1");
  refuses("n,x,y\na,NA,2\nb,3,4\n", {1}, "line 2, column 2: \"NA\" is not a number");
  refuses("n,x,y\na,,\nb,3,4\n", {1, 2}, "line 2, column 2: the cell is empty");
  refuses("n,x,y\na,oops,?\nb,3,4\n", {1}, "line 2, column 2");
  refuses("n,x,y\na,1,2\nb,,\n", {"x"}, "line 3, column 2: the cell is empty");
  refuses("n,x,y\na,1\nb,3,4\nc,5,6\n", {1}, "line 2, column 3: the row has 2 cells");
  refuses("n,x,y\na,1,2\nSmith, J.,3,4\nc,5,6\n", {"y"}, "line 3, column 4: the row has 4 cells");
  refuses(",2019,2020\na,1,2\n", {1}, "line 1 may be a header or a row; set skip_lines to 1");
  refuses("n,x\n\"a,1\nb,2\n", {1}, "line 2: a quote is not closed");
  refuses("a,b\nc,d\n", {1}, "not a number");
}

TEST_CASE("chosen columns are those of the whole table") {
  gives("x,y\n1,2\n#3,4\n5,6\n", only({"y"}), {2, 6});
  gives("x,y\nm,s\n1,2\n", only({"y"}), {2});
  gives("x,y\nm,s\n1,2\n", only({1}), {2});
  gives("n,x,y\n,m,s\na,1,2\n", only({"y"}), {2});
  gives("0,5 20,1\n1,0 20,3\n", only({0}), {0.5, 1});
  gives("a 0,5 20,1\nb 1,0 20,3\n", only({1}), {0.5, 1});
  gives("1.234;0.5\n", only({0}), {1.234});
  gives("\t1\t2\n\t3\t4\n", only({0}), {1, 3});
  gives("x,y\n#N/A,2\n3,4\n", only({"y"}), {2, 4});
  gives("1,2,\n3,4,\n5,6,note\n", only({1}), {2, 4, 6});
  gives("dt,0.01\nx,y\n1,2\n", only({"y"}), {2});
  gives("# x y\n1,2\n", only({"y"}), {2});
  gives("# x y\ny x\n1 2\n", only({"y"}), {1});
  gives("n,x\nRun #1,2\nRun #2,3\n", only({"x"}), {2, 3});
  gives("colour,x\n#ff0000,1\n#00ff00,2\n", only({"x"}), {1, 2});
  gives("x = 3\ny,z,x\n1,2,3\n", only({"x"}), {3});
  refuses("Plot of x\nx y z\n1 2 3\n", {"x"}, "line 2 has these names too");
  refuses("x,y\n1,2\n#N/A,#N/A\n5,6\n", {"y"}, "line 3, column 2: \"#N/A\"");
  refuses("y\nOVERFLOW\n1\n3\n", {"y"}, "line 2, column 1: \"OVERFLOW\"");
  refuses("n,x\na,1\n#b,2\nc,3\n", {"x"}, "line 3 may be a comment or a row");
  refuses("Run 1,5\nRun 2,6\n", {1}, "set separator");
  refuses("Run 3 results\na 1.5 2\nb 3.5 4\n", {1}, "line 1 may be a header or a row");
}

TEST_CASE("a header that is one name short is R's only where the rows have labels") {
  for (const char* text : {"\"t\",\"u\"\n\"7\",1.5,2\n\"3\",2.5,3\n", "t,u\na,1.5,2\nb,2.5,3\n",
                           "t\tu\n1\t1.5\t2\n2\t2.5\t3\n"}) {
    gives(text, only({"t"}), {1.5, 2.5});
  }
  for (const char* text : {"t,u\n0,1.5,ok\n1,2.5,ok\n", "t u\n1 1.5 ok\n2 2.5 ok\n",
                           "# t u\n0 1.5 7\n1 2.5 8\n", "t\n20,1\n20,3\n", "t\n1,5\n2,5\n"}) {
    refuses(text, {"t"}, "choose the columns by number or, for decimal commas, set decimal_mark");
  }
  gives("Temp\n20,1\n20,3\n", {{}, ',', {}, {"Temp"}}, {20.1, 20.3});
}

TEST_CASE("Unicode's minus sign is a minus, as Nordic locales write it") {
  gives("x;y\n−1,5;2e−1\n3;−4\n", {}, {-1.5, 0.2, 3, -4});
  gives("−1\n2\n", {}, {-1, 2});
  gives("n,x\na,−1.5\n", only({"x"}), {-1.5});
}

TEST_CASE("skip_footer leaves out text and totals after the table") {
  const std::string totals = "name,x,y\na,1,2\nb,3,4\nTotal,4,6\nMean:,2,3\n";
  refuses(totals, {"x", "y"}, "set skip_footer to 2");
  gives(totals, {{}, {}, {}, {"x"}, {}, 2}, {1, 3});
  gives(totals, {{}, {}, {}, {"x"}, {}, 0}, {1, 3, 4, 2});
  gives("mean,1\nwidth,2\n", only({1}), {1, 2});

  const std::string log = "1 2\n3 4\n\nDone after 2 steps\n# bye\nElapsed 7\n\n";
  refuses(log, {}, "set skip_footer");
  gives(log, {{}, {}, {}, {}, {}, 2}, {1, 2, 3, 4});
  CHECK_THROWS_WITH(load(log, {{}, {}, {}, {}, {}, 5}), ContainsSubstring("has only 4 lines"));
  CHECK_THROWS_WITH(load(log, {{}, {}, {}, {}, {}, -1}), ContainsSubstring("negative"));
}

TEST_CASE("missing is the value of empty and NA cells") {
  const CsvOptions with_nan{{}, {}, {}, {}, NAN};
  const std::string pandas = "x,y\n1.5,\n2.5,3\n";
  CHECK_THROWS_WITH(load(pandas, {}),
                    ContainsSubstring("set missing") && !ContainsSubstring("skip_lines"));
  gives(pandas, with_nan, {1.5, NAN, 2.5, 3});
  gives("x,y\n,\n1,2\n,\n3,4\n,\n", with_nan, {NAN, NAN, 1, 2, NAN, NAN, 3, 4, NAN, NAN});
  gives("x,y\nNA,<NA>\n#N/A,null\n", with_nan, {NAN, NAN, NAN, NAN});
  gives("x;y;;\n1,5;;;\n", with_nan, {1.5, NAN});
  gives("\t1\n\t2\n", with_nan, {NAN, 1, NAN, 2});
  gives("x\n\"\"\n2\n", with_nan, {NAN, 2});
  gives("n,x\na,\nb,NA\nc,1\n", {{}, {}, {}, {"x"}, -1}, {-1, -1, 1});
  CHECK_THROWS_WITH(load("1,#DIV/0!\n", with_nan), ContainsSubstring("is not a number"));
  CHECK_THROWS_WITH(load("1,2\n3\n", with_nan), ContainsSubstring("the row has 1 cells"));
  CHECK_THROWS_WITH(load<Kokkos::View<int**>>(pandas.substr(6), with_nan),
                    ContainsSubstring("does not fit int32"));
  CHECK_THAT(load<Kokkos::View<float**>>("NA,1\n", {{}, {}, {}, {}, 0.1}),
             Matches(std::vector{0.1F, 1.0F}));
}

TEST_CASE("a save makes a header of columns") {
  const Matrix ones = load("1,1\n", {});
  const auto text = [&](const Columns& names) {
    std::ostringstream out;
    write_csv(out, ones, only(names));
    return out.str();
  };
  CHECK(text({"x", "width, \"mm\""}) == "x,\"width, \"\"mm\"\"\"\n1,1\n");
  CHECK(text({"2019", "2020"}) == "# 2019,2020\n1,1\n");
  CHECK(text({"=A", "@b"}) == "'=A,'@b\n1,1\n");
  CHECK_THROWS_WITH(text({"x"}), ContainsSubstring("1 names for 2 columns"));
  CHECK_THROWS_WITH(text({0, 1}), ContainsSubstring("must be names"));
  CHECK_THROWS_WITH(text({"x", "a\nb"}), ContainsSubstring("control character"));
}

TEST_CASE("what was saved with any options loads with them, and without any") {
  const std::vector<std::string> names{"x",  "a b",   "2019", "NA",    "#id", "1,5",  "-dx",  "é;|",
                                       "\"", "run 5", "(m)",  "Total", "",    "#N/A", "error"};
  const double numbers[] = {1.234, -12.375, 7, 0, 1, 2, 0.5, NAN, 1e-20};
  const Scratch folder;
  std::mt19937 random(1);
  for (int draw = 0; draw < 1500; ++draw) {
    const Kokkos::View<double**, Kokkos::HostSpace> saved("saved", 1 + random() % 3,
                                                          1 + random() % 3);
    const auto kinds = 1 + random() % std::size(numbers);
    for (std::size_t i = 0; i < saved.size(); ++i) saved.data()[i] = numbers[random() % kinds];
    CsvOptions options{",;|\t "[random() % 5], ".,"[random() % 2]};
    if (options.separator == ',' && options.decimal_mark == ',') options.separator.reset();
    const auto first_name = random();
    for (std::size_t j = 0; draw % 2 == 0 && j < saved.extent(1); ++j)
      options.columns.emplace_back(names[(first_name + j) % names.size()]);
    save_csv(folder.path("a.csv"), saved, options);
    CAPTURE(folder.read("a.csv"));
    for (const CsvOptions& given : {CsvOptions(), options, only(options.columns)}) {
      REQUIRE_THAT(load_csv<std::decay_t<decltype(saved)>>(folder.path("a.csv"), given),
                   Matches(saved, Tolerance::exact().equal_nan()));
    }
  }
}

}  // namespace
}  // namespace viewkit::test
