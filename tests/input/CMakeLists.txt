find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
cbmon_test(input cbmon_input ZLIB::ZLIB zstd::libzstd_shared TBB::tbb)
