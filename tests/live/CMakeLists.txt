cbmon_test(live cbmon_test_support cbmon_live)
