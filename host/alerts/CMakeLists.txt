cbmon_part(alerts PUBLIC cbmon_window)
