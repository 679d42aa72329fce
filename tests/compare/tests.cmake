# A failed assertion prints the report, and the program goes on to its summary.
add_test(NAME test_compare_failing COMMAND viewkit_test_compare [failing])
set_tests_properties(test_compare_failing PROPERTIES
  PASS_REGULAR_EXPRESSION "View[^[]*[(]2[)][ \n]+matches.*1 of 2[ \n]+elements[ \n]+[(]50%[)][ \n]+differ.*assertions: 1 [|] 1 failed")
