// Temporary memory for the kernels of one call, reused from call to call.
#pragma once

#include <cstddef>
#include <list>
#include <mutex>
#include <optional>

#include <viewkit/detail/kokkos/spaces.hpp>

namespace viewkit::detail {

/// A loan of uninitialised memory, aligned to at least 64 bytes, for kernels queued on `exec`
/// while this object lives. The pool behind it holds one block for each loan that was open or in
/// flight at the same time, grows a block only when it is too small, and is emptied by
/// Kokkos::finalize. A loan of 0 bytes takes no block, and its addresses are null. Throws Error if
/// there is no memory.
template <class Exec>
class Workspace {
 public:
  static constexpr Index counter_count = 4096;

  Workspace(const Exec& exec, std::size_t bytes) {
    if (bytes == 0) return;
    exec_ = exec;
    bytes = round_up(static_cast<Index>(header_bytes + bytes), 1 << 20);
    take_block(exec, bytes);
    Block& block = loan_.front();
    if (block.size() < bytes) block.allocate(exec, label, bytes, header_bytes);
    block.begin_use(exec);
    start_ = block.data();
  }
  ~Workspace() {
    if (!exec_) return;
    loan_.front().end_use(*exec_);
    const std::lock_guard lock(pool().mutex);
    if (!pool().is_closed) pool().blocks.splice(pool().blocks.begin(), loan_);
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  template <class T>
  T* data(std::size_t byte_offset = 0) const {
    return reinterpret_cast<T*>(start_ ? start_ + header_bytes + byte_offset : nullptr);
  }

  /// Counters for `arrives_last`. They start at zero, and a kernel must leave them at zero.
  unsigned* counters() const { return reinterpret_cast<unsigned*>(start_); }

 private:
  using Block = typename Backend<Exec>::Block;
  static constexpr const char* label = "viewkit::workspace";
  static constexpr std::size_t header_bytes = counter_count * sizeof(unsigned);

  struct Pool {
    std::mutex mutex;
    std::list<Block> blocks;
    bool is_closed = false;  ///< The finalize hooks that run after ours may still borrow.

    Pool() {
      Kokkos::push_finalize_hook([this] {
        const std::lock_guard lock(mutex);
        blocks.clear();
        is_closed = true;
      });
    }
  };

  /// Never destroyed: a program may finalize Kokkos after this static's destructor would have run.
  static Pool& pool() {
    static Pool* const instance = new Pool;
    return *instance;
  }

  /// Takes a free block that is large enough, else any free one that may grow, else a new one.
  void take_block(const Exec& exec, std::size_t bytes) {
    const std::lock_guard lock(pool().mutex);
    auto& blocks = pool().blocks;
    auto chosen = blocks.end();
    for (auto block = blocks.begin(); block != blocks.end(); ++block) {
      if (!block->is_free_for(exec, bytes)) continue;
      chosen = block;
      if (block->size() >= bytes) break;
    }
    if (chosen == blocks.end()) {
      loan_.emplace_back();
    } else {
      loan_.splice(loan_.begin(), blocks, chosen);
    }
  }

  std::optional<Exec> exec_;
  char* start_ = nullptr;
  std::list<Block> loan_;  // One block; a list, so that it moves to the pool without allocating.
};

}  // namespace viewkit::detail
