target_sources(viewkit_test_mirror PRIVATE copy/tiling.cpp)

viewkit_repeat_on_narrower_sets(test_convert [paths])
