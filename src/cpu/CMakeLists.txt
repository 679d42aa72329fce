# A source in arch/<name>/ is compiled for that instruction set, and called only where
# architecture() finds it. Such a file keeps its inline code in an unnamed namespace, or the
# linker could hand its copy to callers on any CPU.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB avx2 CONFIGURE_DEPENDS arch/avx2/*.cpp)
file(GLOB avx512 CONFIGURE_DEPENDS arch/avx512/*.cpp)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Every CPU with AVX2 has F16C.
  set_source_files_properties(${avx2} PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-mf16c")
  # Every CPU with AVX-512 VL and DQ has BW.
  set_source_files_properties(${avx512} PROPERTIES
    COMPILE_OPTIONS "-mavx512f;-mavx512dq;-mavx512vl;-mavx512bw;-mfma")
else()
  list(REMOVE_ITEM sources ${avx2} ${avx512})
endif()

viewkit_add_objects(viewkit_cpu ${sources})
# The kernels spell out what they fuse: a reproducible sum would have other digits.
target_compile_options(viewkit_cpu PRIVATE -ffp-contract=off)
