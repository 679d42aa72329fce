// Mirrors, printing, and what describes a View or a device.
#include <viewkit/viewkit.hpp>

#include "support.hpp"

namespace release_0_1 {

TEST_CASE("copy, to_host and to_device") {
  const auto rows = make<Matrix>({1, 2, 3, 4, 5, 6}, 2, 3);
  const Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace> columns("columns", 2, 3);
  viewkit::copy(columns, rows);
  CHECK(values(columns) == Doubles{1, 4, 2, 5, 3, 6});
  CHECK(values(viewkit::to_device(columns)) == Doubles{1, 4, 2, 5, 3, 6});
  CHECK(values(viewkit::to_device(Exec(), columns)) == Doubles{1, 4, 2, 5, 3, 6});

  const Matrix again("again", 2, 3);
  viewkit::copy(Exec(), again, columns);
  CHECK(viewkit::to_host(Exec(), again)(1, 0) == 4);
  CHECK(viewkit::to_host(again)(0, 2) == 3);
  CHECK(viewkit::to_host(columns).data() == columns.data());
  CHECK_THROWS_AS(viewkit::copy(Matrix("other", 3, 2), rows), viewkit::Error);

  static_assert(viewkit::is_host_accessible<Kokkos::HostSpace>);
  static_assert(viewkit::is_host_accessible<HostExec>);
  static_assert(viewkit::is_host_accessible<decltype(columns)>);
}

TEST_CASE("print and to_string") {
  const auto m = make<Matrix>({1, 0.25, -3, 4}, 2, 2);
  const std::string text = "\"made\": double, 2 x 2\n[[ 1 0.25]\n [-3    4]]\n";
  CHECK(viewkit::to_string(m) == text);
  CHECK(viewkit::to_string(Exec(), m) == text);
  std::ostringstream twice;
  viewkit::print(twice, m);
  viewkit::print(Exec(), twice, m);
  CHECK(twice.str() == text + text);

  const Vector v = vector_of({1.26, 2.5, 3.5, 4.5});
  viewkit::PrintOptions options{2, ";", 1, 3, false, false};
  CHECK(viewkit::to_string(v, options) == "[1.3;...;4.5]\n");
  options.everything = true;
  CHECK(viewkit::to_string(Exec(), v, options) == "[1.3;2.5;3.5;4.5]\n");
  std::ostringstream with_options;
  viewkit::print(with_options, v, options);
  viewkit::print(Exec(), with_options, v, options);
  CHECK(with_options.str() == "[1.3;2.5;3.5;4.5]\n[1.3;2.5;3.5;4.5]\n");

  const viewkit::PrintOptions defaults;
  CHECK(Indices{defaults.precision, defaults.edge_count, defaults.threshold} ==
        Indices{0, 3, 1000});
  CHECK((defaults.separator == " " && !defaults.everything && defaults.heading));
}

TEST_CASE("describe") {
  double memory[8] = {};
  const viewkit::ViewInfo gaps =
      viewkit::describe(viewkit::as_matrix<Kokkos::HostSpace>(memory, 2, 2, 4, 2));
  CHECK(gaps.memory_space == "Host");
  CHECK(gaps.logical_bytes == 32);
  CHECK(gaps.allocated_bytes > 32);

  const viewkit::ViewInfo info = viewkit::describe(Matrix("grid", 2, 3));
  CHECK(info.label == "grid");
  CHECK(info.element_type == "double");
  CHECK(info.extents == Indices{2, 3});
  CHECK(info.strides == Indices{3, 1});
  CHECK(info.layout == "LayoutRight");
  CHECK(has(streamed(info), "\"grid\": double, 2 x 3"));
}

TEST_CASE("device_info and memory_usage") {
  CHECK(viewkit::device_info().execution_space == Exec::name());
  CHECK(viewkit::device_info<HostExec>().execution_space == HostExec::name());
  const viewkit::DeviceInfo host = viewkit::device_info(HostExec());
  CHECK(host.threads == HostExec().concurrency());
  CHECK(host.memory_bytes > 0);
  CHECK_FALSE(host.instruction_set.empty());
  CHECK(Indices{host.compute_capability, host.multiprocessors, host.ecc} == Indices{0, 0, 0});
  CHECK(host.theoretical_bandwidth == 0);
  CHECK(has(streamed(host), host.name));

  const viewkit::MemoryUsage usage = viewkit::memory_usage(HostExec());
  CHECK(usage.used + usage.free == usage.total);
  CHECK_FALSE(streamed(usage).empty());
  CHECK(viewkit::memory_usage<HostExec>().total > 0);
  // The release could ask no other device.
  if (viewkit::is_host_accessible<Exec> || Exec::name() == std::string("Cuda")) {
    CHECK(viewkit::memory_usage().total > 0);
  }
}

}  // namespace release_0_1
