find_package(Boost REQUIRED)
cbmon_part(arithmetic PUBLIC cbmon_kernels PRIVATE Boost::headers)
