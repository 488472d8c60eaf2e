#!/bin/sh
# Builds the parts of newlib that rvcalc links, from Debian's newlib-source.
# Usage: build_newlib.sh CROSS_COMPILE MARCH MABI PREFIX
#
# newlib's makefiles differ from release to release, but its sources keep their places. So its
# configure script only writes newlib.h here, and the sources are compiled directly.
set -eu
cross=$1 march=$2 mabi=$3 prefix=$4

# libc.a, as folder:sources. The last three lines serve only the benchmark's soft double.
# The generic memcpy is taken because the RISC-V one needs 112 bytes of stack on rv32.
libc='
libc/machine/riscv:memmove memmove-stub memset strcmp strcpy strlen setjmp
libc/string:memcpy memchr memcmp strchr strrchr strncmp strnlen strspn strcspn strstr strlcpy strlcat
libc/string:strcat strncpy strpbrk strcasecmp strncasecmp
libc/stdio:snprintf vsnprintf nano-vfprintf nano-vfprintf_i
libc/stdlib:abs strtol strtoul
libc/ctype:ctype_
libc/errno:errno
libc/reent:impure
libc/stdlib:strtod dtoa mprec gdtoa-gethex gdtoa-hexnan mbtowc_r wctomb_r
libc/locale:locale localeconv lnumeric
libm/common:s_nan sf_nan'
# libm.a is in the benchmark image alone.
libm='
libm/math:w_sqrt e_sqrt w_exp e_exp w_log e_log w_pow e_pow s_sin k_sin k_cos e_rem_pio2
libm/math:k_rem_pio2 s_fabs s_floor
libm/common:s_scalbn s_copysign s_finite s_rint s_lib_ver s_fpclassify math_err'

mkdir -p "$(dirname "$prefix")"
exec 9>"$prefix.lock"
flock 9
[ ! -f "$prefix/lib/libc.a" ] || exit 0

work=$prefix.work
rm -rf "$work"
mkdir -p "$work/source" "$work/build" "$work/prefix/lib"
source=$work/source/newlib
include=$work/prefix/include
cc="${cross}gcc -march=$march -mabi=$mabi -misa-spec=2.2 -mcmodel=medany"

step() {
    echo "  NEWLIB $march, once: $1" >&2
    shift
    "$@" </dev/null >>"$work/log" 2>&1 || {
        tail -n 20 "$work/log" >&2
        echo "Building newlib failed; the whole log is $work/log" >&2
        exit 1
    }
}

headers() {
    "$source/configure" --host=riscv64-unknown-elf --no-recursion --disable-multilib \
        --disable-dependency-tracking --disable-newlib-io-float --disable-newlib-supplied-syscalls \
        --enable-newlib-nano-formatted-io --enable-newlib-reent-small \
        --disable-newlib-wide-orient --disable-newlib-multithread \
        CC="$cc -nostdlib -isystem $source/libc/include" &&
        cp -R "$source/libc/include" "$include" &&
        find "$source/libc/machine/riscv" -mindepth 1 -maxdepth 1 -type d \
            -exec cp -R {} "$include" \; &&
        cp newlib.h _newlib_version.h "$include"
}

# A source that this release lacks is passed over: if a program needs it, the linker will say so.
# STRING_ONLY makes nano-vfprintf.c the engine of snprintf, with no FILE behind it.
archive() {
    mkdir "$work/$1"
    echo "$2" | while IFS=: read -r folder names; do
        for name in $names; do
            find "$source/$folder" -maxdepth 1 -name "$name.[cS]" -print0
        done
    done | (
        # shellcheck disable=SC2086 # a command and its flags
        cd "$work/$1" && xargs -0 -n 4 -P "$(nproc)" $cc -c -O2 -g -fno-builtin \
            -ffunction-sections -fdata-sections -D_LIBC -DNO_FLOATING_POINT -DSTRING_ONLY \
            -isystem "$include" -isystem "$source/libc/include" -I"$source/libm/common"
    ) && "${cross}ar" rcs "$work/prefix/lib/$1.a" "$work/$1"/*.o
}

step '1/4 unpacking' tar -xf /usr/src/newlib/newlib-*.tar.xz -C "$work/source" --strip-components=1
cd "$work/build"
step '2/4 configuring' headers
step '3/4 libc' archive libc "$libc"
step '4/4 libm' archive libm "$libm"
rm -rf "$prefix"
mv "$work/prefix" "$prefix"
rm -rf "$work"
