cmake_minimum_required(VERSION 4.4)
project(Normalscope VERSION 0.2.0 DESCRIPTION "Inspect, recompute and repair the normals of 3D models" LANGUAGES C CXX)

option(NORMALSCOPE_TESTS "Build the tests" ON)
option(NORMALSCOPE_BENCHMARKS "Build the benchmarks" OFF)
option(NORMALSCOPE_PORTABLE "Replace the x86 intrinsics with the portable code that other processors use" OFF)
option(NORMALSCOPE_FUZZERS "Build only the core and its libFuzzer targets; needs Clang" OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "Normalscope needs GCC 16 or later; ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# There are no modules, and files that are scanned for them cannot join a unity build.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
include(GNUInstallDirs)

# Without fused multiply-adds, the code paths chosen at run time give the same bits on every processor.
add_compile_options(-Wall -Wextra -Wpedantic -ffp-contract=off -fno-math-errno)
# Position-independent code would otherwise keep every public function from being inlined.
add_compile_options(-fno-semantic-interposition)
add_link_options(LINKER:--as-needed)
add_compile_definitions(QT_NO_KEYWORDS $<$<BOOL:${NORMALSCOPE_PORTABLE}>:NORMALSCOPE_PORTABLE>)
# A build tree mirrors an installation, so one relative path leads from the program to its Assimp helper.
set(helper_directory ${CMAKE_INSTALL_LIBEXECDIR}/normalscope)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets OpenGL OpenGLWidgets Svg)
find_package(PkgConfig REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

# Adds the C++ files in and under the current directory to a target, except those whose relative path matches
# the optional regular expression. A unity build compiles each directory as one translation unit, which parses
# the large library headers once.
function(add_directory_sources target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.h)
    if(ARGN)
        list(FILTER sources EXCLUDE REGEX ${ARGN})
    endif()
    target_sources(${target} PRIVATE ${sources})
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH directory)
        string(MAKE_C_IDENTIFIER "${target}_${directory}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

add_subdirectory(core)
if(NORMALSCOPE_FUZZERS)
    add_subdirectory(tests/fuzz)
    return()
endif()

# Debian's runtime is older than the compiler, so every executable links its own statically. Unlike -static-libgcc,
# this leaves the unwinder shared with the libraries that exceptions pass through.
string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -l:libstdc++.a -lgcc")

add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)
if(NORMALSCOPE_TESTS OR NORMALSCOPE_BENCHMARKS)
    add_subdirectory(tests/support)
endif()
if(NORMALSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(NORMALSCOPE_BENCHMARKS)
    add_subdirectory(tests/bench)
endif()
