add_google_tests(command_line_tests Qt6::Gui)
add_dependencies(command_line_tests normalscope)
target_compile_definitions(command_line_tests PRIVATE NORMALSCOPE_PROGRAM="$<TARGET_FILE:normalscope>")
