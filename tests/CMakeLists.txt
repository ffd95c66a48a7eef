find_package(GTest REQUIRED)
include(GoogleTest)

# Tests are compiled without optimization, which keeps the build short. The code under test is optimized.
add_compile_options(-O0)

function(add_google_tests target)
    add_executable(${target})
    add_directory_sources(${target})
    target_link_libraries(${target} PRIVATE normalscope_test_support GTest::gmock_main ${ARGN})
    gtest_discover_tests(${target} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        PROPERTIES LABELS ${target})
endfunction()

add_subdirectory(core)
add_subdirectory(app)
add_subdirectory(ui/render)
add_subdirectory(ui/window)
add_subdirectory(install)
add_subdirectory(portable)
