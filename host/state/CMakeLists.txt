find_package(cereal REQUIRED)
find_package(ZLIB REQUIRED)
cbmon_part(state PUBLIC cbmon_core PRIVATE cereal::cereal ZLIB::ZLIB)
