#!/bin/sh
# Compiles a C file, unless another build has compiled the same text with the same options, and
# then copies that result. The tests build the firmware many times, for boards, applications and
# settings that leave most files as they are. Debian 12's ccache would lose the call graph, NAME.ci.
# Usage: compile_once.sh CACHE COMPILER OPTION... -c SOURCE -o NAME.o
set -eu
cache=$1
shift

# The options, less those whose whole effect shows in the preprocessed text. -Werror is left out
# too, since only a result that drew no warning is kept.
options='' previous=''
for word; do
    case $previous in
    -o) name=${word%.o} ;;
    -c) source=$word ;;
    -include | -idirafter) ;;
    *) case $word in -[DIU]* | -include | -Werror) ;; *) options="$options $word" ;; esac ;;
    esac
    previous=$word
done

# Runs the command with -E in place of -o NAME.o. That also writes NAME.d, the list of headers.
preprocess() {
    for word; do
        shift
        case $word in -o | "$name.o") ;; *) set -- "$@" "$word" ;; esac
    done
    "$@" -E -MF "$name.d" -MT "$name.o" 2>&1
}

# Gives each line of code its file and number, as the debugging information will. A header that
# holds only macros then leaves no trace, unless one of them is used.
number_lines() {
    awk '/^# [0-9]/ { line = $2; file = $3; next } NF { print file, line, $0 } { line++ }'
}

key=$({
    echo "$options $PWD"
    ls -lL "$(command -v "$1")"
    cat "$source"
    preprocess "$@" | number_lines
} | sha256sum)
kept=$cache/${key%% *}
[ ! -d "$kept" ] || exec cp "$kept"/* "${name%/*}"

status=0
said=$("$@" 2>&1) || status=$?
if [ -n "$said" ] || [ $status != 0 ]; then
    printf '%s\n' "$said" >&2
    exit $status
fi

# The folder appears whole or not at all. Another build may have got there first.
mkdir -p "$kept.$$"
cp "$name.o" "$name.ci" "$kept.$$"
mv -T "$kept.$$" "$kept" 2>/dev/null || rm -r "$kept.$$"
