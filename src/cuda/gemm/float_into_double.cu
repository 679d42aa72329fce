// The table for float operands and a double C. It shares the costs of double.
#include "cuda/gemm/double.cuh"

namespace viewkit::detail::cuda {

template <>
const Planner& planner<double, float>() {
  static const Planner& table = *new Planner(double_kernels<float>());
  return table;
}

template void launch_gemm(const GemmBatch<float, double, double>&, const GemmPlan&, void*,
                          cudaStream_t);

}  // namespace viewkit::detail::cuda
