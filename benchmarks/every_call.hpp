// The calls that every_call.cpp times: all that a thread or a team can make inside a kernel.
//
// A call works on a Problem, and leaves its results in c and y. Its peer is `loops`, as a user
// would write them with Kokkos' ranges. Where that would be a library of its own, it is `batched`,
// the same work by a call from the host.
#pragma once

#include "either.hpp"
#include "products.hpp"

namespace viewkit::bench {

/// One problem or a stack of them. a and b are positive definite and may be overwritten, as may the
/// rows of `bands`, which make a dominant line.
template <class Matrix, class Vector, class Bands, class Pivots>
struct Problem {
  Matrix a, b, c;
  Vector x, y;
  Bands bands;
  Pivots pivots;
};

template <class Who, class Body>
KOKKOS_FORCEINLINE_FUNCTION void each([[maybe_unused]] const Who& who, int count,
                                      const Body& body) {
  if constexpr (std::is_same_v<Who, Thread>) {
    for (int i = 0; i < count; ++i) body(i);
  } else {
    Kokkos::parallel_for(Kokkos::TeamVectorRange(who, count), body);
    who.team_barrier();
  }
}

template <class Who, class Body>
KOKKOS_FORCEINLINE_FUNCTION void over_entries(const Who& who, int n, const Body& body) {
  if constexpr (std::is_same_v<Who, Thread>) {
    each(who, n, [&](int i) { each(who, n, [&](int j) { body(i, j); }); });
  } else {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(who, n), [&](int i) {
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(who, n), [&](int j) { body(i, j); });
    });
    who.team_barrier();
  }
}

template <class Who, class Body, class Reducer>
KOKKOS_FORCEINLINE_FUNCTION void reduce([[maybe_unused]] const Who& who, int count,
                                        const Body& body, const Reducer& reducer) {
  if constexpr (std::is_same_v<Who, Thread>) {
    reducer.init(reducer.reference());
    for (int i = 0; i < count; ++i) body(i, reducer.reference());
  } else {
    Kokkos::parallel_reduce(Kokkos::TeamVectorRange(who, count), body, reducer);
  }
}

/// Writes a number that every thread has.
template <class Who, class P, class T>
KOKKOS_FORCEINLINE_FUNCTION void keep(const Who& who, const P& p, T result) {
  each(who, 1, [&](int) { p.y(0) = result; });
}

#define VIEWKIT_WAY(name)                \
  template <class T, class Who, class P> \
  KOKKOS_FORCEINLINE_FUNCTION static void name(const Who& who, const P& p, [[maybe_unused]] int n)
#define VIEWKIT_BATCHED                    \
  static constexpr bool has_loops = false; \
  template <class P, class Status>         \
  static void batched(const P& p, [[maybe_unused]] const Status& status)

namespace every {

/// The work grows as the side to this power.
template <int power>
struct Call {
  static constexpr int order = power;
  static constexpr bool has_loops = true;
};

struct Copy : Call<2> {
  static constexpr const char* name = "copy";
  VIEWKIT_WAY(own) { either::copy(who, p.c, transposed(p.a)); }
  VIEWKIT_WAY(loops) {
    over_entries(who, n, [&](int i, int j) { p.c(i, j) = p.a(j, i); });
  }
};

struct Fill : Call<2> {
  static constexpr const char* name = "fill";
  VIEWKIT_WAY(own) { either::fill(who, p.c, T(0.75)); }
  VIEWKIT_WAY(loops) {
    over_entries(who, n, [&](int i, int j) { p.c(i, j) = T(0.75); });
  }
};

struct Scale : Call<2> {
  static constexpr const char* name = "scale";
  VIEWKIT_WAY(own) { either::scale(who, T(0.75), p.c); }
  VIEWKIT_WAY(loops) {
    over_entries(who, n, [&](int i, int j) { p.c(i, j) *= T(0.75); });
  }
};

struct Axpy : Call<1> {
  static constexpr const char* name = "axpby";
  VIEWKIT_WAY(own) { either::axpby(who, T(0.75), p.x, 1, p.y); }
  VIEWKIT_WAY(loops) {
    each(who, n, [&](int i) { p.y(i) += T(0.75) * p.x(i); });
  }
};

struct Dot : Call<1> {
  static constexpr const char* name = "dot";
  VIEWKIT_WAY(own) { keep(who, p, either::dot(who, p.x, p.y)); }
  VIEWKIT_WAY(loops) {
    T total = 0;
    reduce(who, n, [&](int i, T& sum) { sum += p.x(i) * p.y(i); }, Kokkos::Sum<T>(total));
    keep(who, p, total);
  }
};

struct TwoNorm : Call<1> {
  static constexpr const char* name = "norm";
  VIEWKIT_WAY(own) { keep(who, p, either::norm(who, p.x)); }
  VIEWKIT_WAY(loops) {
    T total = 0;
    reduce(who, n, [&](int i, T& sum) { sum += p.x(i) * p.x(i); }, Kokkos::Sum<T>(total));
    keep(who, p, std::sqrt(total));
  }
};

struct Range : Call<1> {
  static constexpr const char* name = "minmax";
  VIEWKIT_WAY(own) {
    const auto found = either::minmax(who, p.x);
    keep(who, p, found.max - found.min + static_cast<T>(found.max_index - found.min_index));
  }
  VIEWKIT_WAY(loops) {
    using Reducer = Kokkos::MinMaxLoc<T, int>;
    typename Reducer::value_type found{};
    const auto offer = [&](int i, typename Reducer::value_type& own_best) {
      if (p.x(i) < own_best.min_val) own_best.min_val = p.x(i), own_best.min_loc = i;
      if (p.x(i) > own_best.max_val) own_best.max_val = p.x(i), own_best.max_loc = i;
    };
    reduce(who, n, offer, Reducer(found));
    keep(who, p, found.max_val - found.min_val + static_cast<T>(found.max_loc - found.min_loc));
  }
};

struct Gemv : Call<2> {
  static constexpr const char* name = "gemv";
  VIEWKIT_WAY(own) { either::gemv(who, 1, p.a, p.x, 0, p.y); }
  VIEWKIT_WAY(loops) {
    each(who, n, [&](int i) {
      T sum = 0;
      for (int k = 0; k < n; ++k) sum += p.a(i, k) * p.x(k);
      p.y(i) = sum;
    });
  }
};

struct Gemm : Call<3> {
  static constexpr const char* name = "gemm";
  VIEWKIT_WAY(own) { either::gemm(who, 1, p.a, p.b, 0, p.c); }
  VIEWKIT_WAY(loops) {
    over_entries(who, n, [&](int i, int j) {
      T sum = 0;
      for (int k = 0; k < n; ++k) sum += p.a(i, k) * p.b(k, j);
      p.c(i, j) = sum;
    });
  }
};

struct Apply : Call<3> {
  static constexpr const char* name = "apply_matrix";
  VIEWKIT_WAY(own) { either::apply_matrix(who, 1, p.a, p.b, along(1), 0, p.c); }
  VIEWKIT_WAY(loops) {
    over_entries(who, n, [&](int i, int j) {
      T sum = 0;
      for (int k = 0; k < n; ++k) sum += p.a(j, k) * p.b(i, k);
      p.c(i, j) = sum;
    });
  }
};

struct Triangular : Call<2> {
  static constexpr const char* name = "triangular_solve";
  VIEWKIT_WAY(own) { either::triangular_solve(who, p.a, p.y, Triangle::lower); }
  VIEWKIT_WAY(loops) {
    for (int k = 0; k < n; ++k) {
      each(who, 1, [&](int) { p.y(k) /= p.a(k, k); });
      each(who, n - k - 1, [&](int i) { p.y(k + 1 + i) -= p.a(k + 1 + i, k) * p.y(k); });
    }
  }
};

struct Cholesky : Call<3> {
  static constexpr const char* name = "cholesky and cholesky_solve";
  VIEWKIT_WAY(own) {
    either::cholesky(who, p.a);
    either::cholesky_solve(who, p.a, p.y);
  }
  VIEWKIT_WAY(loops) {
    for (int j = 0; j < n; ++j) {
      each(who, n - j, [&](int i) {
        T sum = p.a(j + i, j);
        for (int k = 0; k < j; ++k) sum -= p.a(j + i, k) * p.a(j, k);
        p.a(j + i, j) = i == 0 ? std::sqrt(sum) : sum;
      });
      each(who, n - j - 1, [&](int i) { p.a(j + 1 + i, j) /= p.a(j, j); });
    }
    Triangular::loops<T>(who, p, n);
    for (int k = n - 1; k >= 0; --k) {
      each(who, 1, [&](int) { p.y(k) /= p.a(k, k); });
      each(who, k, [&](int i) { p.y(i) -= p.a(k, i) * p.y(k); });
    }
  }
};

/// The loops are the Thomas algorithm on one thread, which does not pivot.
struct Tridiagonal : Call<1> {
  static constexpr const char* name = "tridiagonal_solve";
  VIEWKIT_WAY(own) {
    either::tridiagonal_solve(who, one_of(p.bands, 0), one_of(p.bands, 1), one_of(p.bands, 2), p.y);
  }
  VIEWKIT_WAY(loops) {
    each(who, 1, [&](int) {
      T after = 0, x = 0;
      for (int i = 0; i < n; ++i) {
        const T inverse = 1 / (p.bands(1, i) - p.bands(0, i) * after);
        p.y(i) = x = (p.y(i) - p.bands(0, i) * x) * inverse;
        p.bands(2, i) = after = p.bands(2, i) * inverse;
      }
      for (int i = n - 2; i >= 0; --i) p.y(i) = x = p.y(i) - p.bands(2, i) * x;
    });
  }
};

struct Lu : Call<3> {
  static constexpr const char* name = "lu and lu_solve";
  VIEWKIT_WAY(own) {
    either::lu(who, p.a, p.pivots);
    either::lu_solve(who, p.a, p.pivots, p.y);
  }
  VIEWKIT_BATCHED {
    batched_lu(p.a, p.pivots, status);
    batched_lu_solve(p.a, p.pivots, p.y);
  }
};

struct Inverse : Call<3> {
  static constexpr const char* name = "inverse";
  VIEWKIT_WAY(own) { either::inverse(who, p.a, p.c); }
  VIEWKIT_BATCHED { batched_inverse(p.a, p.c, status); }
};

struct Determinant : Call<3> {
  static constexpr const char* name = "determinant";
  VIEWKIT_WAY(own) { keep(who, p, either::determinant(who, p.a)); }
  VIEWKIT_BATCHED { batched_determinant(p.a, Kokkos::subview(p.y, Kokkos::ALL, 0)); }
};

struct Qr : Call<3> {
  static constexpr const char* name = "qr and apply_q";
  VIEWKIT_WAY(own) {
    either::qr(who, p.a, p.x);
    either::apply_q(who, adjoint(p.a), p.x, p.y);
  }
  VIEWKIT_BATCHED {
    batched_qr(p.a, p.x);
    batched_apply_q(adjoint(p.a), p.x, p.y);
  }
};

struct LeastSquares : Call<3> {
  static constexpr const char* name = "least_squares";
  VIEWKIT_WAY(own) { either::least_squares(who, p.a, p.x, p.y); }
  VIEWKIT_BATCHED { batched_least_squares(p.a, p.x, p.y, status); }
};

struct PseudoInverse : Call<3> {
  static constexpr const char* name = "pseudo_inverse";
  VIEWKIT_WAY(own) { either::pseudo_inverse(who, p.a, p.c); }
  VIEWKIT_BATCHED { batched_pseudo_inverse(p.a, p.c, status); }
};

struct Eigh : Call<3> {
  static constexpr const char* name = "eigh";
  VIEWKIT_WAY(own) { either::eigh(who, p.a, p.y, p.b); }
  VIEWKIT_BATCHED { batched_eigh(p.a, p.y, p.b, status); }
};

struct Svd : Call<3> {
  static constexpr const char* name = "svd";
  VIEWKIT_WAY(own) { either::svd(who, p.a, p.y); }
  VIEWKIT_BATCHED { batched_svd(p.a, p.y, status); }
};

struct Polar : Call<3> {
  static constexpr const char* name = "polar";
  VIEWKIT_WAY(own) { either::polar(who, p.a, p.b, p.c); }
  VIEWKIT_BATCHED { batched_polar(p.a, p.b, p.c, status); }
};

}  // namespace every

#undef VIEWKIT_WAY
#undef VIEWKIT_BATCHED

}  // namespace viewkit::bench
