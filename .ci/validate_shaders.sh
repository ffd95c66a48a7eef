#!/bin/bash
# Validates every shader variant that the render tests compile with Khronos's reference compiler.
set -euo pipefail
directory=$(mktemp -d)
trap 'rm -r "$directory"' EXIT
MESA_SHADER_DUMP_PATH=$directory "$(dirname "$0")/../build/release/bin/render_tests" --gtest_brief=1
for source in "$directory"/VS_*; do glslangValidator -S vert "$source"; done
for source in "$directory"/FS_*; do glslangValidator -S frag "$source"; done
echo "$(find "$directory" -type f | wc -l) shaders are valid."
