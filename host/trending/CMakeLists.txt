cbmon_part(trending PUBLIC cbmon_run cbmon_rules PRIVATE cbmon_text)
