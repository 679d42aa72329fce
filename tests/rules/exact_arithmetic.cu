// Compiled to PTX with --use_fast_math, and then the library's flags.
__global__ void divide(float* x) { x[0] = x[1] / x[2] + 1 / x[3] + sqrtf(x[4]); }
