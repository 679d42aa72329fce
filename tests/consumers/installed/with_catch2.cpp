#include <Kokkos_Core.hpp>
#include <catch2/catch_test_macros.hpp>

TEST_CASE("the installed main starts Kokkos") { CHECK(Kokkos::is_initialized()); }
