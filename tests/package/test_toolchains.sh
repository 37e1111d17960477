#!/usr/bin/env bash
# The toolchain files for vendors' compilers, on trees that are laid out like theirs around the distribution's compiler.
# Each builds the library against the C library alone, and a user's program against the installed result.
# Usage: test_toolchains.sh SOURCE_FOLDER TRIPLE QEMU SYSROOT
root=$1 triple=$2 qemu=$3 libc=$4
# shellcheck source=tests/package/consumer.sh
source "$root/tests/package/consumer.sh"
unset SNN_TARGET_TRIPLE SNN_TOOLCHAIN_DIR SNN_SYSROOT_DIR SNN_POKY_ROOT SDKTARGETSYSROOT
# Vendors' trees have no spaces in their paths.
cd "$scratch"

# write_compiler PREFIX [FLOAT_FLAG]: like a vendor's, it knows no sysroot unless it is told. The flag is its default.
write_compiler() {
    mkdir -p "${1%/*}"
    cat >"$1gcc" <<END
#!/bin/sh
case "\$*" in *-mfloat-abi=*) ;; *) set -- ${2-} "\$@" ;; esac
exec $triple-gcc --sysroot=/absent "\$@"
END
    chmod +x "$1gcc"
    for tool in ar ranlib strip; do
        ln -s "$(command -v "$triple-$tool")" "$1$tool"
    done
}

# configure STATUS FILE [VARIABLE=VALUE]...: configures `build` anew, with that toolchain file and that environment.
configure() {
    rm -rf build
    run "$1" env "${@:3}" cmake -S "$root" -B build -G Ninja --toolchain "$root/cmake/toolchains/$2.cmake" \
        -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-pipe -DSNN_DOWNLOAD_MISSING_DEPS=OFF
    # CMake wraps its messages.
    tr -s '\n ' ' ' <stderr >message
}

# builds_and_runs FILE CMAKE_ARGUMENT...: the arguments give the consumer the same settings by -D.
builds_and_runs() {
    rm -rf installed consumer
    run 0 cmake build # The environment has gone by now.
    run 0 cmake --build build
    run 0 cmake --install build --prefix "$PWD/installed"
    run 0 "$qemu" -L "$libc" installed/bin/snn devices
    has stdout '^\* host '
    write_consumer consumer
    run 0 cmake -S consumer -B consumer/build -G Ninja --toolchain "$root/cmake/toolchains/$1.cmake" "${@:2}" \
        -Dsnn_DIR="$PWD/installed/lib/cmake/snn"
    run 0 cmake --build consumer/build
    convolves "$qemu" -L "$libc" consumer/build/example
}

# The distribution's compiler needs no settings.
configure 0 "$triple"

vendor=${triple/-linux/-none-linux}
write_compiler "$PWD/gcc/bin/$vendor-"
settings=(SNN_TARGET_TRIPLE="$vendor" SNN_TOOLCHAIN_DIR="$PWD/gcc" SNN_SYSROOT_DIR="$libc")
for i in "${!settings[@]}"; do
    configure 1 gcc-generic "${settings[@]:0:i}" "${settings[@]:i+1}"
    [[ $(grep -oE 'SNN_\w+ is not set' message) == "${settings[i]%%=*} is not set" ]] || fail "the wrong variable is named"
done
configure 1 gcc-generic "${settings[@]}" SNN_SYSROOT_DIR=/absent
has message 'SNN_SYSROOT_DIR is "/absent"'
configure 1 gcc-generic "${settings[@]}" SNN_TARGET_TRIPLE=abacus
has message 'no compiler .*/gcc/bin/abacus-gcc'
configure 0 gcc-generic "${settings[@]}"
has message 'libsnn_net needs'
builds_and_runs gcc-generic "${settings[@]/#/-D}"
run 1 test -e installed/include/snn/net.h
write_consumer wants-net 'find_package(snn 1.0 REQUIRED COMPONENTS net)'
run 1 cmake -S wants-net -B wants-net/build -G Ninja -Dsnn_DIR="$PWD/installed/lib/cmake/snn" \
    --toolchain "$root/cmake/toolchains/$triple.cmake"
has stderr 'built without snn::net'

# Yocto's 32-bit compiler passes floats the wrong way unless it gets the flags of the environment-setup script.
if [[ $triple == arm-* ]]; then
    poky=arm-poky-linux-gnueabi target=cortexa9t2hf-neon-poky-linux-gnueabi default=-mfloat-abi=soft
    flags='-mthumb -mfpu=neon -mfloat-abi=hard -mcpu=cortex-a9'
else
    poky=aarch64-poky-linux target=cortexa53-crypto-poky-linux default=''
    flags='-mcpu=cortex-a53 -march=armv8-a+crc+crypto'
fi
flags+=' -fstack-protector-strong -Wformat -Wformat-security -Werror=format-security'
sysroots=$PWD/sdk/sysroots
write_compiler "$sysroots/x86_64-pokysdk-linux/usr/bin/$poky/$poky-" "$default"
write_compiler "$sysroots/x86_64-pokysdk-linux/usr/bin/$poky-musl/$poky-musl-"
ln -s "$libc" "$sysroots/$target"
echo "export CC=\"$poky-gcc  $flags --sysroot=\$SDKTARGETSYSROOT\"" >"sdk/environment-setup-$target"

configure 1 arm-gcc-poky
has message 'Neither SNN_SYSROOT_DIR nor SNN_POKY_ROOT is set'
configure 1 arm-gcc-poky SNN_POKY_ROOT="$PWD/gcc"
has message 'SNN_POKY_ROOT is .* not the sysroots folder'
configure 0 arm-gcc-poky SNN_SYSROOT_DIR="$sysroots"
builds_and_runs arm-gcc-poky -DSNN_POKY_ROOT="$sysroots"
run 0 grep -F -- "$flags" build/compile_commands.json

mkdir "$sysroots/other-poky-linux"
configure 1 arm-gcc-poky SNN_POKY_ROOT="$PWD/sdk"
has message "several targets: $target, other-poky-linux"
configure 0 arm-gcc-poky SNN_POKY_ROOT="$PWD/sdk" SDKTARGETSYSROOT="$sysroots/$target"

# The `sysroots` folder is enough where the compiler's defaults are right.
if [[ -z $default ]]; then
    rm -r "$sysroots/other-poky-linux" sdk/environment-setup-*
    configure 0 arm-gcc-poky SNN_SYSROOT_DIR="$sysroots"
fi
