cbmon_part(auto_pairs PUBLIC cbmon_pairs)
