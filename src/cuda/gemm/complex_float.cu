// The kernels for complex float, and their KernelCosts on an NVIDIA H200 with CUDA 13.0.
#include "cuda/gemm/launch.cuh"

namespace viewkit::detail::cuda {

using T = Complex<float>;

template <int rows, int columns>
using Warp = FmaEngine<T, rows, columns>;

constexpr MainLoop per_order = MainLoop::per_order;

template <>
const Planner& planner<T>() {
  // clang-format off
  static const Planner& table = *new Planner({
      tiled<BlockTile<Warp<32, 64>, 2, 2, 1,  8, 4, 2, per_order>>(  {28.5,  337,  187, 13800}),
      tiled<BlockTile<Warp<32, 32>, 2, 2, 1,  8, 4, 3, per_order>>(  {77.6, 58.4, 1680,  3020}),
      tiled<BlockTile<Warp<16, 32>, 2, 1, 2, 16, 4, 4>>(             {19.8, 13.7,  385,  2580}),
      tiled<BlockTile<Warp<16, 16>, 1, 1, 4, 32, 4, 6>>(             {4.57, 4.86,  419,  2300}),
      staged<T, 4, 2, 1, 256, 4>(                                    {6.57, 30.6, 26.9,  2380}),
      interleaved<T, 4, 4, 512, 1>(                                  {5.00, 63.1, 69.8,  1700}),

      in_order<BlockTile<Warp<32, 64>, 2, 2, 1, 8, 4, 2, per_order>>({91.5,  244, 2695, 6410}),
      in_order<BlockTile<Warp<32, 32>, 2, 2, 1, 8, 4, 3, per_order>>({70.8, 51.6, 1655, 4500}),
      in_order<BlockTile<Warp<16, 16>, 2, 2, 1, 16, 4, 4>>(          {21.0, 18.7,  164, 3680}),
      in_order<BlockTile<Warp<16, 16>, 1, 1, 1, 16, 3, 12>>(         {4.89, 28.0,   19, 3430}),
      in_order<BlockTile<Warp<8, 8>, 2, 2, 1, 32, 4, 6>>(            {6.94, 7.55,  146, 3870}),
      in_order<BlockTile<Warp<8, 8>, 2, 1, 1, 32, 3, 8>>(            {3.31, 8.34,  101, 3800})});
  // clang-format on
  return table;
}

template void launch_gemm(const GemmBatch<T>&, const GemmPlan&, void*, cudaStream_t);

}  // namespace viewkit::detail::cuda
