// Memory that host and GPU share is ordered like device memory, and calls keep to their device.
#include <catch2/catch_template_test_macros.hpp>

#include <thread>

#include "every_function.hpp"

// The linker sends cudaGetDevice here, so that one GPU can stand for a thread's default among
// several.
thread_local bool names_absent_device = false;
// NOLINTBEGIN(readability-identifier-naming)
extern "C" cudaError_t __real_cudaGetDevice(int* device);
extern "C" cudaError_t __wrap_cudaGetDevice(int* device) {
  if (!std::exchange(names_absent_device, false)) return __real_cudaGetDevice(device);
  *device = 1000;
  return cudaSuccess;
}
// NOLINTEND(readability-identifier-naming)

namespace viewkit::test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

TEMPLATE_TEST_CASE("the host waits for the GPU before it touches shared memory", "",
                   Kokkos::CudaUVMSpace, Kokkos::CudaHostPinnedSpace) {
  const Kokkos::View<float**> a("a", 64, 64);
  const Kokkos::View<float**, Kokkos::LayoutLeft, TestType> c("c", 64, 64);
  const Kokkos::View<float**, Kokkos::LayoutLeft, Kokkos::HostSpace> host("host", 64, 64);
  const auto column = Kokkos::subview(c, Kokkos::ALL, 0);
  const Scratch scratch;
  fill(a, constant(1));

  const std::pair<const char*, std::function<bool()>> readers[] = {
      {"copy", [&] { return copy(host, c), host(63, 63) == 64; }},
      {"to_host", [&] { return to_host(Host(), c)(63, 63) == 64; }},
      {"sum", [&] { return sum(Host(), c) == 64 * 64 * 64; }},
      {"dot", [&] { return dot(Host(), column, column) == 64 * 64 * 64; }},
      {"minmax", [&] { return minmax(Host(), c).min == 64; }},
      {"compare", [&] { return fill(host, constant(64)), compare(host, c).ok(); }},
      {"gemm", [&] { return gemm(Host(), 1, c, c, 0, host), host(0, 0) == 64 * 64 * 64; }},
      {"print", [&] { return to_string(Host(), column).find("64 64") != std::string::npos; }},
      {"save_npy",
       [&] {
         save_npy(Host(), scratch.path("c.npy"), c);
         return load_npy<Kokkos::View<float**, Kokkos::HostSpace>>(scratch.path("c.npy"))(63, 63) ==
                64;
       }},
      {"fill", [&] { return fill(Host(), c, constant(5)), Kokkos::fence(), c(63, 63) == 5; }}};
  for (const auto& [label, sees_product] : readers) {
    CAPTURE(label);
    gemm(Exec(), 2, a, a, 0, c);
    Kokkos::fence();
    cudaLaunchHostFunc(
        Exec().cuda_stream(),
        [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }, nullptr);
    gemm(Exec(), 1, a, a, 0, c);
    CHECK(sees_product());
    Kokkos::fence();
  }
}

TEST_CASE("a call leaves the caller's current device and capture mode as they were") {
  int count = 0;
  REQUIRE(cudaGetDeviceCount(&count) == cudaSuccess);
  const Instance instance;
  const int other = (instance.exec().cuda_device() + 1) % count;
  for (const Call& call : every_function(instance.exec())) {
    if (call.returns == Returns::a_new_view) continue;  // Kokkos frees that one.
    CAPTURE(call.label);
    REQUIRE(cudaSetDevice(other) == cudaSuccess);
    call.run();
    int current = -1;
    cudaGetDevice(&current);
    CHECK(current == other);
    cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    cudaThreadExchangeStreamCaptureMode(&mode);
    CHECK(mode == cudaStreamCaptureModeGlobal);
  }
  cudaSetDevice(instance.exec().cuda_device());
}

TEST_CASE("a call from a fresh thread does not go back to a device that the thread never had") {
  const Instance instance;
  const Kokkos::View<float*> x("x", 10);
  Kokkos::fence();
  cudaError_t error = cudaErrorUnknown;
  std::thread([&] {
    const detail::Stream stream(instance.exec());
    names_absent_device = true;
    {
      const detail::GpuScope scope(stream);
      names_absent_device = false;
    }
    error = cudaGetLastError();
    fill(instance.exec(), x, constant(1));
  }).join();
  CHECK(error == cudaSuccess);
  CHECK(sum(instance.exec(), x) == 10);
}

}  // namespace
}  // namespace viewkit::test
