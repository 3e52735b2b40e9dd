cbmon_add_subfolders()
