cbmon_test(nats cbmon_nats)
