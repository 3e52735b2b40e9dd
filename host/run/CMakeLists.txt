cbmon_part(run PUBLIC cbmon_engine cbmon_input PRIVATE TBB::tbb)
