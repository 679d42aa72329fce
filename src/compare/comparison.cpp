// Tolerances, and the text of a report.
#include <ostream>

#include <viewkit/compare.hpp>

namespace viewkit {
namespace detail {
namespace {

std::string short_text(double value) { return element_text(value, 3); }

std::string worst_text(const char* kind, double error, const std::vector<Index>& indices) {
  return std::string("\n  largest ") + kind + " error " + short_text(error) +
         (indices.empty() ? "" : " at " + tuple_text(indices));
}

std::string tolerance_text(const Tolerance& tolerance) {
  const Allowance& allowance = allowance_of(tolerance);
  const std::string atol = "atol " + element_text(allowance.absolute, 0);
  std::string text = "exact";
  if (allowance.in_ulps) {
    text = "within " + std::to_string(allowance.ulps) + " ULP";
  } else if (allowance.relative > 0) {
    text = "rtol " + element_text(allowance.relative, 0);
    if (allowance.absolute > 0) text += ", " + atol;
  } else if (allowance.absolute > 0) {
    text = atol;
  }
  return allowance.equal_nan ? text + ", NaN equals NaN" : text;
}

std::string report(const Comparison& result) {
  const DefaultEnvironment environment;
  if (!result.shape_error.empty()) return result.shape_error;
  const std::string size = std::to_string(result.size);
  const double share = static_cast<double>(result.mismatches) / greater<double>(result.size, 1);
  std::string text = result.ok() ? size + " of " + size + " elements match"
                                 : std::to_string(result.mismatches) + " of " + size +
                                       " elements (" + short_text(100 * share) + "%) differ";
  text += " (" + tolerance_text(result.tolerance) + ')';
  if (result.ok() && result.max_abs_error == 0) return text;

  text += worst_text("absolute", result.max_abs_error, result.max_abs_indices);
  text += worst_text("relative", result.max_rel_error, result.max_rel_indices);
  text += "\n  relative L1 error " + short_text(result.relative_l1_error) + ", relative L2 error " +
          short_text(result.relative_l2_error);
  for (const Mismatch& mismatch : result.first_mismatches) {
    text += "\n  at " + tuple_text(mismatch.indices) + ": actual " + mismatch.actual +
            ", expected " + mismatch.expected;
    if (mismatch.ulps) text += ", " + std::to_string(*mismatch.ulps) + " ULP apart";
  }
  const Index unlisted = result.mismatches - static_cast<Index>(result.first_mismatches.size());
  return unlisted > 0 ? text + "\n  and " + std::to_string(unlisted) + " more" : text;
}

double checked(const char* function, const char* argument, double value) {
  if (kind_of(value) == Kind::nan || value < 0) {
    fail(function, argument, " must be 0 or more, but is ", value);
  }
  return value;
}

}  // namespace

void require_ok(const Comparison& comparison) {
  if (!comparison.ok()) fail("viewkit::require_close", report(comparison));
}

}  // namespace detail

Tolerance Tolerance::absolute(double atol) {
  Tolerance result;
  result.allowance_.absolute = detail::checked("viewkit::Tolerance::absolute", "atol", atol);
  return result;
}

Tolerance Tolerance::relative(double rtol, double atol) {
  Tolerance result;
  result.allowance_.relative = detail::checked("viewkit::Tolerance::relative", "rtol", rtol);
  result.allowance_.absolute = detail::checked("viewkit::Tolerance::relative", "atol", atol);
  if (detail::kind_of(rtol) != detail::Kind::finite) {  // Times a zero reference it is NaN.
    detail::fail("viewkit::Tolerance::relative", "rtol must be finite");
  }
  return result;
}

Tolerance Tolerance::ulps(std::int64_t count) {
  detail::checked("viewkit::Tolerance::ulps", "count", static_cast<double>(count));
  Tolerance result;
  result.allowance_.ulps = count;
  result.allowance_.in_ulps = true;
  return result;
}

Tolerance Tolerance::equal_nan() const {
  Tolerance result = *this;
  result.allowance_.equal_nan = true;
  return result;
}

std::ostream& operator<<(std::ostream& out, const Tolerance& tolerance) {
  const detail::DefaultEnvironment environment;
  return out << detail::tolerance_text(tolerance);
}

std::ostream& operator<<(std::ostream& out, const Comparison& comparison) {
  return out << detail::report(comparison);
}

}  // namespace viewkit
