# Through the shared library, as other projects use it.
cbmon_test(api cbmon::cbmon)
