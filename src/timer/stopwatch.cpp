#include <viewkit/detail/timer/stopwatch.hpp>

#include <unistd.h>

#include <algorithm>

namespace viewkit::detail {

std::size_t host_cache_bytes() {
  long bytes = 128L << 20;  // The system reports one cache, and threads may be spread over many.
#ifdef _SC_LEVEL3_CACHE_SIZE
  bytes = std::max(bytes, sysconf(_SC_LEVEL3_CACHE_SIZE));
#endif
  return bytes;
}

VIEWKIT_FOR_SPACES(template, make_cache_flush)

}  // namespace viewkit::detail
