#!/bin/bash
# On Debian 12 or 13 with GCC 16 and CMake 4.4, installs the missing packages, builds, and runs the program or its tests.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

build_packages=(
    libc6-dev ninja-build pkgconf dpkg-dev file
    qt6-base-dev libqt6opengl6-dev qt6-svg-dev
    libassimp-dev libcereal-dev libcli11-dev libdeflate-dev libdraco-dev libdragonbox-dev libembree-dev libepoxy-dev libglm-dev
    libmeshoptimizer-dev libmimalloc-dev libnanoflann-dev libpugixml-dev libqhull-dev libsimdjson-dev libspng-dev libstb-dev libtbb-dev libturbojpeg0-dev libzip-dev
    nlohmann-json3-dev zlib1g-dev
    qt6-qpa-plugins qt6-image-formats-plugins libgl1 libegl1 libegl-mesa0 libgl1-mesa-dri fonts-dejavu-core
)
test_packages=(assimp-testmodels libgmock-dev libgtest-dev xauth xvfb)

install() {
    local missing=() as_root=() present
    # Debian 13 has some of the packages only as names that others provide.
    present=" $(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' | grep ^installed | tr ',\n' '  ')"
    for package in "$@"; do
        [[ $present == *" $package "* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

build() (
    hash cmake c++ 2>/dev/null || {
        echo "Normalscope needs GCC 16 and CMake 4.4 on the PATH. Debian's own are too old." >&2
        exit 2
    }
    cd "$root"
    cmake --preset release --log-level=WARNING "$@"
    cmake --build --preset release --parallel "$(nproc)"
)

# The build talks on standard error, so that standard output is the program's alone.
case ${1:-} in
run)
    install "${build_packages[@]}" >&2
    build -DNORMALSCOPE_TESTS=OFF >&2
    exec "$root/build/release/bin/normalscope" "${@:2}"
    ;;
test)
    install "${build_packages[@]}" "${test_packages[@]}"
    build -DNORMALSCOPE_TESTS=ON
    cd "$root"
    exec ctest --preset release "${@:2}"
    ;;
install)
    install "${build_packages[@]}" "${test_packages[@]}" "${@:2}"
    ;;
*)
    echo "Usage: $0 run [ARGUMENTS] | test [CTEST OPTIONS] | install [MORE PACKAGES]" >&2
    exit 2
    ;;
esac
