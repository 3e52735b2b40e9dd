cbmon_test(output cbmon_output)
