include(CMakeFindDependencyMacro)
# The library is static, so its users link what it links.
find_dependency(Qt6 COMPONENTS Core)
find_dependency(glm)
find_dependency(meshoptimizer)
find_dependency(pugixml)
find_dependency(simdjson)
find_dependency(TBB)
include(${CMAKE_CURRENT_LIST_DIR}/NormalscopeTargets.cmake)
