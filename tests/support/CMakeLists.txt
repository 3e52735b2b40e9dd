cbmon_part(test_support PUBLIC cbmon_engine cbmon_rules GTest::gtest)
