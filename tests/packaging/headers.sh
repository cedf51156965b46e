#!/bin/bash
# Every public header compiles alone, and twice over, as strict C99, C11 and C++11. Those of the
# queue's protocol, which only the library and nvcc read, need C11's atomics. peal.hpp needs C++17.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

headers=$(cd "$BUILD_DIR/include" && find . -name '*.h' | cut -c3-)
[ -n "$headers" ] || fail "no headers in $BUILD_DIR/include"

set -- -pedantic -Wall -Wextra -Wundef -Werror -fsyntax-only
for header in $headers; do
    printf '#include <%s>\n#include <%s>\nint main(void) { return 0; }\n' "$header" "$header" >alone.c
    expect 0 "$BUILD_DIR/bin/pealcc" -std=c11 -Wstrict-prototypes "$@" alone.c
    case $header in peal/queue/*) continue ;; esac
    expect 0 "$BUILD_DIR/bin/pealcc" -std=c99 -Wstrict-prototypes "$@" alone.c
    expect 0 "$BUILD_DIR/bin/pealc++" -std=c++11 "$@" -x c++ alone.c
done

printf '#include <peal.hpp>\n#include <peal.hpp>\nint main() {}\n' >alone.cpp
expect 0 "$BUILD_DIR/bin/pealc++" -std=c++17 -Wconversion "$@" alone.cpp

# The OpenSHMEM headers leave ordinary names to the program, whether as variables or as macros.
cat >names.c <<'END'
#define p 1
#define g 2
#define put 3
#include <pshmem.h>
#include <shmemx.h>
int I, complex, imaginary, y1, j0;
static shmem_team_t team = SHMEM_TEAM_WORLD;
static shmem_ctx_t ctx = SHMEM_CTX_DEFAULT;
int main(void)
{
    shmem_p(ctx, &I, shmem_g(&y1, p), g);
    shmem_put(&complex, &imaginary, put, j0);
    return shmem_sync(team);
}
END
expect 0 "$BUILD_DIR/bin/pealcc" -std=c11 -fno-builtin "$@" names.c
expect 0 "$BUILD_DIR/bin/pealc++" -std=c++11 -fno-builtin "$@" -x c++ names.c
