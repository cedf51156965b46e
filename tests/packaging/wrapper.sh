#!/bin/bash
# What pealcc passes to the compiler, and that it works from the build tree.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
unset LD_LIBRARY_PATH PEAL_CC PEAL_CXX
pealcc=$BUILD_DIR/bin/pealcc

# Runs a wrapper over a compiler that prints its arguments, each in brackets.
traced() {
    expect 0 env PEAL_CC='printf [%s]' PEAL_CXX='printf (%s)' "$@"
}

for linking in 'a.c' 'a.o -o a' '-v a.c' '-MD a.c' '-x c -' 'a.o -Xlinker -E' '-lmain'; do
    # shellcheck disable=SC2086 # a list of arguments
    traced "$pealcc" $linking
    output_has '[-lpeal][-lm]'
    output_has '[-pthread][-fno-plt]'
done

for not_linking in '-c a.c' 'a.c -E' '-S a.c' '-M a.c' '-MM a.c' '-fsyntax-only a.c' '--version' \
    '-v' '-dumpversion' '-I folder -v' 'a.h -o a.gch' ''; do
    # shellcheck disable=SC2086 # a list of arguments
    traced "$pealcc" $not_linking
    output_has '[-I/'
    output_lacks '[-lpeal]'
    output_lacks '[-L'
    output_lacks '[-rpath]'
done

traced "$pealcc" '-DTEXT="a  b"' '*' '' 'two words.c'
output_has '[-DTEXT="a  b"][*][][two words.c]'
traced "$BUILD_DIR/bin/oshc++" a.cpp
output_has '(a.cpp)'
expect 1 env PEAL_CC=false "$pealcc" a.c
expect 0 env PEAL_CC=' ' "$pealcc" --version
expect 0 env CC="$pealcc" CXX=false "$pealcc" --version
expect 0 "$pealcc" -v
expect 0 "$pealcc" --help
output_has --showme

expect 0 "$pealcc" --showme:compile
output_has ' -I/'
output_lacks -lpeal
expect 0 "$pealcc" --showme:link
output_has -lpeal

# --showme runs nothing, and what it prints can be run.
cp "$SOURCE_DIR/tests/packaging/consumer/program.c" "it's here.c"
expect 0 "$pealcc" --showme "it's here.c" -o program
[ ! -e program ] || fail "--showme ran the compiler"
expect 0 sh -c "$(output)"
expect 0 "$PEALRUN" -n 2 ./program
output_has 'all 2 PEs agree'
