// An execution space instance of a test's own, and a way to hold one up.
#pragma once

#include <chrono>
#include <future>
#include <optional>

#include <Kokkos_Core.hpp>

namespace viewkit::test {

using Exec = Kokkos::DefaultExecutionSpace;

struct Idle {
  KOKKOS_FUNCTION void operator()(int) const {}
};

#ifdef KOKKOS_ENABLE_CUDA

/// On a stream that does not synchronise with any other.
class Instance {
 public:
  Instance() {
    cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
    exec_.emplace(stream_);
  }
  ~Instance() {
    cudaStreamSynchronize(stream_);
    exec_.reset();
    cudaStreamDestroy(stream_);
  }
  const Exec& exec() const { return *exec_; }

 private:
  cudaStream_t stream_{};
  std::optional<Exec> exec_;
};

/// Blocks an instance while it lives, or until someone has waited two seconds for it.
class Roadblock {
 public:
  explicit Roadblock(const Exec& exec) : stream_(exec.cuda_stream()), lifted_(lift_.get_future()) {
    cudaLaunchHostFunc(
        stream_,
        [](void* lifted) {
          static_cast<std::future<void>*>(lifted)->wait_for(std::chrono::seconds(2));
        },
        &lifted_);
  }
  ~Roadblock() {
    lift_.set_value();
    cudaStreamSynchronize(stream_);
  }
  bool holds() const {
    return cudaStreamQuery(stream_) == cudaErrorNotReady &&
           std::chrono::steady_clock::now() - start_ < std::chrono::seconds(2);
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  cudaStream_t stream_;
  std::promise<void> lift_;
  std::future<void> lifted_;
};

#else

/// Not every Kokkos can make a second instance of a host space.
class Instance {
 public:
  const Exec& exec() const { return exec_; }

 private:
  Exec exec_;
};

#endif

}  // namespace viewkit::test
