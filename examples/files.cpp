// Takes a matrix to NumPy's format and to a spreadsheet's, and back.
#include <cstdio>
#include <iostream>

#include <viewkit/csv.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/npy.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::View<float**> field("field", 2, 3);
  viewkit::fill(field, viewkit::iota(0.5));

  viewkit::save_npy("viewkit_example.npy", field);
  std::cout << viewkit::npy_info("viewkit_example.npy").element_type << '\n';
  const auto widened = viewkit::load_npy<Kokkos::View<double**>>("viewkit_example.npy");

  viewkit::CsvOptions european;
  european.decimal_mark = ',';
  viewkit::save_csv("viewkit_example.csv", widened, european);
  viewkit::write_csv(std::cout, viewkit::load_csv<Kokkos::View<float**>>("viewkit_example.csv"));

  std::remove("viewkit_example.npy");
  std::remove("viewkit_example.csv");
}
