#!/bin/sh
# Usage: abi.sh check|record LIBRARY HEADER-FOLDER RECORD-FOLDER
# Holds a library to the record of its interface, or rewrites the record. Additions pass.
set -eu
export LC_ALL=C
case ${1:-}:$# in
check:4 | record:4) ;;
*) echo "Usage: $0 check|record LIBRARY HEADER-FOLDER RECORD-FOLDER" >&2 && exit 2 ;;
esac
action=$1 library=$(readlink -f "$2") headers=$(readlink -f "$3") record=$(readlink -f "$4")
scripts=$(dirname "$(readlink -f "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The soname, and each exported name with its version. Type A is the version's own node.
list_symbols() {
    objdump -p "$library" | awk '$1 == "SONAME" { print $1, $2 }'
    nm -D --defined-only "$library" | awk '$2 != "A" { print $3 }'
}

# The types come from the headers, through a library of one pointer to each exported name and to
# each type that they define. Unlike the real library it cannot see inside an opaque handle, and is
# the same under any options. OpenSHMEM's typed families and pshmem_ routines, whose signatures the
# standard fixes and which would be most of the record, are recorded by name only.
write_probe() {
    typename='[us]?char|u?short|u?int[0-9]*|u?long(long)?|(long)?double|float|size|ptrdiff|complex[df]'
    (cd "$headers" && find . -name '*.h') | sort | sed 's/^..\(.*\)/#include <\1>/' >all.h
    echo '#include "all.h"'
    grep -Ev "^pshmem_|^shmem_(ctx_)?($typename)_" symbols.txt |
        sed -n 's/\(.*\)@@.*/__typeof__(\1) *symbol_\1;/p'
    gcc -E -I"$headers" all.h | awk -v folder="\"$headers/" '
        /^# [0-9]/ { ours = index($0, folder); next }
        !ours { next }
        /^(struct|union|enum) [A-Za-z0-9_]+ [{]/ { print $1, $2, "*" $1 "_" $2 ";" }
        /^[}] [A-Za-z0-9_]+;/ { print substr($2, 1, length($2) - 1), "*type_" $2 }'
}

# Strict DWARF 4 has no _Atomic, which abidw cannot read. Attributes that never vary are dropped.
describe_types() {
    gcc -std=c11 -D_GNU_SOURCE -gdwarf-4 -gstrict-dwarf -shared -nostdlib -I"$headers" probe.c -o probe.so
    abidw --no-architecture --no-corpus-path --no-comp-dir-path --no-show-locs --no-elf-needed \
        --no-parameter-names --type-id-style hash probe.so >verbose.xml
    sed -E "s/^ +//; s/ (mangled-name|binding|visibility|access|filepath)='[^']*'//g" verbose.xml
}

list_symbols | sort >symbols.txt
write_probe >probe.c
describe_types >types.xml

if [ "$action" = record ]; then
    mkdir -p "$record"
    cp symbols.txt types.xml "$record"
    exit
fi

verdict=0
sort "$record/symbols.txt" | comm -23 - symbols.txt >removed
if [ -s removed ]; then
    sed 's/^/removed: /' removed
    verdict=1
fi
awk -f "$scripts/abi-ungrow.awk" "$record/types.xml" types.xml >ungrown.xml
abidiff --no-default-suppression --no-added-syms "$record/types.xml" ungrown.xml >changes || {
    cat changes
    verdict=1
}

if [ $verdict != 0 ]; then
    echo "abi: this would break programs that were built against the recorded interface" >&2
elif cmp -s "$record/symbols.txt" symbols.txt && cmp -s "$record/types.xml" types.xml; then
    echo "abi: as recorded"
else
    echo "abi: compatible with the record; 'make abi-record' adds what is new to it"
fi
exit $verdict
