#!/bin/sh
# Makes sure that what the named Debian packages provide is here: installs it on Debian, and
# elsewhere names what is missing.
set -eu

provided() {
    case $1 in
    gcc-riscv64-unknown-elf) command -v "${CROSS_COMPILE}gcc" ;;
    gcc-arm-none-eabi) command -v arm-none-eabi-gcc ;;
    libnewlib-arm-none-eabi) test -f "$(arm-none-eabi-gcc -print-file-name=libc.a)" ;;
    libclang-rt-dev) ls "$(clang -print-runtime-dir)"/libclang_rt.fuzzer* ;;
    libc6-dev) echo '#include <stdio.h>' | gcc -E - ;;
    qemu-system-misc) command -v qemu-system-riscv64 ;;
    newlib-source) ls /usr/src/newlib/newlib-*.tar.xz ;;
    u-boot-qemu) test -d /usr/lib/u-boot/qemu-riscv64_smode ;;
    xz-utils) command -v xz ;;
    python3) command -v "$PYTHON" ;;
    python3-pytest-xdist) has_module xdist ;;
    python3-*) has_module "${1#python3-}" ;;
    flake8 | mypy | gcovr) has_module "$1" ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

has_module() {
    "$PYTHON" -c 'import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1]))' "$1"
}

lacking() {
    for package; do
        provided "$package" || printf ' %s' "$package"
    done
}

# Parallel make may ask twice at once, and apt serves one caller at a time.
exec 9<"$0"
flock 9

missing=$(lacking "$@")
[ -n "$missing" ] || exit 0

if [ -f /etc/debian_version ]; then
    sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    echo "Installing Debian packages${sudo:+ with sudo}:$missing" >&2
    # Standard input and output belong to the calculator when `make run` is piped.
    $sudo apt-get update -qq </dev/null >&2
    # shellcheck disable=SC2086 # a list of words
    $sudo env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends $missing </dev/null >&2
    missing=$(lacking "$@")
    [ -n "$missing" ] || exit 0
fi

cat >&2 <<END
Missing, by Debian's package names:$missing
Install them, or point CROSS_COMPILE (now $CROSS_COMPILE), PYTHON (now $PYTHON)
or NEWLIB (a prefix with include/ and lib/) at your own.
END
exit 1
