cbmon_part(protocol PUBLIC cbmon_alerts cbmon_window cbmon_wire)
