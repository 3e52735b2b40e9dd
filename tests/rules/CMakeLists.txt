cbmon_test(rules cbmon_rules)
