find_package(Eigen3 REQUIRED NO_MODULE)
cbmon_part(functions PUBLIC cbmon_arithmetic cbmon_rules PRIVATE Eigen3::Eigen)
