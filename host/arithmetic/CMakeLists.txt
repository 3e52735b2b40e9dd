find_package(Boost REQUIRED)
cbmon_part(arithmetic PRIVATE Boost::headers)
