#!/bin/sh
# Builds the parts of newlib that rvcalc links, from Debian's newlib-source.
# Usage: build_newlib.sh CROSS_COMPILE MARCH MABI PREFIX
set -eu
cross=$1 march=$2 mabi=$3 prefix=$4

# libc.a, as folder:objects. The last two lines serve only the benchmark's soft double.
# The generic memcpy is taken because the RISC-V one needs 112 bytes of stack on rv32.
libc='
libc/machine/riscv:memmove memmove-stub memset strcmp strcpy strlen setjmp
libc/string:memcpy memchr memcmp strchr strrchr strncmp strnlen strspn strcspn strstr strlcpy strlcat
libc/string:strcat strncpy strpbrk strcasecmp strncasecmp
libc/stdio:snprintf vsnprintf nano-svfprintf nano-vfprintf_i
libc/stdlib:abs strtol strtoul
libc/ctype:ctype_
libc/errno:errno
libc/reent:impure
libc/stdlib:strtod dtoa mprec gdtoa-gethex gdtoa-hexnan mbtowc_r wctomb_r
libc/locale:locale localeconv lnumeric'
# libm.a is in the benchmark image alone.
libm='
libm/math:w_sqrt e_sqrt w_exp e_exp w_log e_log w_pow e_pow s_sin k_sin k_cos e_rem_pio2
libm/math:k_rem_pio2 s_fabs s_floor
libm/common:s_scalbn s_copysign s_finite s_nan sf_nan s_rint s_lib_ver s_fpclassify'

mkdir -p "$(dirname "$prefix")"
exec 9>"$prefix.lock"
flock 9
[ ! -f "$prefix/lib/libc.a" ] || exit 0

work=$prefix.work
rm -rf "$work"
mkdir -p "$work/source" "$work/build" "$work/prefix/lib"
source=$work/source/newlib
unset MAKEFLAGS MFLAGS

step() {
    echo "  NEWLIB $march, once: $1" >&2
    shift
    "$@" </dev/null >>"$work/log" 2>&1 || {
        tail -n 20 "$work/log" >&2
        echo "Building newlib failed; the whole log is $work/log" >&2
        exit 1
    }
}

configure() {
    "$source/configure" --host=riscv64-unknown-elf --disable-multilib \
        --disable-newlib-io-float --disable-newlib-supplied-syscalls \
        --enable-newlib-nano-formatted-io --enable-newlib-reent-small \
        --disable-newlib-wide-orient --disable-newlib-multithread \
        AR="${cross}ar" RANLIB="${cross}ranlib" READELF="${cross}readelf" \
        CC="${cross}gcc -march=$march -mabi=$mabi -misa-spec=2.2 -mcmodel=medany \
            -isystem $PWD/targ-include -isystem $source/libc/include" \
        CFLAGS='-O2 -g -ffunction-sections -fdata-sections' && make stmp-targ-include
}

archive() {
    echo "$2" | while IFS=: read -r folder names; do
        [ -n "$folder" ] || continue
        # shellcheck disable=SC2086 # lists of words
        objects=$(printf 'lib_a-%s.o ' $names) &&
            make -j"$(nproc)" -C "$folder" $objects &&
            (cd "$folder" && "${cross}ar" rcs "$work/prefix/lib/$1" $objects) || exit 1
    done
}

step '1/4 unpacking' tar -xf /usr/src/newlib/newlib-*.tar.xz -C "$work/source" --strip-components=1
cd "$work/build"
step '2/4 configuring' configure
step '3/4 libc' archive libc.a "$libc"
step '4/4 libm' archive libm.a "$libm"
cp -R "$source/libc/include" "$work/prefix/"
cp -R targ-include/. "$work/prefix/include/"
rm -rf "$prefix"
mv "$work/prefix" "$prefix"
rm -rf "$work"
