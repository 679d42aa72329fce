#include <gtest/gtest.h>
#include <Kokkos_Core.hpp>

TEST(InstalledMain, StartsKokkos) { EXPECT_TRUE(Kokkos::is_initialized()); }
