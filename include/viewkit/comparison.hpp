// What compare is asked, and what it answers. Needs no Kokkos.
#pragma once

#include <viewkit/detail/core/prologue.hpp>

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <viewkit/detail/core/macros.hpp>

namespace viewkit {

namespace detail {

struct Allowance {
  double absolute = 0;
  double relative = 0;
  std::uint64_t ulps = 0;
  bool in_ulps = false;
  bool equal_nan = false;

  VIEWKIT_INLINE double bound(double reference) const { return absolute + relative * reference; }
};

}  // namespace detail

/// When an element matches. Under any tolerance an infinity matches only itself, and +0 matches -0.
/// A negative or NaN argument throws Error.
class Tolerance {
 public:
  Tolerance() = default;

  /// Does not compile, but says why.
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  Tolerance(Number) {
    static_assert(sizeof(Number) == 0,
                  "viewkit: a tolerance must name its kind: write Tolerance::absolute(x), "
                  "Tolerance::relative(x) or Tolerance::ulps(n)");
  }

  static Tolerance exact() { return {}; }
  /// |actual - expected| <= atol.
  static Tolerance absolute(double atol);
  /// |actual - expected| <= atol + rtol |expected|.
  static Tolerance relative(double rtol, double atol = 0);
  /// At most `count` steps from one value to the next, in the narrower of the two types.
  static Tolerance ulps(std::int64_t count);

  /// This tolerance, except that NaN matches NaN.
  [[nodiscard]] Tolerance equal_nan() const;

  friend std::ostream& operator<<(std::ostream& out, const Tolerance& tolerance);
  friend const detail::Allowance& allowance_of(const Tolerance& tolerance) {
    return tolerance.allowance_;
  }

 private:
  detail::Allowance allowance_;
};

struct Mismatch {
  std::int64_t position = 0;  ///< Row-major.
  std::vector<std::int64_t> indices;
  std::string actual;  ///< With enough digits to tell it from `expected`.
  std::string expected;
  std::optional<std::uint64_t> ulps;  ///< Between finite floating-point numbers.
};

/// The result of compare; streaming it gives a report. The errors cover all elements, matching or
/// not. A mismatch that has no distance, such as a NaN, makes all four infinite.
struct [[nodiscard]] Comparison {
  std::int64_t size = 0;
  std::int64_t mismatches = 0;

  double max_abs_error = 0;
  double max_rel_error = 0;                   ///< Leaves out the elements that should be zero.
  std::vector<std::int64_t> max_abs_indices;  ///< Of the first such element; empty for no error.
  std::vector<std::int64_t> max_rel_indices;
  /// The norm of the difference over that of `expected`, or over 1 if `expected` is all zero.
  double relative_l1_error = 0;
  double relative_l2_error = 0;

  std::vector<Mismatch> first_mismatches;  ///< Up to five, in row-major order.
  std::string shape_error;                 ///< If the shapes differ; every element then mismatches.
  Tolerance tolerance;

  bool ok() const { return mismatches == 0 && shape_error.empty(); }
  explicit operator bool() const { return ok(); }
};

std::ostream& operator<<(std::ostream& out, const Comparison& comparison);

}  // namespace viewkit

#include <viewkit/detail/core/epilogue.hpp>
