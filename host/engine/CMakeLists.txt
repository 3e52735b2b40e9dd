cbmon_part(engine PUBLIC cbmon_auto_pairs cbmon_numeric)
