cbmon_test(pairs cbmon_test_support)
