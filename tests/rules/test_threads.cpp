// Calls from the caller's own threads, at the same time.
#include <catch2/catch_test_macros.hpp>

#include <string>
#include <thread>
#include <vector>

#include <viewkit/viewkit.hpp>

namespace viewkit::test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

/// One thread's Views, and every kind of kernel on them.
template <class Exec>
struct Work {
  static constexpr int side = 300;

  int value;
  Kokkos::View<float**, Exec> a{"a", side, side}, c{"c", side, side};
  Kokkos::View<float***, Exec> as{"as", 100, 4, 4}, cs{"cs", 100, 4, 4};
  Kokkos::View<float*, Exec> out{"out", side};
  Kokkos::View<float, Exec> result{"result"};
  Kokkos::View<std::int64_t*, Exec> offsets = random_segments(Exec(), side* side, side, 1);
  std::string faults = {};

  void run() {
    const auto check = [&](const char* what, bool is_right) {
      faults += is_right ? "" : std::string(what) + ' ';
    };
    const Kokkos::View<float*, Exec> flat(a.data(), a.size());
    const float squares = static_cast<float>(side) * value * value;
    fill(a, constant(value));
    for (const Summation how : {Summation::fast, Summation::reproducible}) {
      check("sum", sum(a, how) == side * side * value);
      check("dot", dot(flat, flat, how) == side * squares);
      dot(flat, flat, result, how);
      check("dot into a View", compare(result, side * squares).ok());
      batched_dot(a, a, out, how);
      check("batched_dot", compare(out, squares).ok());
      segmented_dot(flat, flat, offsets, out, how);
      check("segmented_dot", sum(out) == side * squares);
    }
    check_offsets(offsets, flat.size());
    check("minmax", minmax(a).max == value);
    for (const GemmPath path : all_gemm_paths) {
      // Kokkos Kernels has its own rules on a GPU.
      if (!has_gemm_path<float, Exec>(path)) continue;
      if (path == GemmPath::kokkos_kernels && !is_host_accessible<Exec>) continue;
      fill(c, constant(0));
      gemm(1, a, a, 0, c, path);
      check(name(path), compare(c, squares).ok());
    }
    fill(as, constant(value));
    batched_gemm(1, as, as, 0, cs);
    check("batched_gemm", compare(cs, 4 * value * value).ok());
    copy(c, a);
    check("copy", compare(c, a).ok() && !compare(c, -1).ok());
    check("random_segments", compare(random_segments(Exec(), side * side, side, 1), offsets).ok());
    check("to_string", to_string(out).find("300") != std::string::npos);
  }

  void run_and_catch() noexcept {
    try {
      run();
    } catch (const std::exception& error) {
      faults += error.what();
    }
  }
};

template <class Exec>
std::vector<Work<Exec>> work_for(int threads) {
  std::vector<Work<Exec>> all;
  all.reserve(threads);
  for (int thread = 0; thread < threads; ++thread) all.push_back({thread + 1});
  Kokkos::fence();
  return all;
}

#ifdef _OPENMP
TEST_CASE("a call inside a parallel region is done by the calling thread") {
  auto all = work_for<Host>(4);
  for (const int threads : {1, 2, 4}) {
#pragma omp parallel for num_threads(threads)
    for (int i = 0; i < 4; ++i) all[i].run_and_catch();
    for (const auto& work : all) CHECK(work.faults.empty());
  }
}
#endif

template <class Exec>
void check_threads() {
  auto all = work_for<Exec>(4);
  std::vector<std::thread> threads;
  for (int i = 1; i < 4; ++i) threads.emplace_back([&work = all[i]] { work.run_and_catch(); });
  all[0].run_and_catch();
  for (std::thread& thread : threads) thread.join();
  for (const auto& work : all) {
    INFO(work.faults);
    CHECK(work.faults.empty());
  }
}

TEST_CASE("several threads can share the default instance") {
  check_threads<Host>();
  if (!std::is_same_v<Host, Kokkos::DefaultExecutionSpace>)
    check_threads<Kokkos::DefaultExecutionSpace>();
}

}  // namespace
}  // namespace viewkit::test
