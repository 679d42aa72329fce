viewkit_add_test_main(catch2 Catch2::Catch2)
