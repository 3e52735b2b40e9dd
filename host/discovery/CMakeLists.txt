cbmon_part(discovery PUBLIC cbmon_pairs PRIVATE cbmon_text)
