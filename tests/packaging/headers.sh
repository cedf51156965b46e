#!/bin/sh
# Usage: headers.sh TEST-FOLDER BUILD
# Every public header compiles alone, and twice over, as strict C99, C11 and C++11.
tests=$1 build=$2
# shellcheck source=check.sh
. "$tests/check.sh"

headers=$(cd "$build/include" && find . -name '*.h' | cut -c3-)
[ -n "$headers" ] || fail "no headers in $build/include"

set -- -pedantic -Wall -Wextra -Wundef -Werror -fsyntax-only
for header in $headers; do
    printf '#include <%s>\n#include <%s>\nint main(void) { return 0; }\n' "$header" "$header" >alone.c
    expect_status 0 "$build/bin/pealcc" -std=c99 -Wstrict-prototypes "$@" alone.c
    expect_status 0 "$build/bin/pealcc" -std=c11 -Wstrict-prototypes "$@" alone.c
    expect_status 0 "$build/bin/pealc++" -std=c++11 "$@" -x c++ alone.c
done
