pkg_check_modules(Epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)

add_library(normalscope_render STATIC)
add_directory_sources(normalscope_render)
target_link_libraries(normalscope_render PUBLIC Normalscope::core Qt6::Gui PRIVATE PkgConfig::Epoxy)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/shaders/*)
qt_add_resources(normalscope_render shaders PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${shaders})
