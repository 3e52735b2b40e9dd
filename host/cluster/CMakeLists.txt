find_package(Eigen3 REQUIRED NO_MODULE)
cbmon_part(cluster PUBLIC cbmon_live PRIVATE Eigen3::Eigen)
