cbmon_part(window PUBLIC cbmon_core)
