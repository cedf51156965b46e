#!/bin/bash
# Records a small library's interface, then changes it in each way that must pass or must fail.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
for tool in abidiff gcc; do
    command -v $tool >/dev/null || skip "$tool is not installed"
done

mkdir first include
cat >first/toy.h <<'END'
typedef struct peal_handle peal_handle;
typedef enum peal_kind {
    PEAL_ONE = 1 /* last kind */
} peal_kind;
typedef struct peal_options {
    unsigned long size;
    int first; int second;
    int third; /* last option */
} peal_options;
typedef struct peal_place {
    long pe; /* last of place */
} peal_place;
struct peal_in_no_call {
    int word;
};
int peal_open(const peal_options *options, peal_handle **handle, peal_place place);
int peal_close(peal_kind kind);
extern const int peal_limit;
/* last declaration */
END
cat >first/toy.c <<'END'
#include <toy.h>
struct peal_handle { int inside; };
int peal_open(const peal_options *options, peal_handle **handle, peal_place place) { return 0; }
int peal_close(peal_kind kind) { return 0; }
const int peal_limit = 1;
/* last definition */
END
echo 'TOY_0 { global: peal_*; local: *; };' >first/toy.map
echo '-Wl,-soname,libtoy.so.0' >first/flags

# abi check|record STATUS SED-SCRIPT
abi() {
    sed "$3" first/toy.h >include/toy.h
    for file in toy.c toy.map flags; do
        sed "$3" first/$file >$file
    done
    expect 0 gcc -g -shared -fPIC -Iinclude toy.c @flags -Wl,--version-script=toy.map -o toy.so
    expect "$2" "$SOURCE_DIR/scripts/abi.sh" "$1" toy.so include record
}

passes() {
    abi check 0 "$1"
    output_has "$2"
}

fails() {
    abi check 1 "$1"
    output_has "$2"
    output_has 'would break programs'
}

abi record 0 ''
! grep -rF "$scratch" record || fail "the record names a path"
passes 's/int inside;/long other, inside;/' 'as recorded'
passes 's/.. last declaration ../int peal_new(void);/
    s/.. last definition ../int peal_new(void) { return 0; }/' compatible
passes 's/.. last kind ../, PEAL_TWO/' compatible
passes 's/.. last option ../long more, most;/' compatible

fails '/peal_close.*return/d' 'removed: peal_close'
fails '/peal_limit/d' 'removed: peal_limit'
fails 's/TOY_0/TOY_1/' 'removed: peal_open@@TOY_0'
fails 's/so\.0/so.1/' 'removed: SONAME'
fails 's/peal_kind kind/peal_kind kind, int more/' peal_close
fails 's/int peal_limit/long peal_limit/' peal_limit
fails 's/PEAL_ONE = 1/PEAL_ONE = 2/' PEAL_ONE
fails 's/.. last of place ../long index;/' peal_place
fails 's/int word/long word/' peal_in_no_call
fails 's/int first; int second;/int second; int first;/' peal_options
fails 's/int first;/long early; int first;/' peal_options
fails 's/int second;/float second;/; s/.. last option ../long more;/' peal_options
# A field in the padding leaves the size as it was, so the library could not tell that it is there.
fails 's/.. last option ../int in_padding;/' in_padding
