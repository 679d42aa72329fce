// The calls that static_sizes.cpp times, each with viewkit, plain loops and Kokkos Kernels.
//
// A call has the matrices a, b and c and the vectors x and y. `reads` and `writes` say which of
// them are loaded before it and stored after it.
#pragma once

#include <viewkit/config.hpp>

#if VIEWKIT_WITH_KOKKOS_KERNELS
#include <KokkosBatched_Trsv_Decl.hpp>
#include <KokkosBatched_Trsv_Serial_Impl.hpp>

#include "kernels_in_kernel.hpp"
#endif

#include <viewkit/viewkit.hpp>

namespace viewkit::bench {

enum Operand : unsigned { of_a = 1, of_b = 2, of_c = 4, of_x = 8, of_y = 16 };

#define VIEWKIT_WAY(name)                                                                       \
  template <class T, int n, class Algorithm = void, class M, class V>                           \
  KOKKOS_FORCEINLINE_FUNCTION static void name([[maybe_unused]] T alpha, [[maybe_unused]] M& a, \
                                               [[maybe_unused]] M& b, [[maybe_unused]] M& c,    \
                                               [[maybe_unused]] V& x, [[maybe_unused]] V& y)
#define VIEWKIT_FOR(i) for (int i = 0; i < n; ++i)

template <unsigned loaded, unsigned stored, bool in_kokkos_kernels = false>
struct Call {
  static constexpr unsigned reads = loaded, writes = stored;
  static constexpr bool has_peer = in_kokkos_kernels && VIEWKIT_WITH_KOKKOS_KERNELS;
};

struct Copy : Call<of_a, of_c> {
  static constexpr const char* name = "copy";
  VIEWKIT_WAY(own) { serial::copy(c, transposed(a)); }
  VIEWKIT_WAY(loops) { VIEWKIT_FOR(i) VIEWKIT_FOR(j) c[i][j] = a[j][i]; }
};

struct Fill : Call<0, of_c> {
  static constexpr const char* name = "fill";
  VIEWKIT_WAY(own) { serial::fill(c, alpha); }
  VIEWKIT_WAY(loops) { VIEWKIT_FOR(i) VIEWKIT_FOR(j) c[i][j] = alpha; }
};

struct Scale : Call<of_c, of_c> {
  static constexpr const char* name = "scale";
  VIEWKIT_WAY(own) { serial::scale(alpha, c); }
  VIEWKIT_WAY(loops) { VIEWKIT_FOR(i) VIEWKIT_FOR(j) c[i][j] *= alpha; }
};

struct Axpy : Call<of_x | of_y, of_y> {
  static constexpr const char* name = "axpby";
  VIEWKIT_WAY(own) { serial::axpby(alpha, x, 1, y); }
  VIEWKIT_WAY(loops) { VIEWKIT_FOR(i) y[i] += alpha * x[i]; }
};

struct Dot : Call<of_x | of_y, of_y> {
  static constexpr const char* name = "dot";
  VIEWKIT_WAY(own) { y[0] = serial::dot(x, y); }
  VIEWKIT_WAY(loops) {
    T sum = 0;
    VIEWKIT_FOR(i) sum += x[i] * y[i];
    y[0] = sum;
  }
};

struct TwoNorm : Call<of_y, of_y> {
  static constexpr const char* name = "norm";
  VIEWKIT_WAY(own) { y[0] = serial::norm(y); }
  VIEWKIT_WAY(loops) {
    T sum = 0;
    VIEWKIT_FOR(i) sum += y[i] * y[i];
    y[0] = std::sqrt(sum);
  }
};

struct Range : Call<of_y, of_y> {
  static constexpr const char* name = "minmax";
  VIEWKIT_WAY(own) {
    const auto found = serial::minmax(y);
    y[0] = found.max - found.min;
    y[1] = static_cast<T>(found.max_index - found.min_index);
  }
  VIEWKIT_WAY(loops) {
    T least = y[0], most = y[0];
    int at_least = 0, at_most = 0;
    VIEWKIT_FOR(i) {
      if (y[i] < least) least = y[i], at_least = i;
      if (y[i] > most) most = y[i], at_most = i;
    }
    y[0] = most - least;
    y[1] = static_cast<T>(at_most - at_least);
  }
};

struct Gemv : Call<of_a | of_x, of_y, true> {
  static constexpr const char* name = "gemv";
  VIEWKIT_WAY(own) { serial::gemv(alpha, a, x, 0, y); }
  VIEWKIT_WAY(loops) {
    VIEWKIT_FOR(i) {
      T sum = 0;
      VIEWKIT_FOR(p) sum += a[i][p] * x[p];
      y[i] = alpha * sum;
    }
  }
#if VIEWKIT_WITH_KOKKOS_KERNELS
  VIEWKIT_WAY(peer) {
    KokkosGemv::SerialGemv<Plain, typename Algorithm::Gemv>::invoke(alpha, a, x, T(0), y);
  }
#endif
};

struct Gemm : Call<of_a | of_b, of_c, true> {
  static constexpr const char* name = "gemm";
  VIEWKIT_WAY(own) { serial::gemm(alpha, a, b, 0, c); }
  VIEWKIT_WAY(loops) {
    VIEWKIT_FOR(i) VIEWKIT_FOR(j) {
      T sum = 0;
      VIEWKIT_FOR(p) sum += a[i][p] * b[p][j];
      c[i][j] = alpha * sum;
    }
  }
#if VIEWKIT_WITH_KOKKOS_KERNELS
  VIEWKIT_WAY(peer) {
    KokkosBatched::SerialGemm<Plain, Plain, typename Algorithm::Gemm>::invoke(alpha, a, b, T(0), c);
  }
#endif
};

struct Apply : Call<of_a | of_b, of_c> {
  static constexpr const char* name = "apply_matrix";
  VIEWKIT_WAY(own) { serial::apply_matrix(alpha, a, b, along(1), 0, c); }
  VIEWKIT_WAY(loops) {
    VIEWKIT_FOR(i) VIEWKIT_FOR(j) {
      T sum = 0;
      VIEWKIT_FOR(p) sum += a[j][p] * b[i][p];
      c[i][j] = alpha * sum;
    }
  }
};

/// As an element kernel turns a stiffness and a strain: b = alpha a b a^T, and y += b x.
struct Chain : Call<of_a | of_b | of_x | of_y, of_b | of_y, true> {
  static constexpr const char* name = "chain";
  VIEWKIT_WAY(own) {
    serial::gemm(1, a, b, 0, c);
    serial::gemm(alpha, c, transposed(a), 0, b);
    serial::gemv(1, b, x, 1, y);
  }
  VIEWKIT_WAY(loops) {
    Gemm::loops<T, n>(T(1), a, b, c, x, y);
    Apply::loops<T, n>(alpha, a, c, b, x, y);
    VIEWKIT_FOR(i) VIEWKIT_FOR(p) y[i] += b[i][p] * x[p];
  }
#if VIEWKIT_WITH_KOKKOS_KERNELS
  VIEWKIT_WAY(peer) {
    using KokkosBatched::SerialGemm;
    using Transposed = KokkosBatched::Trans::Transpose;
    SerialGemm<Plain, Plain, typename Algorithm::Gemm>::invoke(T(1), a, b, T(0), c);
    SerialGemm<Plain, Transposed, typename Algorithm::Gemm>::invoke(alpha, c, a, T(0), b);
    KokkosGemv::SerialGemv<Plain, typename Algorithm::Gemv>::invoke(T(1), b, x, T(1), y);
  }
#endif
};

struct Triangular : Call<of_a | of_y, of_y, true> {
  static constexpr const char* name = "triangular_solve";
  VIEWKIT_WAY(own) { serial::triangular_solve(a, y, Triangle::lower); }
  VIEWKIT_WAY(loops) {
    VIEWKIT_FOR(i) {
      for (int p = 0; p < i; ++p) y[i] -= a[i][p] * y[p];
      y[i] /= a[i][i];
    }
  }
#if VIEWKIT_WITH_KOKKOS_KERNELS
  VIEWKIT_WAY(peer) {
    KokkosBatched::SerialTrsv<KokkosBatched::Uplo::Lower, Plain, KokkosBatched::Diag::NonUnit,
                              typename Algorithm::Trsv>::invoke(T(1), a, y);
  }
#endif
};

struct Lu : Call<of_a | of_y, of_y> {
  static constexpr const char* name = "lu and lu_solve";
  VIEWKIT_WAY(own) {
    int pivots[n];
    serial::lu(a, pivots);
    serial::lu_solve(a, pivots, y);
  }
  VIEWKIT_WAY(loops) {
    const auto exchange = [](T& first, T& second) {
      const T old = first;
      first = second, second = old;
    };
    int pivots[n];
    VIEWKIT_FOR(k) {
      int best = k;
      for (int i = k + 1; i < n; ++i) best = std::fabs(a[i][k]) > std::fabs(a[best][k]) ? i : best;
      pivots[k] = best;
      if (best != k) VIEWKIT_FOR(j) exchange(a[k][j], a[best][j]);
      const T inverse = 1 / a[k][k];
      for (int i = k + 1; i < n; ++i) {
        a[i][k] *= inverse;
        for (int j = k + 1; j < n; ++j) a[i][j] -= a[i][k] * a[k][j];
      }
    }
    VIEWKIT_FOR(k) exchange(y[k], y[pivots[k]]);
    VIEWKIT_FOR(i) for (int p = 0; p < i; ++p) y[i] -= a[i][p] * y[p];
    for (int i = n - 1; i >= 0; --i) {
      for (int p = i + 1; p < n; ++p) y[i] -= a[i][p] * y[p];
      y[i] /= a[i][i];
    }
  }
};

struct Cholesky : Call<of_a | of_y, of_y> {
  static constexpr const char* name = "cholesky and cholesky_solve";
  VIEWKIT_WAY(own) {
    serial::cholesky(a);
    serial::cholesky_solve(a, y);
  }
  VIEWKIT_WAY(loops) {
    VIEWKIT_FOR(j) {
      for (int i = j; i < n; ++i) {
        T sum = a[i][j];
        for (int p = 0; p < j; ++p) sum -= a[i][p] * a[j][p];
        a[i][j] = i == j ? std::sqrt(sum) : sum / a[j][j];
      }
    }
    Triangular::loops<T, n>(alpha, a, b, c, x, y);
    for (int i = n - 1; i >= 0; --i) {
      for (int p = i + 1; p < n; ++p) y[i] -= a[p][i] * y[p];
      y[i] /= a[i][i];
    }
  }
};

#undef VIEWKIT_WAY
#undef VIEWKIT_FOR

}  // namespace viewkit::bench
