// Temporary memory for the kernels of one call, reused from call to call.
#pragma once

#include <cstddef>
#include <list>
#include <mutex>

#include <viewkit/detail/core/fail.hpp>
#include <viewkit/detail/kokkos/spaces.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <viewkit/detail/backend/cuda_check.hpp>
#endif

namespace viewkit::detail {

/// Tells when the kernels that last used a block are out of the way. Without a cheaper way to
/// know, it waits for them; on the host they have already run.
template <class Exec>
struct LastUse {
  void record(const Exec& exec) { fence(exec, "viewkit::workspace"); }
  bool precedes_work_on(const Exec&) const { return true; }
};

#ifdef KOKKOS_ENABLE_CUDA
/// On CUDA nothing waits: a block is free for its own stream at once, and for other streams after
/// its event. Streams are told apart by id, since a new one may get a destroyed one's handle.
template <>
class LastUse<Kokkos::Cuda> {
 public:
  LastUse() {
    check_cuda("viewkit::workspace", cudaEventCreateWithFlags(&event_, cudaEventDisableTiming));
  }
  ~LastUse() {
    cudaEventSynchronize(event_);
    cudaEventDestroy(event_);
  }
  LastUse(const LastUse&) = delete;
  LastUse& operator=(const LastUse&) = delete;

  void record(const Kokkos::Cuda& exec) {
    device_ = exec.cuda_device();
    stream_ = stream_id(exec);
    cudaEventRecord(event_, exec.cuda_stream());
  }
  bool precedes_work_on(const Kokkos::Cuda& exec) const {
    return device_ == exec.cuda_device() &&
           (stream_ == stream_id(exec) || cudaEventQuery(event_) == cudaSuccess);
  }

 private:
  static unsigned long long stream_id(const Kokkos::Cuda& exec) {
    unsigned long long id = 0;
    cudaStreamGetId(exec.cuda_stream(), &id);
    return id;
  }

  cudaEvent_t event_{};
  int device_ = -1;
  unsigned long long stream_ = 0;
};
#endif

/// A loan of uninitialised memory, aligned to at least 64 bytes, for kernels queued on `exec`
/// while this object lives. The pool behind it holds one block for each loan that was open or in
/// flight at the same time, grows a block only when it is too small, and is emptied by
/// Kokkos::finalize. Throws Error if there is no memory.
template <class Exec>
class Workspace {
 public:
  Workspace(const Exec& exec, std::size_t bytes) : exec_(exec) {
    take_block(bytes);
    loan_.front().reserve(exec, bytes);
  }
  ~Workspace() {
    loan_.front().last_use.record(exec_);
    const std::lock_guard lock(pool().mutex);
    pool().blocks.splice(pool().blocks.begin(), loan_);
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  template <class T>
  T* data(std::size_t byte_offset = 0) const {
    return reinterpret_cast<T*>(loan_.front().data + byte_offset);
  }

 private:
  static constexpr const char* label = "viewkit::workspace";

  struct Block {
    char* data = nullptr;
    std::size_t size = 0;
    LastUse<Exec> last_use;

    ~Block() { release(); }

    void release() {
      if (data) typename Exec::memory_space().deallocate(label, data, size);
      data = nullptr;
      size = 0;
    }
    void reserve(const Exec& exec, std::size_t bytes) {
      if (bytes <= size) return;
      if (data) fence(exec, label);
      release();
      bytes = static_cast<std::size_t>(round_up(static_cast<Index>(bytes), 1 << 20));
      try {
        data = static_cast<char*>(allocate(exec, label, bytes));
      } catch (const std::exception& cause) {
        fail(label, "cannot allocate ", bytes, " bytes: ", cause.what());
      }
      size = bytes;
    }
  };

  struct Pool {
    std::mutex mutex;
    std::list<Block> blocks;

    Pool() {
      Kokkos::push_finalize_hook([this] { blocks.clear(); });
    }
  };

  static Pool& pool() {
    static Pool instance;
    return instance;
  }

  /// Takes a free block that is large enough, else any free one, else a new one.
  void take_block(std::size_t bytes) {
    const std::lock_guard lock(pool().mutex);
    auto& blocks = pool().blocks;
    auto chosen = blocks.end();
    for (auto block = blocks.begin(); block != blocks.end(); ++block) {
      if (!block->last_use.precedes_work_on(exec_)) continue;
      chosen = block;
      if (block->size >= bytes) break;
    }
    if (chosen == blocks.end()) {
      loan_.emplace_back();
    } else {
      loan_.splice(loan_.begin(), blocks, chosen);
    }
  }

  Exec exec_;
  std::list<Block> loan_;  // One block; a list, so that it moves to the pool without allocating.
};

}  // namespace viewkit::detail
