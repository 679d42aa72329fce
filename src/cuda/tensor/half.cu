// Products of float16 or bfloat16 operands.
#include <viewkit/detail/backend/cuda_check.hpp>

#include "cuda/tensor/half_sums.cuh"
#include "cuda/tensor/realign.cuh"
#include "cuda/tensor/tensor.hpp"

namespace viewkit::detail::cuda {
namespace {

constexpr int adding_threads = 128;

/// Threads go along x over packets of entries, and along y over their slices.
__global__ void __launch_bounds__(adding_threads)
    add_partial_sums(const __grid_constant__ TensorProduct product, const Packet<float>* partials,
                     int slices, const Divisor row_packets, const Divisor problem_rows) {
  __shared__ Packet<float> shares[adding_threads];
  const int packets = product.problems * product.m * row_packets.value;
  int number = blockIdx.x * blockDim.x + threadIdx.x;
  const bool exists = number < packets;

  await_earlier_kernels();
  admit_next_kernel();
  Packet<float> sums = {};
#pragma unroll 4
  for (int slice = threadIdx.y; exists && slice < slices; slice += blockDim.y)
    sums += partials[slice * packets + number];
  shares[threadIdx.y * blockDim.x + threadIdx.x] = sums;
  __syncthreads();
  if (threadIdx.y != 0 || !exists) return;
  for (int y = 1; y < blockDim.y; ++y) sums += shares[y * blockDim.x + threadIdx.x];

  const int j = 4 * row_packets.divide(number), i = problem_rows.divide(number);
  const TensorResult& c = product.c;
  with_entries(c, number, [&](auto* entries) {
    entries += i * c.row_stride + j * c.column_stride;
    Packet<std::remove_pointer_t<decltype(entries)>, 4> held = {};
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      if (c.beta != 0 && j + e < product.n) held.at[e] = entries[e * c.column_stride];
    }
    held = finished(c, sums.at, held);
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      if (j + e < product.n) entries[e * c.column_stride] = held.at[e];
    }
  });
}

OperandLines lines_of_a(const HalfBatch& batch) {
  return {batch.a, batch.c.axes, &Displacement::x};
}
OperandLines lines_of_b(const HalfBatch& batch) {
  return {batch.b.transposed(), batch.c.axes, &Displacement::y};
}

}  // namespace

const TensorPlanner& half_planner() {
  // TensorCosts are those of an NVIDIA H200 with CUDA 13.0.
  // clang-format off
  static const TensorPlanner& table = *new TensorPlanner({
      tensor_kernel<HalfSums, WgmmaPipeline<128, 256, 4>>(   { 488, 1010}),
      tensor_kernel<HalfSums, WgmmaPipeline<128, 192, 4>>(   { 368,  860}),
      tensor_kernel<HalfSums, WgmmaPipeline<192, 128, 4>>(   { 376,  645}),
      tensor_kernel<HalfSums, WgmmaPipeline<128, 128, 6>>(   { 266,  527}),
      tensor_kernel<HalfSums, WgmmaPipeline<128,  64, 8>>(   { 205,  358}),
      tensor_kernel<HalfSums, WgmmaPipeline< 64, 128, 8>>(   { 220,  376}),
      tensor_kernel<HalfSums, WgmmaPipeline< 64,  64, 6, 2>>({ 105,  227}),
      tensor_kernel<HalfSums, MmaPipeline>(                  {1000, 4000})},
      /*may_slice=*/true);
  // clang-format on
  return table;
}

Index HalfBatch::realigned_bytes() const {
  return lines_of_a(*this).copy_bytes() + lines_of_b(*this).copy_bytes();
}

TensorProduct HalfBatch::product(char* workspace) const {
  const OperandLines left = lines_of_a(*this);
  return {static_cast<int>(a.rows),
          static_cast<int>(b.columns),
          static_cast<int>(a.columns),
          static_cast<int>(c.axes.size()),
          a.data.holds<BFloat16>(),
          left.operand(workspace),
          lines_of_b(*this).operand(workspace ? workspace + left.copy_bytes() : nullptr),
          c};
}

void launch_halves(const HalfBatch& batch, const TensorPlan& plan, char* workspace,
                   cudaStream_t stream) {
  const auto launch = [&](auto* kernel, dim3 blocks, dim3 threads, const auto&... arguments) {
    check_cuda("viewkit::gemm", launch_early(reinterpret_cast<const void*>(kernel), blocks, threads,
                                             0, stream, {&arguments...}));
  };
  const Index realigned_bytes = batch.realigned_bytes();
  if (realigned_bytes > 0) {
    const Realignment a(lines_of_a(batch), workspace);
    const Realignment b(lines_of_b(batch), workspace + a.from.copy_bytes());
    launch(realign, a.blocks() + b.blocks(), realign_threads, a, b);
  }

  const TensorProduct product = batch.product(workspace);
  const char nothing = 0;
  const int slices = plan.schedule.slices;
  if (slices == 1) return launch_tensor_kernel(product, plan, &nothing, stream);

  TensorProduct sliced = product;
  const Index pitch = partial_pitch(product), area = product.m * pitch;
  sliced.c = {workspace + realigned_bytes,
              NumberType::float32,
              pitch,
              1,
              {1, {{Index{slices} * product.problems, {0, 0, area}}}},
              1,
              0};
  launch_tensor_kernel(sliced, plan, &nothing, stream);

  int sharers = 1;  // Of one packet's slices.
  while (sharers < 16 && sharers * 4 < slices) sharers *= 2;
  const dim3 threads(adding_threads / sharers, sharers);
  launch(add_partial_sums, divide_up(product.problems * area / 4, threads.x), threads, product,
         sliced.c.data, slices, Divisor(pitch / 4), Divisor(product.m));
}

}  // namespace viewkit::detail::cuda
