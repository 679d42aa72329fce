// The CUDA kernels under tunings that short lines would not otherwise meet.
#include "checks.hpp"
#include "cuda/lines/solver.hpp"

namespace solve_test {

TEST_CASE("any tuning solves dominant lines without pivoting", "[kernels]") {
  namespace detail = viewkit::detail;
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    const int n = draw_side(2, 3000, random), count = draw_side(1, 50, random);
    const bool is_periodic = round % 2 == 0;
    detail::cuda::LineTuning tuning;
    tuning.block_threads = 32 << random() % 5;
    tuning.most_chunks = 2 << random() % 9;
    tuning.least_staged_rows = round % 3 == 0 ? INT_MAX : 2;
    tuning.workspace_bytes = 64 * n * (random() % 8);
    CAPTURE(n, count, is_periodic, tuning.block_threads, tuning.most_chunks);

    const std::vector<Bands> kinds = kinds_of_line<double>(n, is_periodic, random);
    const Bands& bands = kinds[round % 4 < 2 ? 0 : 4];  // Strictly, and only just.
    const Dense b = Dense::drawn<double>(n, 1, random);
    const Round<double> l({bands.at.column(0)}, count, random),
        d({bands.at.column(1)}, count, random);
    const Round<double> u({bands.at.column(2)}, count, random), x({b}, count, random);
    const Ints status(count, 1, random);
    const auto flat = [](const Round<double>& own) {
      return Kokkos::subview(own.view(), Kokkos::ALL, Kokkos::ALL, 0);
    };

    const auto sides = flat(x);
    const detail::lines::Field field("test", sides, viewkit::along(1));
    const auto band = [&](const Round<double>& own) {
      return field.along_lines(detail::Argument("band", flat(own)));
    };
    detail::lines::Lines lines{
        {field.lines(),
         {band(x), band(l), band(d), band(u)},
         field.for_each_line(detail::Argument("status", status.first_column()))},
        is_periodic};
    lines.merge_axes();
    const detail::cuda::LineSolver solver("test", lines,
                                          detail::cuda::line_kernels<double, double>(), tuning);
    const Kokkos::View<char*> workspace("workspace", solver.workspace_bytes());
    solver.launch(workspace.data(), Exec().cuda_stream());
    Exec().fence();
    check_line<double>(bands, is_periodic, b, x.read()[0], status.read(1)[0]);
  }
}

}  // namespace solve_test
