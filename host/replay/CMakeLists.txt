cbmon_part(replay PUBLIC cbmon_engine cbmon_state cbmon_text)
