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

#if defined(KOKKOS_ENABLE_CUDA)

#define VIEWKIT_TEST_HAS_ROADBLOCK
using OwnExec = Exec;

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

#elif defined(KOKKOS_ENABLE_HIP)

using OwnExec = Exec;

class Instance {
 public:
  const Exec& exec() const { return exec_; }

 private:
  Exec exec_ = Kokkos::Experimental::partition_space(Exec(), 1, 1)[0];
};

#elif defined(KOKKOS_ENABLE_OPENMP) && KOKKOS_VERSION >= 40400

#define VIEWKIT_TEST_HAS_ROADBLOCK
using OwnExec = Exec;

class Instance {
 public:
  const Exec& exec() const { return exec_; }

 private:
  Exec exec_{Exec().concurrency()};
};

/// Another thread's kernel, which blocks an instance while this lives or for two seconds.
class Roadblock {
 public:
  explicit Roadblock(const Exec& exec) {
    std::promise<void> started;
    std::future<void> has_started = started.get_future();
    kernel_ = std::async(std::launch::async, [&started, exec, lifted = lift_.get_future()] {
      Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(exec, 0, 1), [&](int) {
        started.set_value();
        lifted.wait_for(std::chrono::seconds(2));
      });
    });
    has_started.wait();
  }
  ~Roadblock() { lift_.set_value(); }
  bool holds() const { return std::chrono::steady_clock::now() - start_ < std::chrono::seconds(2); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::promise<void> lift_;
  std::future<void> kernel_;
};

#else

// This backend has one instance, so another space stands in where there is one.
#if defined(KOKKOS_ENABLE_SERIAL) && \
    (defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS))
#define VIEWKIT_TEST_HAS_OTHER_SPACE
using OwnExec = Kokkos::Serial;
#else
using OwnExec = Exec;
#endif

class Instance {
 public:
  const OwnExec& exec() const { return exec_; }

 private:
  OwnExec exec_;
};

#endif

}  // namespace viewkit::test
