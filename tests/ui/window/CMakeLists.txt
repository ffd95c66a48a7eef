find_package(Qt6 REQUIRED COMPONENTS Test)
find_program(XVFB_RUN xvfb-run REQUIRED)

add_executable(window_tests)
add_directory_sources(window_tests)
target_link_libraries(window_tests PRIVATE normalscope_test_support normalscope_ui GTest::gmock Qt6::Test)
# Each shard has its own display, so the two can run at once.
foreach(shard RANGE 1)
    add_test(NAME Window${shard} COMMAND ${XVFB_RUN} --server-num=1${shard}0 --auto-servernum
        "--server-args=-screen 0 1280x720x24" $<TARGET_FILE:window_tests>)
    set_tests_properties(Window${shard} PROPERTIES
        ENVIRONMENT "QT_QPA_PLATFORM=xcb;GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${shard}")
endforeach()
