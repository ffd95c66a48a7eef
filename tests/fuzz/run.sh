#!/bin/bash
# Usage: tests/fuzz/run.sh [SECONDS [FORMAT...]]. Fuzzes each parser under ASan and UBSan, from our own files.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-600}
formats=("${@:2}")
((${#formats[@]})) || formats=(obj mtl ply stl off gltf md2 pcx fbx 3mf)

packaging/bootstrap.sh install clang-22 libclang-rt-22-dev
cmake --preset fuzz >/dev/null
cmake --build --preset fuzz

for format in "${formats[@]}"; do
    corpus=build/fuzz/corpus/$format
    mkdir -p "$corpus"
    find tests/data tests/fuzz/seeds \( -name "*.$format" -o -name "*.${format/gltf/glb}" \) -exec cp {} "$corpus" \;
    "build/fuzz/bin/fuzz_$format" "$corpus" -max_total_time="$seconds" -max_len=8192 -timeout=20 -detect_leaks=0 \
        -artifact_prefix="build/fuzz/$format-"
done
