cbmon_part(engine PUBLIC cbmon_pairs)
