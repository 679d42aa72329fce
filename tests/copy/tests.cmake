target_sources(viewkit_test_mirror PRIVATE copy/tiling.cpp)
