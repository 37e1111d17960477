# shellcheck shell=bash
# For tests that build a user's program outside the checkout, with the very lines of the manual. Set `root` first.
# shellcheck source=tools/tests/expect.sh
source "${root:?}/tools/tests/expect.sh"

CMAKE_BUILD_PARALLEL_LEVEL=$(nproc)
export CMAKE_BUILD_PARALLEL_LEVEL SNN_CACHE_DIR=''
unset LD_LIBRARY_PATH SNN_DEVICE

# copy_source FOLDER: the project as it is now, without its builds.
copy_source() {
    mkdir -p "$1"
    tar -C "$root" --exclude=./build --exclude=./.git --exclude-tag-all=CMakeCache.txt -c . | tar -C "$1" -x
}

# from_manual TEXT: prints the example in getting-started.md that holds the text.
from_manual() {
    awk -v text="$1" '/^```/ { if (inside && index(block, text)) { printf "%s", block; found = 1 } inside = !inside
                               block = ""; next }
        { block = block $0 "\n" } END { exit !found }' "$root/docs/getting-started.md"
}

# write_consumer FOLDER [LINES]: the manual's project, with the lines in place of find_package, and a static twin.
write_consumer() {
    mkdir -p "$1"
    cp "$root/samples/quickstart.c" "$1/example.c"
    local project
    project=$(from_manual 'find_package(snn')
    printf '%s\n' "${project/find_package(snn 1.0 REQUIRED)/${2-find_package(snn 1.0 REQUIRED)}}" \
        'add_executable(example_static example.c)' \
        'target_link_libraries(example_static PRIVATE snn::snn_static)' >"$1/CMakeLists.txt"
}

# add_network FOLDER: gives that project a program on libsnn_net, and a static twin.
add_network() {
    cp "$root/tests/package/network.c" "$1"
    local suffix
    for suffix in '' _static; do
        echo "add_executable(example_net$suffix network.c)"
        echo "target_link_libraries(example_net$suffix PRIVATE snn::net$suffix)"
    done >>"$1/CMakeLists.txt"
}

# networks_convolve BUILD_FOLDER: runs those two, once they are built.
networks_convolve() {
    convolves "$1/example_net"
    convolves "$1/example_net_static"
    run 0 readelf --dynamic "$1/example_net_static"
    lacks stdout 'NEEDED.*libsnn'
}

# convolves COMMAND...: the example must give the right answer, and on the device that SNN_DEVICE names.
convolves() {
    run 0 env SNN_DEVICE="${SNN_DEVICE-host}" "$@"
    [[ $(<"$scratch/stdout") == $'4 4 0 0\n3 4 0 0' ]] || fail "'$*' gave wrong edges"
}

# both_convolve BUILD_FOLDER: builds a consumer that is configured, and runs its two programs.
both_convolve() {
    run 0 cmake --build "$1"
    convolves "$1/example"
    convolves "$1/example_static"
    run 0 readelf --dynamic "$1/example"
    has stdout 'NEEDED.*\[libsnn\.so\.1\]'
    run 0 readelf --dynamic "$1/example_static"
    lacks stdout 'NEEDED.*libsnn'
}
