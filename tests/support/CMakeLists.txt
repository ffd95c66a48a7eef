add_library(normalscope_shapes STATIC shapes.cpp exact_surfaces.cpp)
target_link_libraries(normalscope_shapes PUBLIC Normalscope::core)
