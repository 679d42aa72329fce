// The calls that save and load. saved_files.cpp has the files of the release.
#include <cstdio>
#include <fstream>

#include <viewkit/viewkit.hpp>

#include "support.hpp"

namespace release_0_1 {

/// A file in the working folder, until the end of the scope.
struct Scratch {
  std::string path;

  ~Scratch() { std::remove(path.c_str()); }
  std::string text() const { return streamed(std::ifstream(path).rdbuf()); }
};

TEST_CASE("save_npy, load_npy and npy_info") {
  const Scratch file{"release_0_1.npy"};
  viewkit::save_npy(file.path, make<Matrix>({1, 2, 3, 4, 5, 6}, 2, 3));
  CHECK(values(viewkit::load_npy<Matrix>(file.path)) == Doubles{1, 2, 3, 4, 5, 6});
  const viewkit::NpyInfo info = viewkit::npy_info(file.path);
  CHECK(info.element_type == "float64");
  CHECK(info.extents == Indices{2, 3});
  CHECK_FALSE(info.fortran_order);

  viewkit::save_npy(Exec(), file.path, vector_of({7, 8}));
  CHECK(values(viewkit::load_npy<Vector>(Exec(), file.path)) == Doubles{7, 8});
  CHECK_THROWS_AS(viewkit::load_npy<Matrix>(file.path), viewkit::Error);
}

TEST_CASE("save_csv, write_csv and load_csv") {
  const Scratch file{"release_0_1.csv"};
  const auto m = make<Matrix>({1, 2.5, -3, 4}, 2, 2);
  viewkit::save_csv(file.path, m);
  CHECK(file.text() == "1,2.5\n-3,4\n");
  CHECK(values(viewkit::load_csv<Matrix>(file.path)) == values(m));
  viewkit::save_csv(Exec(), file.path, vector_of({7, 8}));
  CHECK(values(viewkit::load_csv<Vector>(Exec(), file.path)) == Doubles{7, 8});

  viewkit::CsvOptions options;
  CHECK_FALSE((options.separator || options.decimal_mark || options.skip_lines));
  options.decimal_mark = ',';
  viewkit::save_csv(file.path, m, options);
  CHECK(file.text() == "1;2,5\n-3;4\n");
  CHECK(values(viewkit::load_csv<Matrix>(file.path, options)) == values(m));
  viewkit::save_csv(Exec(), file.path, m, {'|', ',', {}});
  CHECK(values(viewkit::load_csv<Vector>(Exec(), file.path, {'|', ',', 1})) == Doubles{-3, 4});

  std::ostringstream text;
  viewkit::write_csv(text, m);
  viewkit::write_csv(Exec(), text, m);
  viewkit::write_csv(text, m, options);
  viewkit::write_csv(Exec(), text, m, options);
  CHECK(text.str() == "1,2.5\n-3,4\n1,2.5\n-3,4\n1;2,5\n-3;4\n1;2,5\n-3;4\n");
}

}  // namespace release_0_1
