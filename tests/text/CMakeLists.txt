cbmon_test(text cbmon_text)
