// Kokkos Kernels' products for use inside a kernel, in any of its versions.
#pragma once

#include <KokkosBatched_Gemm_Decl.hpp>
#include <KokkosBatched_Gemm_Serial_Impl.hpp>
#include <KokkosBatched_Gemm_TeamVector_Impl.hpp>
#include <KokkosBatched_Gemm_Team_Impl.hpp>

#if KOKKOS_VERSION >= 40000
#include <KokkosBlas2_gemv.hpp>
namespace KokkosGemv = KokkosBlas;
#else
#include <KokkosBatched_Gemv_Decl.hpp>
#include <KokkosBatched_Gemv_Serial_Impl.hpp>
#include <KokkosBatched_Gemv_TeamVector_Impl.hpp>
#include <KokkosBatched_Gemv_Team_Impl.hpp>
namespace KokkosGemv = KokkosBatched;
#endif

namespace viewkit::bench {

using Plain = KokkosBatched::Trans::NoTranspose;

template <bool is_blocked>
struct Algorithms {
  template <class Family>
  using Of = std::conditional_t<is_blocked, typename Family::Blocked, typename Family::Unblocked>;
  using Gemm = Of<KokkosBatched::Algo::Gemm>;
  using Gemv = Of<KokkosBatched::Algo::Gemv>;
  using Trsv = Of<KokkosBatched::Algo::Trsv>;
};

}  // namespace viewkit::bench
