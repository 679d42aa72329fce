// Included before every test that nvcc compiles. Catch2 wraps each assertion in `nv_diagnostic
// push` and `pop`. For one in a member function that is defined in its class, the front end of
// nvcc 13.0 (cudafe++) can record the pop as its own push. It then loops for ever when it next
// looks up whether a warning is suppressed, such as that for an unused function in an unnamed
// namespace.
#pragma once

#include <catch2/internal/catch_compiler_capabilities.hpp>

#undef CATCH_INTERNAL_START_WARNINGS_SUPPRESSION
#undef CATCH_INTERNAL_STOP_WARNINGS_SUPPRESSION
#define CATCH_INTERNAL_START_WARNINGS_SUPPRESSION
#define CATCH_INTERNAL_STOP_WARNINGS_SUPPRESSION
