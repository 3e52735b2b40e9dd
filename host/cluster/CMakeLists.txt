find_package(Eigen3 REQUIRED NO_MODULE)
cbmon_part(cluster PUBLIC cbmon_replay PRIVATE cbmon_output Eigen3::Eigen)
