// Plans a comparison, and turns what the kernel found into a Comparison.
#include <viewkit/compare.hpp>

#include <cmath>

namespace viewkit::detail {

VIEWKIT_FOR_SPACES_WITH(template, launch_compare, float, double)
VIEWKIT_FOR_SPACES_WITH(template, launch_compare, ComplexFloat, ComplexDouble)
VIEWKIT_FOR_SPACES(template, tally)

ComparePlan plan_compare(const Shape& actual, const Shape& expected, Index task_length) {
  const auto shapes = merged_in_memory_order(actual, expected, packed(actual));
  ComparePlan plan;
  plan.rank = shapes[0].rank;
  for (int d = 0; d < plan.rank; ++d) {
    plan.extents[d] = shapes[0].extents[d];
    plan.steps[d] = {shapes[0].strides[d], shapes[1].strides[d], shapes[2].strides[d]};
  }

  // A dimension too short to fill a task is the line only if there is no longer one.
  const auto cost = [&](int d) {
    return std::pair{-lesser(plan.extents[d], task_length), plan.steps[d].y};
  };
  for (int d = 1; d < plan.rank; ++d) {
    if (cost(d) <= cost(plan.line_dimension)) plan.line_dimension = d;
  }
  plan.line_length = plan.extents[plan.line_dimension];
  plan.extents[plan.line_dimension] = divide_up(plan.line_length, task_length);
  for (int d = 0; d < plan.rank; ++d) plan.task_count *= plan.extents[d];
  return plan;
}

namespace {

HostReadable element_of(const CompareOperand& operand, Index position) {
  RawView element = operand.view.part({position, {}});
  element.shape = {};
  return {element, operand.copy};
}

/// The quotient of two norms that are given times their scales.
double norm_ratio(double error, double error_scale, double reference, double reference_scale) {
  if (reference == 0) return error / error_scale;
  return std::ldexp(error / reference, std::ilogb(reference_scale) - std::ilogb(error_scale));
}

}  // namespace

std::vector<Mismatch> describe_mismatches(const Tally& tally, const CompareOperand& actual,
                                          const CompareOperand& expected, DescribePair describe) {
  std::vector<Mismatch> mismatches;
  for (const Index position : tally.first) {
    if (position == no_position) break;
    mismatches.push_back(describe(element_of(actual, position).view().data,
                                  element_of(expected, position).view().data));
    mismatches.back().position = position;
  }
  return mismatches;
}

Comparison make_comparison(Findings findings, const Shape& shape, const Tolerance& tolerance,
                           const Origin& origin) {
  const Tally& tally = findings.tally;
  Comparison result;
  result.size = shape.size();
  result.tolerance = tolerance;
  if (!findings.shape_error.empty()) {
    result.shape_error = std::move(findings.shape_error);
    result.mismatches = result.size;
    result.max_abs_error = result.max_rel_error = infinite_error();
    result.relative_l1_error = result.relative_l2_error = infinite_error();
    return result;
  }

  result.mismatches = tally.mismatches;
  result.max_abs_error = tally.absolute.error;
  result.max_rel_error = tally.relative.error;
  const auto place_of = [&](Index position) {
    std::vector<Index> indices;
    if (position != no_position) indices = indices_of(position, shape);
    for (std::size_t d = 0; d < indices.size(); ++d) indices[d] += origin[d];
    return indices;
  };
  result.max_abs_indices = place_of(tally.absolute.position);
  result.max_rel_indices = place_of(tally.relative.position);
  if (kind_of(tally.absolute.error) == Kind::finite) {
    const Norms& errors = tally.errors;
    const Norms& references = tally.references;
    result.relative_l1_error =
        norm_ratio(errors.sum, errors.scale, references.sum, references.scale);
    result.relative_l2_error = norm_ratio(std::sqrt(errors.sum_of_squares), errors.scale,
                                          std::sqrt(references.sum_of_squares), references.scale);
  } else {
    result.relative_l1_error = result.relative_l2_error = infinite_error();
  }
  result.first_mismatches = std::move(findings.first_mismatches);
  for (Mismatch& mismatch : result.first_mismatches) {
    mismatch.indices = place_of(mismatch.position);
  }
  return result;
}

}  // namespace viewkit::detail
