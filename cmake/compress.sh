#!/bin/sh
# Runs a compiler, so that any nvcc behind it compresses device code. Kokkos's nvcc_wrapper would
# hand the option itself to the host compiler.
NVCC_APPEND_FLAGS="-Xfatbin=-compress-all ${NVCC_APPEND_FLAGS:-}" exec "$@"
