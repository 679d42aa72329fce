// Every header path, with its names. A header stands before all that include it, so that a name
// which has moved to a later one is missed. This file passes by compiling.

#include <viewkit/config.hpp>
#if !defined(VIEWKIT_VERSION) || !defined(VIEWKIT_WITH_CUDA_KERNELS) || \
    !defined(VIEWKIT_WITH_KOKKOS_KERNELS)
#error "<viewkit/config.hpp> has lost a macro"
#endif

#include <viewkit/error.hpp>
using viewkit::Error;

#include <viewkit/summation.hpp>
using viewkit::Summation;

#include <viewkit/gemm_path.hpp>
using viewkit::GemmPath, viewkit::all_gemm_paths, viewkit::name;

#include <viewkit/comparison.hpp>
using viewkit::Comparison, viewkit::Mismatch, viewkit::Tolerance;

#include <viewkit/io_types.hpp>
using viewkit::CsvOptions, viewkit::NpyInfo, viewkit::PrintOptions, viewkit::ViewInfo,
    viewkit::npy_info;

#include <viewkit/element.hpp>
using viewkit::MemberList, viewkit::Members;

#include <viewkit/device.hpp>
using viewkit::DeviceInfo, viewkit::MemoryUsage, viewkit::device_info, viewkit::memory_usage;

#include <viewkit/describe.hpp>
using viewkit::describe;

#include <viewkit/mirror.hpp>
using viewkit::copy, viewkit::is_host_accessible, viewkit::to_device, viewkit::to_host;

#include <viewkit/generators.hpp>
using viewkit::BitOptions, viewkit::constant, viewkit::generate, viewkit::iota, viewkit::normal,
    viewkit::random_bits, viewkit::random_sign, viewkit::uniform, viewkit::with_signed_zeros;

#include <viewkit/fill.hpp>
using viewkit::fill, viewkit::random_segments;

#include <viewkit/reproducible.hpp>
using viewkit::ReproducibleAccumulator, viewkit::ReproducibleSum;

#include <viewkit/dot.hpp>
using viewkit::batched_dot, viewkit::check_offsets, viewkit::dot, viewkit::segmented_dot,
    viewkit::sum, viewkit::serial::dot, viewkit::team::dot;

#include <viewkit/minmax.hpp>
using viewkit::MinMax, viewkit::NanPolicy, viewkit::minmax, viewkit::serial::minmax,
    viewkit::team::minmax;

#include <viewkit/gemm_operand.hpp>
using viewkit::adjoint, viewkit::as_matrix, viewkit::transposed;

#include <viewkit/kernel_gemm.hpp>
using viewkit::serial::gemm, viewkit::team::gemm;

#include <viewkit/batched_gemm.hpp>
using viewkit::batched_gemm;

#include <viewkit/gemm.hpp>
using viewkit::gemm, viewkit::has_gemm_path;

#include <viewkit/compare.hpp>
using viewkit::compare, viewkit::require_close;

#include <viewkit/print.hpp>
using viewkit::print, viewkit::to_string;

#include <viewkit/npy.hpp>
using viewkit::load_npy, viewkit::save_npy;

#include <viewkit/csv.hpp>
using viewkit::load_csv, viewkit::save_csv, viewkit::write_csv;

#include <viewkit/timer.hpp>
using viewkit::CpuTimer, viewkit::MeasureOptions, viewkit::Measurement, viewkit::Timer,
    viewkit::measure;

#include <viewkit/test_types.hpp>
using viewkit::test_types::Large, viewkit::test_types::NonTrivial, viewkit::test_types::Padded;

#include <viewkit/catch2.hpp>
using viewkit::Matches;

#ifdef VIEWKIT_COMPATIBILITY_WITH_MPI
#include <viewkit/mpi.hpp>
using viewkit::mpi::compare, viewkit::mpi::dot, viewkit::mpi::minmax, viewkit::mpi::sum;
#endif

#include <viewkit/viewkit.hpp>
