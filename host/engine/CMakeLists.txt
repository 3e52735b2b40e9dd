cbmon_part(engine PUBLIC cbmon_numeric cbmon_pairs)
