#!/usr/bin/env bash
# Builds with Clang, installs and packs, and then links with the source and the build gone.
# Usage: test_installed.sh SOURCE_FOLDER
root=$1
# shellcheck source=tests/package/consumer.sh
source "$root/tests/package/consumer.sh"

copy_source snn
run 0 env CC=clang CXX=clang++ cmake -S snn -B snn/build -G Ninja -DSNN_WARNINGS_AS_ERRORS=ON \
    -DSNN_DOWNLOAD_MISSING_DEPS=OFF -DSNN_BUILD_DOCUMENTATION=ON -DSNN_INSTALL_{TESTS,BENCHMARKS,SAMPLES}=ON
run 0 grep -x CMAKE_BUILD_TYPE:STRING=Release snn/build/CMakeCache.txt
run 0 cmake --build snn/build

# Excluding "test" leaves the benchmarks, and nothing else.
run 0 ctest --test-dir snn/build --show-only -C Benchmark -E test
has stdout ': snn-bench$'
has stdout '^Total Tests: 1$'

run 0 cmake --install snn/build --prefix "$PWD/first"
run 0 cpack --config snn/build/CPackConfig.cmake -B "$PWD/packages"
run 1 grep -rlF "$scratch" first/lib/cmake first/lib/pkgconfig first/share
rm -rf snn
mv first moved

run 0 moved/bin/snn --version
version=$(cut -d ' ' -f 2 "$scratch/stdout")
run 0 ls moved/lib/libsnn{,_net}.{a,so,so."${version%%.*}",so."$version"} moved/share/doc/snn/{copyright,html/index.html}
run 0 grep -F 'Redistributions in binary form' moved/share/doc/snn/copyright-xxhash
run 0 diff -r "$root/include" moved/include
run 0 mandoc -T lint -W warning moved/share/man/man1/snn.1
run 0 moved/bin/snn-bench --benchmark_list_tests
has stdout resnet50
convolves moved/bin/snn-quickstart

# Clang's code is right too.
run 0 moved/bin/snn-test-api --target host --jobs "$(nproc)"
run 0 moved/bin/snn-test-operators --target host --jobs "$(nproc)" --case 1 '!large/*'
run 0 moved/bin/snn-test-net --target host --jobs "$(nproc)"
# One build suits older processors. qemu's masked loads fault on the lanes that they skip, so AVX2 cannot run the sweeps.
if [[ $(uname -m) == x86_64 ]]; then
    run 0 qemu-x86_64 -cpu qemu64 moved/bin/snn-test-operators --target host --case 1 '*/auto/any*'
    run 0 env SNN_LOG=debug qemu-x86_64 -cpu Haswell moved/bin/snn-test-api --target host 'constants/*'
    has stderr AVX2
    lacks stderr AVX-512
fi
run 0 nm --dynamic --defined-only moved/lib/libsnn{,_net}.so
lacks stdout ' [^A] ([^s]|s[^n]|sn[^n]|snn[^_])'

mkdir from-tar
run 0 tar -C from-tar --strip-components=1 -xf packages/snn-"$version"-linux-*.tar.gz
run 0 dpkg-deb --extract packages/snn_"$version"_"$(dpkg --print-architecture)".deb from-deb
run 0 apt-get install --simulate "$PWD"/packages/snn_*.deb
has stdout '^Inst snn '
run 0 dpkg-deb --field packages/snn_*.deb Depends
has stdout libprotobuf-c1

write_consumer consumer 'find_package(snn 1.0 REQUIRED COMPONENTS net)'
add_network consumer
for prefix in "$PWD"/{moved,from-tar,from-deb/usr}; do
    run 0 "$prefix/bin/snn" devices
    has stdout ' host '
    rm -rf consumer/build
    run 0 cmake -S consumer -B consumer/build -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
    run 0 grep -F "snn_DIR:PATH=$prefix/" consumer/build/CMakeCache.txt
    both_convolve consumer/build
    networks_convolve consumer/build
done
# The kernels travel inside the library.
SNN_DEVICE=cpu convolves consumer/build/example

write_consumer too-new 'find_package(snn 2 REQUIRED)'
run 1 cmake -S too-new -B too-new/build -G Ninja -DCMAKE_PREFIX_PATH="$PWD/moved"
has stderr "version: $version"

# The manual's command line splits on spaces.
mv moved "$scratch/prefix"
cd consumer
export PKG_CONFIG_PATH=$scratch/prefix/lib/pkgconfig
run 0 pkg-config --exact-version="$version" snn
run 0 bash -c "$(from_manual 'pkg-config --cflags')"
convolves env LD_LIBRARY_PATH="$scratch/prefix/lib" ./example
# shellcheck disable=SC2046
run 0 cc -static example.c -o whole $(pkg-config --static --cflags --libs snn)
convolves ./whole
# shellcheck disable=SC2046
run 0 cc network.c -o network $(pkg-config --cflags --libs snn_net)
convolves env LD_LIBRARY_PATH="$scratch/prefix/lib" ./network
# shellcheck disable=SC2046
run 0 cc -static network.c -o whole $(pkg-config --static --cflags --libs snn_net)
convolves ./whole
