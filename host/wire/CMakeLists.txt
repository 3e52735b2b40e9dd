cbmon_part(wire PUBLIC cbmon_core cbmon_text cbmon_kernels)
