find_package(benchmark REQUIRED)
find_package(assimp REQUIRED)
find_package(meshoptimizer REQUIRED)

foreach(name accuracy core corpus frames inputs normal_maps scaling sweep window)
    add_executable(bench_${name} ${name}.cpp)
    target_link_libraries(bench_${name} PRIVATE normalscope_test_support)
endforeach()
target_link_libraries(bench_core PRIVATE benchmark::benchmark assimp::assimp meshoptimizer::meshoptimizer)
target_link_libraries(bench_corpus PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(bench_frames PRIVATE normalscope_render)
target_link_libraries(bench_inputs PRIVATE normalscope_render)
target_link_libraries(bench_window PRIVATE normalscope_ui)

# The window benchmark stands for the program, so it has the program's allocator.
target_sources(bench_window PRIVATE ${PROJECT_SOURCE_DIR}/app/allocator.cpp)
find_package(mimalloc REQUIRED)
target_link_libraries(bench_window PRIVATE mimalloc)
