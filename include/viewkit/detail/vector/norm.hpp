// norm, from the descriptors on.
#pragma once

#include <viewkit/detail/reduce/along.hpp>
#include <viewkit/detail/reduce/totals.hpp>
#include <viewkit/detail/vector/norm_rules.hpp>
#include <viewkit/norm_kind.hpp>

namespace viewkit::detail::vector {

/// The type in which the moduli of Ts are added up for an Out.
template <class T, class Out>
using ModulusFor = reduce::SummedAs<ModulusOf<T>, Out>;

/// Returns work(rule), with the rule for that norm of Ts.
VIEWKIT_RUNS_WHERE_ITS_ARGUMENT_DOES
template <class T, class Modulus = ModulusOf<T>, class Work>
KOKKOS_FORCEINLINE_FUNCTION auto with_norm(Norm kind, Summation summation, const Work& work) {
  using reduce::BinnedSum;
  const bool is_fast = summation == Summation::fast;
  if (kind == Norm::max) return work(Moduli<Largest<ModulusOf<T>>, T>());
  if (kind == Norm::one && is_fast) return work(Moduli<reduce::FastSumOf<Modulus>, T>());
  if (kind == Norm::one) return work(Moduli<BinnedSum, T>());
  if (is_fast) return work(Squares<reduce::CompensatedSum<double>, T>());
  return work(Squares<BinnedSum, T>());
}

/// A norm of Ts, not yet rounded. Plain data, as MPI needs.
template <class T, class Modulus = ModulusOf<T>>
struct NormTotal {
  Norm kind = Norm::two;
  Summation summation = Summation::fast;
  unsigned char sum[sizeof(SquareSum<reduce::BinnedSum>)] = {};

  template <class Sum>
  void set(const Sum& value) {
    static_assert(sizeof(Sum) <= sizeof(sum));
    std::memcpy(sum, &value, sizeof(Sum));
  }
  void join(const NormTotal& other) {
    with_norm<T, Modulus>(kind, summation, [&](auto rule) {
      auto joined = read_as<typename decltype(rule)::Sum>(sum);
      joined.join(read_as<decltype(joined)>(other.sum));
      set(joined);
    });
  }
  template <class Out>
  Out value() const {
    Out rounded = with_norm<T, Modulus>(kind, summation, [&](auto rule) {
      return reduce::value_of<Out>(read_as<typename decltype(rule)::Sum>(sum));
    });
    pin(rounded);
    return rounded;
  }
};

/// Waits for `exec`.
template <class Exec, class T, class Modulus = ModulusOf<T>>
NormTotal<T, Modulus> norm_total(const Exec& exec, const Strided<const T>& x, Norm kind,
                                 Summation summation) {
  NormTotal<T, Modulus> total{kind, summation};
  with_norm<T, Modulus>(kind, summation, [&](auto rule) {
    total.set(reduce::total_of(exec, "viewkit::norm", rule, x));
  });
  return total;
}

/// Does not block.
template <class Exec, class T, class Out = RealOf<T>>
void norms_along(const Exec& exec, const reduce::AxesProblem<T>& problem,
                 const reduce::Rounded<Out>& results, Norm kind, Summation summation) {
  with_norm<T, ModulusFor<T, Out>>(kind, summation, [&](auto rule) {
    reduce::reduce_axes(exec, "viewkit::norm::along", rule, problem, results);
  });
}

VIEWKIT_FOR_SCALARS(extern template, norm_total)
VIEWKIT_FOR_SCALARS(extern template, norms_along)

}  // namespace viewkit::detail::vector
