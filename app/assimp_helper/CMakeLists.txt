find_package(assimp REQUIRED)
find_package(pugixml REQUIRED)

add_executable(normalscope-assimp)
add_directory_sources(normalscope-assimp)
set_target_properties(normalscope-assimp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${helper_directory})
target_link_libraries(normalscope-assimp PRIVATE Normalscope::core assimp::assimp pugixml::pugixml)
