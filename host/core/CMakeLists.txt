cbmon_part(core PUBLIC fmt::fmt)
