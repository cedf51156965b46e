#!/bin/bash
# The library exports the names that the public headers declare: no others, and every function.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

(cd "$BUILD_DIR/include" && find . -name '*.h') | sed 's/^..\(.*\)/#include <\1>/' >all.c
"$BUILD_DIR/bin/pealcc" -E -P all.c >declarations
grep -oE '[A-Za-z_][A-Za-z0-9_]*' declarations | sort -u >public

# Type A is the version script's own node.
nm -D --defined-only "$BUILD_DIR/lib/libpeal.so" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' |
    sort -u >exported
grep -qx peal_init exported || fail "peal_init is not exported"

extra=$(comm -23 exported public)
[ -z "$extra" ] || fail "exported, but in no public header: $extra"

# Taking each function's address fails to link if the library lacks it. Inline ones link anyway.
{
    cat all.c
    echo 'void (*const functions[])(void) = {'
    grep -oE '\b(peal|habu|p?shmemx?|gex|gasnett?)_[A-Za-z0-9_]+\(' declarations | sort -u |
        sed 's/\(.*\)(/(void (*)(void))\1,/'
    echo '}; int main(void) { return !functions[0]; }'
} >every.c
expect 0 "$BUILD_DIR/bin/pealcc" every.c -o every
