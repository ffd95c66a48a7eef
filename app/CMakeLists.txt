find_package(CLI11 REQUIRED)
find_package(mimalloc REQUIRED)

add_subdirectory(assimp_helper)

add_executable(normalscope)
add_directory_sources(normalscope ^assimp_helper/)
add_dependencies(normalscope normalscope-assimp)
target_link_libraries(normalscope PRIVATE mimalloc normalscope_ui CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)
