find_package(ICU REQUIRED COMPONENTS uc)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
find_package(simdjson REQUIRED)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(CCTZ_LIBRARY cctz REQUIRED)
cbmon_part(input PUBLIC cbmon_core
           PRIVATE cbmon_text ICU::uc ZLIB::ZLIB zstd::libzstd_shared simdjson::simdjson
                   FastFloat::fast_float nlohmann_json::nlohmann_json ${CCTZ_LIBRARY} TBB::tbb)
