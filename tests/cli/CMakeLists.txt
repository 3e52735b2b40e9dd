cbmon_test(cli cbmon_settings)
add_dependencies(test_cli cbmon)
target_compile_definitions(test_cli PRIVATE CBMON_PROGRAM_DIR="$<TARGET_FILE_DIR:cbmon>")
