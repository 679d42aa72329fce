// The table for double: the kernels of double.cuh, and those that keep the reproducible order.
#include "cuda/gemm/double.cuh"

namespace viewkit::detail::cuda {

template <>
const Planner& planner<double>() {
  // clang-format off
  static const Planner& table = *new Planner(double_kernels<double>({
      in_order<BlockTile<Warp<64, 32>, 2, 4, 1, 16, 3, 1, per_order>>( {5.67, 63.0, 4696, 4750}),
      in_order<BlockTile<Warp<32, 32>, 2, 4, 1, 16, 6, 1, per_order>>( {5.88, 30.4, 4470, 2670}),
      in_order<BlockTile<Warp<32, 32>, 2, 2, 1, 16, 3, 2>>(            {7.84, 20.3,  879, 3830}),
      in_order<BlockTile<Warp<32, 32>, 2, 2, 1, 8, 4, 3>>(             {9.01, 25.5,  592, 3990}),
      in_order<BlockTile<Warp<32, 32>, 4, 1, 1, 16, 3, 2>>(            {6.16, 24.6,  437, 3830}),
      in_order<BlockTile<Warp<16, 32>, 2, 2, 1, 16, 3, 4>>(            {7.94, 7.69,  174, 4070}),
      in_order<BlockTile<Warp<16, 16>, 2, 2, 1, 32, 3, 3>>(            {6.64, 1.59,   18, 4080}),
      in_order<BlockTile<Warp<16, 16>, 4, 1, 1, 16, 3, 4>>(            {6.92, 3.62,    0, 4040}),
      in_order<BlockTile<Warp<16, 16>, 1, 1, 1, 16, 3, 14>>(           {2.70, 6.38,    0, 3870}),
      in_order<BlockTile<FmaEngine<double, 32, 32>, 2, 2, 1, 8, 3, 3>>({32.5, 36.2,  319, 3960}),
      in_order<BlockTile<FmaEngine<double, 4, 8>, 2, 2, 1, 64, 3, 6>>( {5.34, 0.96,    0, 4080}),
      in_order<BlockTile<FmaEngine<double, 4, 16>, 1, 2, 1, 32, 3, 8>>({4.38, 3.56,    0, 3880})}));
  // clang-format on
  return table;
}

template void launch_gemm(const GemmBatch<double>&, const GemmPlan&, void*, cudaStream_t);

}  // namespace viewkit::detail::cuda
