find_package(Boost 1.81 REQUIRED)
cbmon_part(pairs PUBLIC cbmon_protocol cbmon_kernels Boost::headers)
