// All of viewkit that needs nothing beyond Kokkos. <viewkit/catch2.hpp>, <viewkit/gtest.hpp>,
// <viewkit/mpi.hpp>, <viewkit/npz.hpp> and <viewkit/test_types.hpp> are included on their own.
#pragma once

#include <viewkit/apply_matrix.hpp>
#include <viewkit/arithmetic.hpp>
#include <viewkit/axpby.hpp>
#include <viewkit/batched_gemm.hpp>
#include <viewkit/batched_gemv.hpp>
#include <viewkit/cholesky.hpp>
#include <viewkit/compare.hpp>
#include <viewkit/config.hpp>
#include <viewkit/convert.hpp>
#include <viewkit/csv.hpp>
#include <viewkit/describe.hpp>
#include <viewkit/device.hpp>
#include <viewkit/dot.hpp>
#include <viewkit/eigh.hpp>
#include <viewkit/error.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/gemm.hpp>
#include <viewkit/gemv.hpp>
#include <viewkit/inner_products.hpp>
#include <viewkit/kernel_gemm.hpp>
#include <viewkit/kernel_solve.hpp>
#include <viewkit/least_squares.hpp>
#include <viewkit/lu.hpp>
#include <viewkit/minmax.hpp>
#include <viewkit/mirror.hpp>
#include <viewkit/norm.hpp>
#include <viewkit/npy.hpp>
#include <viewkit/print.hpp>
#include <viewkit/qr.hpp>
#include <viewkit/sum.hpp>
#include <viewkit/svd.hpp>
#include <viewkit/timer.hpp>
#include <viewkit/triangular_solve.hpp>
#include <viewkit/tridiagonal.hpp>
