#!/bin/sh
# Makes sure that what the named Debian packages provide is here: installs it with apt on Debian
# and its derivatives, and elsewhere names what is missing. Refuses a tool that is too old.
set -eu

provided() {
    case $1 in
    gcc-riscv64-unknown-elf) command -v "${CROSS_COMPILE}gcc" ;;
    gcc-arm-none-eabi) command -v arm-none-eabi-gcc ;;
    libnewlib-arm-none-eabi) test -f "$(arm-none-eabi-gcc -print-file-name=libc.a)" ;;
    libclang-rt-dev) ls "$(clang -print-resource-dir)"/lib/*/libclang_rt.fuzzer* ;;
    libc6-dev) echo '#include <stdio.h>' | gcc -E - ;;
    qemu-system-misc) command -v qemu-system-riscv64 ;;
    newlib-source) ls /usr/src/newlib/newlib-*.tar.xz ;;
    u-boot-qemu) test -d /usr/lib/u-boot/qemu-riscv64_smode ;;
    debootstrap) PATH=$PATH:/usr/sbin command -v debootstrap ;;
    nodejs) command -v node ;;
    pkgconf) command -v pkg-config ;;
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

# NAME VERSION OLDEST SETTING
refuse_older() {
    [ "$(printf '%s\n' "$2" "$3" | sort -V | head -n 1)" = "$3" ] && return
    echo "$1 is version $2, and rvcalc needs $3 or later. Point $4 at a newer one." >&2
    exit 1
}

# The launcher checks QEMU itself.
finish() {
    for package; do
        case $package in
        gcc-riscv64-unknown-elf) # for -fcallgraph-info, which the stack check reads
            gcc=${CROSS_COMPILE}gcc
            refuse_older "$gcc" "$("$gcc" -dumpversion)" 10 CROSS_COMPILE
            ;;
        nodejs) refuse_older node "$(node --version | tr -d v)" 18 PATH ;;
        python3) refuse_older "$PYTHON" "$("$PYTHON" -V 2>&1 | cut -d ' ' -f 2)" 3.9 PYTHON ;;
        esac
    done
    exit 0
}

# Parallel make may ask twice at once, and apt serves one caller at a time.
exec 9<"$0"
flock 9

missing=$(lacking "$@")
[ -n "$missing" ] || finish "$@"

if [ -f /etc/debian_version ]; then
    sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    echo "Installing Debian packages system-wide${sudo:+ with sudo}:$missing" >&2
    # Standard input and output belong to the calculator when `make run` is piped.
    $sudo apt-get update -qq </dev/null >&2
    # shellcheck disable=SC2086 # a list of words
    $sudo env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends $missing </dev/null >&2
    missing=$(lacking "$@")
    [ -n "$missing" ] || finish "$@"
fi

cat >&2 <<END
Missing, by Debian's package names:$missing
Install them, or point CROSS_COMPILE (now $CROSS_COMPILE), PYTHON (now $PYTHON)
or NEWLIB (a prefix with include/ and lib/) at your own.
END
exit 1
