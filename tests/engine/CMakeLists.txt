cbmon_test(engine cbmon_test_support TBB::tbb)
