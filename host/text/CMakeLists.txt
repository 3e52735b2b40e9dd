find_package(ICU REQUIRED COMPONENTS uc)
cbmon_part(text PUBLIC cbmon_core PRIVATE ICU::uc)
