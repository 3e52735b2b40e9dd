cbmon_part(cluster PUBLIC cbmon_live)
