// A row of the table of kernels.
#pragma once

#include <initializer_list>
#include <string>

#include <viewkit/detail/gemm/request.hpp>

#include "cuda/tuning/gpu.hpp"

namespace viewkit::detail::cuda {

/// The first three have their kernels in the .cuh file of that name, and the last in tensor/ and
/// emulated/.
enum class Family { tiled, staged, interleaved, tensor };

/// Where a kernel sums an entry's terms as one chain of fused multiply-adds in rising k.
enum class Chains {
  everywhere,
  on_hopper,  ///< PTX does not promise the order inside a tensor core, and only there it is tested.
  nowhere,    ///< Several warps share the terms, or tensor cores truncate them.
};

/// How a kernel builds a product from narrower ones.
struct Emulation {
  int products = 0;  ///< Real multiply-adds on tensor cores for each term.
  int planes = 1;    ///< The problems that its pipeline sees.
  Index most_terms = 0;
};

/// The rows of A or B^T that one block turns into residues.
inline constexpr int survey_band_rows = 16;

struct Kernel {
  std::string name;  ///< Finds its costs in a tuning table.
  Family family;
  Unit unit;
  const void* entry;
  int rows;  ///< Of a tile of C.
  int columns;
  int depth;         ///< Terms in a step.
  int tile_threads;  ///< Those that hold a tile.
  int most_threads;
  int shared_bytes = 0;  ///< 0 where the launch decides.
  Chains chains = Chains::everywhere;

  /// Its shared memory with several chains for each entry, or 0 if it cannot add them up. Those
  /// that can serve Arithmetic::reproducible alone.
  int bytes_with_totals = 0;

  bool is_wgmma = false;
  /// The workspace for copies of the operands, if it makes any, and for residues.
  Index (*copy_bytes)(const GemmRequest&) = nullptr;
  Emulation emulation = {};

  bool is_emulated() const { return emulation.products > 0; }
  bool is_int8() const { return unit == Unit::int8_mma || unit == Unit::int8_wgmma; }
};

/// Such as "128x128x8".
inline std::string sides_text(std::initializer_list<int> sides) {
  std::string text;
  for (const int side : sides) text += (text.empty() ? "" : "x") + std::to_string(side);
  return text;
}

/// The letter of BLAS, which begins a kernel's name.
template <class T>
inline constexpr const char* gemm_name =
    sizeof(RealOf<T>) == 4 ? (is_complex<T> ? "cgemm" : "sgemm")
                           : (is_complex<T> ? "zgemm" : "dgemm");

template <class T>
inline constexpr Unit fma_unit = sizeof(RealOf<T>) == 4 ? Unit::fp32 : Unit::fp64;

}  // namespace viewkit::detail::cuda
