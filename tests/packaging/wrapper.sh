#!/bin/sh
# Usage: wrapper.sh TEST-FOLDER BUILD
# What pealcc passes to the compiler, and that it works from the build tree.
tests=$1 build=$2
# shellcheck source=check.sh
. "$tests/check.sh"
unset LD_LIBRARY_PATH PEAL_CC PEAL_CXX
pealcc=$build/bin/pealcc

# Runs a wrapper over a compiler that prints its arguments, each in brackets.
traced() {
    expect_status 0 env PEAL_CC='printf [%s]' PEAL_CXX='printf (%s)' "$@"
}

for linking in 'a.c' 'a.o -o a' '-v a.c' '-MD a.c' '-x c -' 'a.o -Xlinker -E' '-lmain'; do
    # shellcheck disable=SC2086 # a list of arguments
    traced "$pealcc" $linking
    expect_output '[-lpeal][-lm]'
    expect_output '[-pthread][-fno-plt]'
done

for not_linking in '-c a.c' 'a.c -E' '-S a.c' '-M a.c' '-MM a.c' '-fsyntax-only a.c' '--version' \
    '-v' '-dumpversion' '-I folder -v' 'a.h -o a.gch' ''; do
    # shellcheck disable=SC2086 # a list of arguments
    traced "$pealcc" $not_linking
    expect_output '[-I/'
    expect_no_output '[-lpeal]'
    expect_no_output '[-L'
    expect_no_output '[-rpath]'
done

traced "$pealcc" '-DTEXT="a  b"' '*' '' 'two words.c'
expect_output '[-DTEXT="a  b"][*][][two words.c]'
traced "$build/bin/oshc++" a.cpp
expect_output '(a.cpp)'
expect_status 1 env PEAL_CC=false "$pealcc" a.c
expect_status 0 env PEAL_CC=' ' "$pealcc" --version
expect_status 0 env CC="$pealcc" CXX=false "$pealcc" --version
expect_status 0 "$pealcc" -v
expect_status 0 "$pealcc" --help
expect_output --showme

expect_status 0 "$pealcc" --showme:compile
expect_output ' -I/'
expect_no_output -lpeal
expect_status 0 "$pealcc" --showme:link
expect_output -lpeal

# --showme runs nothing, and what it prints can be run.
cp "$tests/consumer/program.c" "it's here.c"
expect_status 0 "$pealcc" --showme "it's here.c" -o program
[ ! -e program ] || fail "--showme ran the compiler"
expect_status 0 sh -c "$output"
expect_status 0 "$build/bin/pealrun" -n 2 ./program
expect_output 'all 2 PEs agree'
