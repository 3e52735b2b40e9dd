find_package(Boost 1.81 REQUIRED)
cbmon_part(core PUBLIC fmt::fmt PRIVATE Boost::headers)
