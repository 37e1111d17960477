#!/usr/bin/env bash
# The library inside another project, on a machine that has a C compiler, two sets of headers and nothing else.
# Usage: test_embedded.sh SOURCE_FOLDER
root=$1
# shellcheck source=tests/package/consumer.sh
source "$root/tests/package/consumer.sh"

mkdir headers nothing
cp -r /usr/include/CL /usr/include/xxhash.h headers
export CC=gcc CXX=false
bare=(-DCMAKE_FIND_ROOT_PATH="$PWD/nothing" -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}"=ONLY"
    -DCMAKE_IGNORE_PATH='/usr/include;/include;/usr/local/include')

# holds_only_the_library BUILD_FOLDER
holds_only_the_library() {
    run 0 find "$1" -name '*.o' -not -path '*/snn_base_objects.dir/*' -not -path '*/snn_objects.dir/*' -not -path '*/example*.dir/*'
    lacks stdout .
    run 0 ctest --test-dir "$1" --show-only
    has stdout '^Total Tests: 0$'
    run 1 test -e "$1/CPackConfig.cmake"
}

copy_source repository
git -C repository init --quiet
git -C repository add --all
git -C repository -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit --quiet -m snn
write_consumer fetching "enable_testing()"$'\n'"$(from_manual FetchContent_Declare)"
# The project's own flags would break the library, if they reached it.
run 0 cmake -S fetching -B fetching/build -G Ninja "${bare[@]}" -DSNN_DOWNLOAD_MISSING_DEPS=OFF \
    -DCMAKE_C_FLAGS=-Ofast -DCMAKE_UNITY_BUILD=ON \
    -DSNN_URL="file://${PWD// /%20}/repository" -DSNN_COMMIT="$(git -C repository rev-parse HEAD)" \
    -DOpenCL_INCLUDE_DIR="$PWD/headers" -DSNN_XXHASH_INCLUDE_DIR="$PWD/headers"
rm -rf repository
both_convolve fetching/build
holds_only_the_library fetching/build
run 0 nm fetching/build/_deps/snn-build/src/libsnn.so
lacks stdout set_fast_math
# The library is optimised, and the project keeps its own build type.
run 0 grep -x CMAKE_BUILD_TYPE:STRING= fetching/build/CMakeCache.txt
run 0 ninja -C fetching/build -t commands snn_objects
has stdout ' -O3 .*/core/tensor\.c'

write_consumer holding "enable_testing()"$'\n'"$(from_manual 'add_subdirectory(snn)')"
copy_source holding/snn
configure=(cmake -S holding -B holding/build -G 'Unix Makefiles' -DCMAKE_BUILD_TYPE=Debug "${bare[@]}")
run 1 "${configure[@]}" -DSNN_DOWNLOAD_MISSING_DEPS=OFF
has stderr 'opencl_headers is missing'
has stderr OpenCL_INCLUDE_DIR
run 1 "${configure[@]}" -DOpenCL_INCLUDE_DIR="$PWD/nothing"
has stderr 'OpenCL_INCLUDE_DIR is'
# FetchContent takes these folders in place of the downloads.
run 0 "${configure[@]}" -UOpenCL_INCLUDE_DIR -DSNN_DOWNLOAD_MISSING_DEPS=ON \
    -DFETCHCONTENT_SOURCE_DIR_{OPENCL_HEADERS,XXHASH}="$PWD/headers"
has stderr '^xxhash is missing'
both_convolve holding/build
holds_only_the_library holding/build

# libsnn_net is there for the asking, once protobuf-c is.
add_network holding
run 1 "${configure[@]}" -DSNN_BUILD_NET=ON
has stderr 'libsnn_net needs'
cp -r /usr/include/protobuf-c headers
run 0 "${configure[@]}" -DSNN_ONNX_PROTO=/usr/include/onnx/onnx.proto -DSNN_PROTOBUF_C_INCLUDE_DIR="$PWD/headers" \
    -DSNN_PROTOBUF_C_LIBRARY="$(gcc -print-file-name=libprotobuf-c.so)"
run 0 cmake --build holding/build
networks_convolve holding/build
