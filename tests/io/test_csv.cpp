#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <sstream>

#include <viewkit/csv.hpp>

#include "support/scratch.hpp"
#include "support/views.hpp"

using namespace viewkit::test;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;
using viewkit::CsvOptions;
using Values = std::vector<double>;

namespace {

using Matrix = Kokkos::View<double**, Kokkos::LayoutRight>;

template <class View = Matrix>
View load(const std::string& text, const CsvOptions& options = {}) {
  const Scratch scratch;
  return viewkit::load_csv<View>(scratch.write("table.csv", text), options);
}

template <class T>
std::vector<T> load_vector(const std::string& text, const CsvOptions& options = {}) {
  return memory_of(load<Kokkos::View<T*>>(text, options));
}

template <class View = Matrix>
std::string load_error(const std::string& text, const CsvOptions& options = {}) {
  return error_of([&] { load<View>(text, options); });
}

template <class View>
std::string csv_text(const View& view, const CsvOptions& options = {}) {
  std::ostringstream out;
  viewkit::write_csv(out, view, options);
  return out.str();
}

/// Saves and loads random bit patterns, in every dialect.
template <class T, class Part = T>
void check_round_trip() {
  std::mt19937_64 random(sizeof(T));
  std::vector<Part> parts(8000);  // More text than the reader takes at a time.
  for (Part& part : parts) {
    const std::uint64_t bits = random();
    std::memcpy(&part, &bits, sizeof part);
    if (std::isnan(part)) part = std::numeric_limits<Part>::infinity();
  }
  const auto memory = memory_holding(parts);
  using View = Kokkos::View<T**, Kokkos::LayoutLeft>;
  const View view(reinterpret_cast<T*>(memory.data()), parts.size() * sizeof(Part) / sizeof(T) / 4,
                  4);
  for (const CsvOptions& options : {CsvOptions{}, {';'}, {{}, ','}, {'\t', ','}, {' '}, {'|'}}) {
    const auto loaded = memory_of(load<View>(csv_text(view, options)));
    REQUIRE(loaded.size() == view.size());
    CHECK(std::memcmp(static_cast<const void*>(loaded.data()), parts.data(),
                      view.size() * sizeof(T)) == 0);
  }
}

}  // namespace

TEST_CASE("load_csv reads a table however it was saved") {
  for (const char* text : {
           "1.5,-2\n3,40\n",
           "1.5,-2\n3,40",
           "1.5,-2\r\n3,40\r\n",
           "1.5,-2\r\n3,40",
           "1.5,-2\r3,40\r",
           "\ufeff1.5,-2\n3,40\n",
           " 1.5 , -2 \n3,\t40\n",
           "1.5\t-2\n3\t40\n",
           "1.5\t-2\t\n3\t40\t\n",
           "1,5\t-2\n3\t40\n",
           "  1.5   -2\n\t3 \t 40  \n",
           "1,5;-2\n3;40,0\n",
           "1.5;-2\n3;40\n",
           "1,500;-2\n3;40\n",
           "1.500;-2\n3.0;40\n",
           "1.5|-2\n3|40\n",
           "\"1.5\",\"-2\"\n\"3\", \" 40\"\n",
           "\"1,5\",-2\n3,40\n",
           "\n# made by hand, 2024\n1.5,-2\n\n  #1,2\n   \n3,40\n\n",
           "x1,x2\n1.5,-2\n3,40\n",
           "Run 3, as of May\n\n\"width, mm\",\"two\nlines\"\n1.5,-2\n3,40\n",
           "2024 results,\n,\n2theta,count\n1.5,-2\n3,40\n",
           "2024-01-05\nx;y\n1,5;-2\n3;40\n",
           "Results,\n,\n1.5,-2\n3,40\n",
           "sep=;\nNa;K\n1,5;-2\n3;40\n",
           "Results of run 3\n1.5 -2\n3 40\n",
           "+1.5,-2.\n+3e0,.4E+2\n",
           "0.15D+01 -0.2d1\n3.0D+00 4.0Q1\n",
           // Rows of units.
           "x,y\nmm,mm\n1.5,-2\n3,40\n",
           "x,y\n-,nA\n1.5,-2\n3,40\n",
           "x y\n[nA] [nA]\n1.5 -2\n3 40\n",
           "x y\n-------\n1.5 -2\n3 40\n",
           // Rows, and columns on the right, with nothing in them.
           "a;b\n1,5;-2\n3;40\n;\n;\n",
           "x,y\n,\n1.5,-2\n\"\",\"\"\n3,40\n",
           "1.5\t-2\n\t\n3\t40\n",
           "a;b;;\n1,5;-2;;\n;;;\n3;40;;\n",
           "1.5, -2,\n3, 40\n",
           "1.5,-2\n3,40,,\n",
           "2024,\nx,y\n1.5,-2\n3,40\n",
           // Tabs and spaces that only align.
           "\t1.5\t-2\n\t3\t40\n",
           "\tx\ty\n\t1.5\t-2\n\t\t3\t40\n",
           "\t1.5\t-2\n3\t40\n",
           "1.5\t-2\n3 40\n",
           "1.5\t-2\n3\t\t40\n",
           // Comments after a row, and comments that resemble one.
           "1.5 -2\n3 40 # restart\n",
           "1.5 -2 #OK\n3 40#5 6\n",
           "1.5,-2, # a, b\n3,40 #c\n",
           "1.5\t-2\t#a\n3\t40\t# N/A\n",
           "x;y\n1,5;-2\n#5;7\n##5;7\n#nan;7\n#INF;7\n# N/B;7\n#TODO\n#####\n3;40\n",
           "#DT,0.01\n1.5,-2\n#word,7\n3,40\n#END\n",
           "Run 3 #5\n1.5 -2\n3 40\n",
           "\"A title with one quote\n\"1.5\",-2\n3,40\n",
           "#rate,100\n#ID,X\n1.5,-2\n3,40\n",
           "#T/K P/PA\n#STEP 1\n1.5 -2\n#STEP 2\n#t 0.5\n3 40\n",
       }) {
    CAPTURE(text);
    const Matrix table = load(text);
    CHECK(table.extent(0) == 2);
    CHECK(memory_of(table) == Values{1.5, -2, 3, 40});
  }
  CHECK(load("Experiment 3 results\n1 2 3\n").size() == 3);
}

TEST_CASE("load_csv names line and column, and never drops or shifts a row") {
  const std::pair<const char*, const char*> cases[] = {
      {"1,\n3,4\n", "line 1, column 2: the cell is empty"},
      {",2\n3,4\n", "line 1, column 1: the cell is empty"},
      {"1\t\t3\n4\t\t6\n", "line 1, column 2: the cell is empty"},
      {"\t2\n3\t\n", "line 1, column 1: the cell is empty"},
      {"1,2,3\r\n\r\n4,5\r\n", "line 3, column 3: the row has 2 cells, but line 1 has 3"},
      {"1 2\n3 4 5\n", "line 2, column 3: the row has 3 cells"},
      {"1,2\nx,y\n3,4\n", "line 2, column 1: \"x\" is not a number"},
      {"1,2\n3,4\nTotal\n", "line 3, column 1: \"Total\" is not a number"},
      {"1,2\n#N/A,4\n", "line 2, column 1: \"#N/A\""},
      {"#DIV/0!;2\n3;4\n", "line 1, column 1: \"#DIV/0!\""},
      {"1,2\n3,\"4\n", "line 2, column 2"},
      {"1,2\n3,+-4\n", "line 2, column 2"},
      {"1,2\n0x3,4\n", "line 2, column 1"},
      {"1,2\n3,1e999\n", "line 2, column 2: \"1e999\" does not fit"},
      {"day,value\nMon,1\nTue,2\n", "line 2, column 1: \"Mon\" is not a number"},
      {"only words\n", "line 1, column 1: \"only words\" is text"},
      // A first row with a fault is no header.
      {"1,2x\n3,4\n",
       "line 1, column 2: \"2x\" is not a number; if this line is a title or header, set "
       "skip_lines to 1"},
      {"x,y\nabc,2\n3,4\n", "line 2, column 1"},
      {"1,2x\n3,4y\n5,6\n", "line 1, column 2"},
      {"1.O\n2\n", "line 1, column 1"},
      {"value\nabout 1.5\n2\n", "line 2, column 1"},
      {"value\n\xef\xbc\x91\n2\n", "line 2, column 1"},
      {"l.5\n2\n", "line 1, column 1"},
      {"$1,$2\n3,4\n", "line 1, column 1"},
      {"NA,NA\n3,4\n", "line 1, column 1"},
      {"1;2,3\n4,5,6\n", "line 2, column 1: \"4,5,6\" is not a number; the separator is \";\""},
      {"1:2,3\n4,5,6\n", "line 1, column 1"},
      {"1x2,3\n4,5,6\n", "line 1, column 1"},
      {"1 abc\n3 4\n", "line 1, column 2"},
      {"null null 3\n4 5 6\n", "line 1, column 1"},
      {"x y z\nnone none 3\n1 2 3\n", "line 2, column 1"},
      {"x y z\nfailed failed 3\n1 2 3\n", "line 2, column 1"},
      {"# x y z\nfailed failed 3\n1 2 3\n", "line 2, column 1"},
      {"y\nOVERFLOW\n1\n3\n", "line 2, column 1"},
      {"y\nsaturated\n1\n3\n", "line 2, column 1"},
      {"x,y\nfailed,error\n1,2\n", "line 2, column 1"},
      {"1\n#####\n2\n", "line 2, column 1"},
      {"x,y\n<NA>,<NA>\n1,2\n", "line 2, column 1"},
      {"x,y\n<NA>,\n1,2\n", "line 2, column 1"},
      {"x;y\nErr:502;n.a.\n1;2\n", "line 2, column 1"},
      // An empty cell at the edge is missing if another row or the header fills its place.
      {"1,2,\n3,4,5\n", "line 1, column 3: the cell is empty"},
      {"1,2,3\n4,5,\n", "line 2, column 3: the cell is empty"},
      {"x,y,z\n1,2,\n3,4,\n", "line 2, column 3: the cell is empty"},
      {"x\ty\tz\n\t1\t2\n", "line 2, column 1: the cell is empty"},
      {"\t1\t2\n3\t4\t\n", "line 1, column 1: the cell is empty"},
      {"1\n\"\"\n2\n", "line 2, column 1: the cell is empty"},
      {"1;2;\n1;2;\n3;4;5\n", "line 3, column 3"},
      {"\t1\t2\n\t1\t2\n3\t4\t\n", "line 3, column 3"},
      {"1,2,3,\nTotal\n6\n", "line 2, column 1"},
      {"1;2;\n3;4;\na;b;c\n5;6;7\n", "line 3, column 1"},
      // No comments.
      {"1;#Fehler;3\n", "line 1, column 2"},
      {"1 2 #N/A\n", "line 1, column 3"},
      {"1\t#NV\n", "line 1, column 2"},
      {"1 1.#INF\n", "line 1, column 2"},
      {"#N/A;#N/A\n", "line 1, column 1"},
      // Decimals or thousands?
      {"1.234;5\n6;7\n", "line 1, column 1: \"1.234\" is ambiguous"},
      {"5\t1,234\n6\t7\n", "line 1, column 2: \"1,234\" is ambiguous"},
      {"\"1,234\",5\n", "line 1, column 1: \"1,234\" is ambiguous"},
      {"1,5;2\n1.234;5\n", "line 2, column 1: \"1.234\" has '.'"},
      {"1;2\n1.234,5;5\n", "line 2, column 1"},
      {"1\n2,5\n", "for decimal commas, set decimal_mark"},
  };
  for (const auto& [text, message] : cases) {
    CAPTURE(text);
    CHECK_THAT(load_error(text), StartsWith("viewkit::load_csv: ") && ContainsSubstring(message));
  }
  CHECK_THAT(load_error({"\xff\xfe\x31\0", 4}), ContainsSubstring("is UTF-16"));
  CHECK_THAT(load_error({"1,2\n\0", 5}), ContainsSubstring("NUL bytes"));
}

TEST_CASE("a spreadsheet's error value is no comment, in any language") {
  for (const std::string cell : {"#N/B", "#NV", "#YOK", "#WAARDE!", "#¡DIV/0!", "#ДЕЛ/0!", "#Δ/Υ",
                                 "#HIÁNYZIK", "#NOM ?", "#N/A N/A"}) {
    for (const std::string rest : {";7", "\t7", ";", "\t", ""}) {
      const std::string row = rest.empty() ? "1\n" : '1' + rest.substr(0, 1) + "2\n";
      const std::string header = rest.empty() ? "x\n" : 'x' + rest.substr(0, 1) + "y\n";
      for (std::string text : {header, row}) {
        text.append(cell).append(rest).append("\n").append(row);
        CAPTURE(text);
        CHECK_THAT(load_error(text), ContainsSubstring("line 2, column 1: \"#"));
      }
    }
  }
  CHECK_THAT(load_error("1;2\n#Fehler;7\n"), ContainsSubstring("line 2, column 1"));
  CHECK_THAT(load_error("#####;7\n1;2\n"), ContainsSubstring("line 1, column 1"));
  CHECK(load_vector<double>("#T/K\n1\n2\n3\n#END\n") == Values{1, 2, 3});
  CHECK(load_vector<double>("1\n#####\n# Second run\n#####\n2\n") == Values{1, 2});
  CHECK(load_vector<double>("#TIME\n1\n#note\n#5\n#####\n#время\n2\n") == Values{1, 2});
}

TEST_CASE("an error names the way out") {
  for (const char* text : {"2 3\n10 20 30\n40 50 60\n", "2\n10 20 30\n", "2\n3\n10,20,30\n",
                           "1 3\nx y z\n10 20 30\n", "1,3\n10;20;30\n"}) {
    CAPTURE(text);
    CHECK_THAT(load_error(text), ContainsSubstring("set skip_lines"));
  }
  CHECK_THAT(load_error("1\t\t2\n"), ContainsSubstring("set separator to ' '"));
  CHECK(load_vector<double>("1\t\t2\n", {' '}) == Values{1, 2});
  CHECK_THAT(load_error("x,y\n1,\n"), ContainsSubstring("set missing"));
  CHECK(load_vector<double>("x,y\n1,\n", {{}, {}, 1}) == Values{1});
  CHECK_THAT(load_error("(1.5,2) (3,-4)\n"), ContainsSubstring("load a complex type"));
}

TEST_CASE("numbers as Fortran and C++ write them") {
  CHECK(load_vector<double>("2.0E+00 3.5-114 -0.1+101") == Values{2, 3.5e-114, -1e100});
  for (const char* text : {"1 35-114", "1 3.5-11", "1 3.5-1.4"}) {
    CHECK_THAT(load_error(text), ContainsSubstring("column 2"));
  }
  using Complex = Kokkos::complex<double>;
  for (const char* text :
       {"(1.5,2) (3,-4)", "(1.5,2),(3,-4)", "z\n(1.5,2)\n(3,-4)",
        "  ( 0.15D+01 , 2.0 )  (3.0, -4.0)", "(1,5;2,0) (3,0;-4,0)", "(1,5;2,0);(3,0;-4,0)",
        "(1,5;2,0)\n(3,0;-4,0)", "(1,5+2j);(3-4i)", " (1.5e+00+2.0e+00j)  (3.0e+00+-4.0e+00j)"}) {
    CAPTURE(text);
    CHECK((load_vector<Complex>(text) == std::vector<Complex>{{1.5, 2}, {3, -4}}));
  }
  CHECK((load_vector<Complex>("(1,5)", {{}, ','}) == std::vector<Complex>{{1.5, 0}}));
  CHECK_THAT(load_error<Kokkos::View<Complex*>>("(1,5,2)"), ContainsSubstring("not a number"));
}

TEST_CASE("options settle what a file leaves open") {
  CHECK(load_vector<double>("1,5\n2,5\n", {{}, ','}) == Values{1.5, 2.5});
  CHECK(load_vector<double>("1.234;5\n", {{}, '.'}) == Values{1.234, 5});
  CHECK(load_vector<double>("1.234;5\n", {';'}) == Values{1.234, 5});
  CHECK(load_vector<double>("0,1\n5,6\n", {{}, {}, 1}) == Values{5, 6});
  CHECK_THAT(load_error("x,y\n5,6\n", {{}, {}, 0}), ContainsSubstring("line 1, column 1"));
  CHECK_THAT(load_error("5,6\n", {{}, {}, 2}), ContainsSubstring("ends after line 1"));
  CHECK_THAT(load_error("1\n", {'e'}), ContainsSubstring("separator \"e\""));
  CHECK_THAT(load_error("1\n", {',', ','}), ContainsSubstring("both"));
}

TEST_CASE("a vector is one column or one row") {
  CHECK(load_vector<double>("value\n1\n2\n") == Values{1, 2});
  CHECK(load_vector<double>("Results\nvalue\n1\n2\n") == Values{1, 2});
  CHECK(load_vector<double>("y\nmm\n1\n2\n") == Values{1, 2});
  CHECK(load_vector<double>("1,2\n") == Values{1, 2});
  CHECK(load_vector<double>("# nothing\n").empty());
  CHECK_THAT(load_error<Kokkos::View<double*>>("1,2\n3,4\n"), ContainsSubstring("table is 2 x 2"));
}

TEST_CASE("text is rounded to the nearest float, and must be exact for integers") {
  const Values special = load_vector<double>("NaN,-INF,+Infinity,1e-400,-1e-99999\n");
  CHECK(std::isnan(special[0]));
  CHECK(Values(special.begin() + 1, special.end()) == Values{-HUGE_VAL, HUGE_VAL, 0, 0});
  CHECK(std::signbit(special[4]));
  // By way of double this would be a tie, and round down.
  CHECK(load_vector<float>("16777217.0000000001") == std::vector{16777218.0f});
  CHECK(load_vector<std::int64_t>("9007199254740993 +2 3.0e+00") ==
        std::vector<std::int64_t>{9007199254740993, 2, 3});
  for (const char* text : {"1.5", "nan", "9223372036854775808"}) {
    CHECK_THAT(load_error<Kokkos::View<std::int64_t*>>(text), ContainsSubstring("does not fit"));
  }
  CHECK_THAT(load_error<Kokkos::View<float*>>("1e39"), ContainsSubstring("does not fit float32"));
  using Complex = Kokkos::complex<double>;
  CHECK((load_vector<Complex>(" (1e+0-2e-1j), 3, -4i, (5-6j)") ==
         std::vector<Complex>{{1, -0.2}, {3, 0}, {0, -4}, {5, -6}}));
}

TEST_CASE("write_csv writes rows in logical order, without gaps") {
  CHECK_THAT(csv_text(cube_slice()), StartsWith("30,31,32,33,34,35,36,37\n130,"));
  CHECK_THAT(csv_text(padded_matrix()),
             EndsWith("96\n100,101,102,103,104,105,106\n") && !ContainsSubstring("nan"));
  CHECK(csv_text(memory_holding(Values{0.5, std::nan("")}), {{}, ','}) == "\"0,5\"\nnan\n");
  std::ostream broken(nullptr);
  CHECK_THAT(error_of([&] { viewkit::write_csv(broken, cube_slice()); }),
             ContainsSubstring("stream"));
}

TEST_CASE("saving and loading gives the same bits, under any locale") {
  const GermanNumbers locale;
  check_round_trip<double>();
  check_round_trip<float>();
  check_round_trip<std::int64_t>();
  check_round_trip<std::uint8_t>();
  check_round_trip<Kokkos::complex<double>, double>();
}
