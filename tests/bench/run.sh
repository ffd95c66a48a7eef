#!/bin/bash
# Installs the peers, builds the benchmarks and runs them. Arguments go to compare.py; try --help.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
"$root/packaging/bootstrap.sh" install libbenchmark-dev time python3-vtk9 python3-open3d blender f3d assimp-utils >&2
(cd "$root" && cmake --preset release --log-level=WARNING -DNORMALSCOPE_BENCHMARKS=ON && cmake --build --preset release) >&2
exec xvfb-run --auto-servernum --server-args="-screen 0 1280x720x24" /usr/bin/python3 "$root/tests/bench/compare.py" "$@"
