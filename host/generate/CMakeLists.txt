cbmon_part(generate PUBLIC cbmon_core PRIVATE cbmon_input cbmon_output)
