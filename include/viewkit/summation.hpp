// The choice that every sum offers.
#pragma once

namespace viewkit {

enum class Summation {
  /// The same bits on every run with the same backend, hardware and thread count. The error does
  /// not grow with the length.
  fast,
  /// The same bits on every backend, thread count, MPI rank count and order of the elements, and
  /// at least as accurate.
  reproducible
};

}  // namespace viewkit
