#!/bin/bash
# Installs a build elsewhere, uses the program from there, and builds the example against the library.
set -euxo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$1" --prefix "$work/usr" >/dev/null
cd "$work"
cp "$here/../data/obj_weighting_depends_on_triangulation.obj" box.obj

usr/bin/normalscope recompute box.obj -o box.glb
usr/bin/normalscope render box.glb -o box.png --arrows vertex
test -s box.png
gzip --test usr/share/man/man1/normalscope.1.gz

# shellcheck source=/dev/null
source usr/share/bash-completion/completions/normalscope
COMP_WORDS=(normalscope recompute --weighting ad) COMP_CWORD=3
_normalscope usr/bin/normalscope
test "${COMPREPLY[*]}" = adaptive

for header in $(cd usr/include/normalscope && find core -name '*.h'); do
    c++ -std=c++23 -Iusr/include/normalscope -E -x c++ "usr/include/normalscope/$header" >/dev/null
done

# The system's C++ runtime may be older than the compiler.
cmake -S "$here/example" -B example -G Ninja -DCMAKE_PREFIX_PATH="$work/usr" -DCMAKE_CXX_STANDARD_LIBRARIES="-l:libstdc++.a -lgcc"
cmake --build example
test "$(example/example box.obj | tr -d -)" = "0.5774 0.5774 0.5774"
# Collada goes through the Assimp helper, which both the program and the library must find.
usr/bin/normalscope convert box.obj -o box.dae
test "$(example/example box.dae | tr -d -)" = "0.5774 0.5774 0.5774"
