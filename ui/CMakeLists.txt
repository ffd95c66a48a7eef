add_subdirectory(render)

add_library(normalscope_ui STATIC)
add_directory_sources(normalscope_ui ^render/)
set_target_properties(normalscope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(normalscope_ui PUBLIC normalscope_render Qt6::Widgets Qt6::OpenGLWidgets PRIVATE Qt6::Svg)
target_compile_definitions(normalscope_ui PUBLIC NORMALSCOPE_VERSION="${PROJECT_VERSION}")

file(GLOB resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*
    ${PROJECT_SOURCE_DIR}/resources/samples/*.obj ${PROJECT_SOURCE_DIR}/resources/samples/*.mtl)
qt_add_resources(normalscope_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})
