// A public header has this before its other includes, and epilogue.hpp at its end.
//
// nvcc warns of every long double in a function that is marked for host and device, even if only
// the host calls it. A call that would give one to a GPU fails a static_assert.
#ifdef __NVCC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 20208
#endif
