cbmon_part(wire PUBLIC cbmon_core)
