cbmon_test(wire cbmon_wire)
