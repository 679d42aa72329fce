// Damaged files must give an Error or a value. Built with the address and undefined-behaviour
// sanitizers, and without Kokkos.
#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include <viewkit/detail/io/io.hpp>

#include "io/number.hpp"
#include "support/scratch.hpp"

using namespace viewkit::test;
using namespace viewkit::detail;

namespace {

/// A row-major target with no spare byte.
struct Loaded {
  std::vector<char> bytes;
  Shape shape;

  io::Target target(NumberType type, int rank) {
    const auto allocate = [this, type](const Shape& extents) {
      REQUIRE(extents.size() < 1 << 16);
      shape = packed(extents);
      bytes = std::vector<char>(shape.size() * io::size_of(type));
      return RawView{bytes.data(), shape, io::size_of(type), Memory::host};
    };
    const auto copy = [](const RawView& to, const RawView& from) {
      for (Index i = 0; i < to.shape.size(); ++i) {
        std::memcpy(to.data + to.shape.offset(i) * to.element_size,
                    from.data + from.shape.offset(i) * to.element_size, to.element_size);
      }
    };
    return {type, {rank, {io::Target::any_extent, io::Target::any_extent}}, allocate, copy};
  }
};

std::string mutated(std::string text, const std::vector<std::string>& tokens,
                    std::mt19937& random) {
  for (auto edits = 1 + random() % 3; edits > 0 && !text.empty(); --edits) {
    const std::size_t at = random() % text.size();
    switch (random() % 8) {
      case 0: text.resize(at); break;
      case 1: text[at] = static_cast<char>(random()); break;
      case 2: text.erase(at, 1 + random() % 4); break;
      case 3: text.insert(at, text.substr(random() % text.size(), 8)); break;
      case 4: text.insert(at, tokens[random() % tokens.size()]); break;
      default: text.replace(at, 1, tokens[random() % tokens.size()]);
    }
  }
  return text;
}

NumberType random_type(std::mt19937& random) { return static_cast<NumberType>(1 + random() % 16); }

constexpr int rounds = 6000;

}  // namespace

TEST_CASE("a damaged .npy file gives an error or a value") {
  const std::vector<std::string> headers{
      "{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }\n",
      "{'shape':(3,2),'fortran_order':True,'descr':'>c8'}",
      "{'shape':(0,9),'fortran_order':True,'descr':'<f2'}",
      "{\"descr\":\"|b1\",\"shape\":(4L,4L),\"fortran_order\":False}"};
  const std::vector<std::string> tokens{
      "0", "1", "2", "4", "16", "-", ",", ",1,1,1,1,1,1,1", "'",
      "(", ")", "[", "i", "u",  "f", " ", "4294967296",     "9223372036854775807"};
  const Scratch scratch;
  std::mt19937 random(1);
  int values = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::string& header = headers[random() % headers.size()];
    const std::string data = mutated(std::string(64, '\0'), tokens, random);
    const std::string path =
        scratch.write("a", round % 2 == 0 ? mutated(npy_file(header, data), tokens, random)
                                          : npy_file(mutated(header, tokens, random), data));
    CAPTURE(round);
    values +=
        error_of([&] { io::load_npy(path, Loaded().target(random_type(random), 2)); }).empty();
  }
  CHECK((values > rounds / 50 && values < rounds / 2));
}

TEST_CASE("a damaged table gives an error or a value") {
  const std::vector<std::string> tables{
      "1,0,1\n0,1,1\n",
      "\xef\xbb\xbftitle\r\nx;y\r\n1,5;2e3\r\n# c\r\n\"3\";nan\r\n",
      " 1.0D+00  -inf\n\n +2 .5",
      "1\t2\n3\t4\n",
      "(1+2j),3i\n",
      "\t(1, 2)\t3.5-114 # c\n\t1\t0\n",
      "n,x\n\"a\nb\",1\n#1,NA\nTotal,2\n",
      "a;b;\n1;0;\n;;\n#N/B;1;\n"};
  const std::vector<std::string> tokens{",",
                                        ";",
                                        "\t",
                                        " ",
                                        "\n",
                                        "\r",
                                        "\"",
                                        "#",
                                        ".",
                                        "e",
                                        "-",
                                        "+",
                                        "j",
                                        "(",
                                        "0",
                                        "1",
                                        "e9999",
                                        "e-9999",
                                        std::string(400, '9')};
  const Scratch scratch;
  std::mt19937 random(2);
  int values = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::string path =
        scratch.write("a", mutated(tables[random() % tables.size()], tokens, random));
    const NumberType type = random_type(random);
    CAPTURE(round);
    viewkit::CsvOptions options;
    if (random() % 4 == 0) options.columns.emplace_back(static_cast<int>(random() % 2));
    if (random() % 8 == 0) options.columns.emplace_back("x");
    if (random() % 4 == 0) options.missing = 0;
    if (random() % 8 == 0) options.skip_lines = random() % 3;
    if (random() % 4 == 0) options.skip_footer = random() % 2;
    values += error_of([&] {
                io::load_csv(path, Loaded().target(type, 1 + round % 2), options);
              }).empty();
  }
  CHECK((values > rounds / 50 && values < rounds / 2));
}

TEST_CASE("no one wrong character makes the first row vanish") {
  const Scratch scratch;
  for (const std::string row : {"1.5,-20,3", "1.5 20", "1,5;2", "1\t2", "1,2", "12.5", "-3e-10"}) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      for (const char typo : std::string("xOl;,. \t-/'\"e%\xe9")) {
        for (const std::size_t replaced : {0, 1}) {
          const std::string damaged = std::string(row).replace(at, replaced, 1, typo);
          const std::string path = scratch.write("a", ("name\n" + damaged + '\n').append(row));
          Loaded loaded;
          CAPTURE(damaged);
          const bool is_refused = !error_of([&] {
                                     io::load_csv(path, loaded.target(NumberType::float64, 2), {});
                                   }).empty();
          CHECK((is_refused || loaded.shape.extents[0] == 2));
        }
      }
    }
  }
}

TEST_CASE("every 16-bit float reads back from its text") {
  for (const NumberType type : {NumberType::float16, NumberType::bfloat16}) {
    const std::uint16_t infinity = type == NumberType::float16 ? 0x7c00 : 0x7f80;
    int wrong = 0;
    for (std::uint16_t bits = 0; bits <= infinity; ++bits) {
      std::uint16_t back = 0;
      wrong += io::parse_number(number_text(type, &bits, 0), type, &back) != io::Parsed::ok ||
               back != bits;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("subnormal numbers read back from their text") {
  const auto check = [](auto value, const std::string& text) {
    decltype(value) back = 0;
    CAPTURE(text);
    CHECK(io::parse_number(text, number_type_of<decltype(value)>(), &back) == io::Parsed::ok);
    CHECK(back == value);
  };
  const auto check_range = [&](auto limits) {
    for (const auto value : {limits.denorm_min(), -limits.min() / 3}) {
      check(value, number_text(number_type_of<decltype(limits.min())>(), &value, 0));
    }
  };
  check_range(std::numeric_limits<float>());
  check_range(std::numeric_limits<double>());
  check_range(std::numeric_limits<long double>());
  check(1e-4940L, "1e-4940");
}
