viewkit_add_test_main(gtest GTest::gmock)
