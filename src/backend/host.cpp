#include <viewkit/detail/backend/host.hpp>

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

namespace viewkit::detail {

bool is_main_thread() {
  thread_local const bool is_main = syscall(SYS_gettid) == getpid();
  return is_main;
}

void HostBlock::allocate(AnyInstance, const char* label, std::size_t bytes, std::size_t zeroed) {
  release();
  data_ = static_cast<char*>(std::aligned_alloc(64, bytes));
  if (!data_) fail(label, "cannot allocate ", bytes, " bytes");
  label_ = label;
  size_ = bytes;
  std::memset(data_, 0, zeroed);
  Kokkos::Profiling::allocateData(Kokkos::Profiling::make_space_handle(Kokkos::HostSpace::name()),
                                  label_, data_, size_);
}

void HostBlock::release() {
  if (!data_) return;
  Kokkos::Profiling::deallocateData(Kokkos::Profiling::make_space_handle(Kokkos::HostSpace::name()),
                                    label_, data_, size_);
  std::free(data_);
  data_ = nullptr;
  size_ = 0;
}

}  // namespace viewkit::detail
