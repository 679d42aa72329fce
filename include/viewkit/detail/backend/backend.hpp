// The seam between viewkit and the backends of Kokkos. Backend<Exec> has:
//
//   warp_size               the lanes that run in step
//   is_synchronous          whether a kernel has ended when its launch returns
//   works_alone(exec)       whether the calling thread must not start kernels or fence
//   multiprocessors(exec)   of a GPU
//   Scope(exec)             held for the length of a call
//   Block                   memory for the pool of workspace.hpp:
//     data(), size()
//     allocate(exec, label, bytes, zeroed)   replaces it, with the first `zeroed` bytes zero
//     is_free_for(exec, bytes)               whether work queued from now on may use so much of it
//     begin_use(exec), end_use(exec)         enclose the queueing of that work
//
// host.hpp serves the CPU's backends, gpu.hpp CUDA and HIP, and generic.hpp any other.
#pragma once

#include <viewkit/detail/backend/generic.hpp>
#include <viewkit/detail/backend/gpu.hpp>
#include <viewkit/detail/backend/host.hpp>
#include <viewkit/detail/backend/intrinsics.hpp>
#include <viewkit/detail/backend/precompiled.hpp>
#include <viewkit/detail/kokkos/checks.hpp>
#include <viewkit/detail/kokkos/launch.hpp>
#include <viewkit/detail/kokkos/workspace.hpp>
