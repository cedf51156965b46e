#!/bin/bash
# What the compiler must refuse, and what other ways of building must still do.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
time_limit=100
ulimit -c 0
cxx=("$BUILD_DIR/bin/pealc++" -I"$SOURCE_DIR/tests" -pedantic -Wall -Wextra -Werror)

# The build has used one of GCC and Clang with C++17.
test_other_compiler() {
    export PEAL_CXX=clang++
    [[ $(PEAL_CXX='' "${cxx[0]}" --version) != *clang* ]] || PEAL_CXX=g++
    command -v $PEAL_CXX >/dev/null || skip "no $PEAL_CXX"
    expect 0 "${cxx[@]}" -std=c++20 "$SOURCE_DIR/tests/cxx/interface.cpp" -o interface
    expect 0 "$PEALRUN" -n 2 ./interface
    ended "$PEALRUN" -n 2 ./interface stream_throws
    output_has "an exception left a stream's handler"
    output_has "the program's own words"
}

test_static_library() {
    expect 0 "${cxx[@]}" -std=c++17 -static-libpeal "$SOURCE_DIR/tests/cxx/c_handlers.cpp" -o handlers
    ended ./handlers operation
    output_has "an exception left an operation's handler"
    output_has "the program's own words"
}

test_unsafe_types() {
    cat >unsafe.cpp <<'END'
#include <peal.hpp>
struct padded { char a; long b; };
peal::set<padded> a;
peal::set<std::pair<char, long>> b;
peal::set<double> c;
peal::set<const char *> d;
peal::map<int, std::string_view> e;
peal::map<int, std::string> f;
void add(peal::map<int, short> &g) { g.add(1, 1); }
END
    expect 1 "${cxx[@]}" -std=c++17 -fsyntax-only unsafe.cpp
    output_counts 3 'error.*peal: keys are compared as bytes'
    output_counts 2 'error.*peal: a pointer or a view means nothing on another PE'
    output_counts 1 'error.*peal: this type must be trivially copyable'
    output_counts 1 'error.*peal: this call needs 32- or 64-bit integers'
}

test_slips() {
    cat >slips.cpp <<'END'
#include <functional>
#include <peal.hpp>
using longs = peal::map<int, long>;
void add_to_copy(long a, long b);
longs a([](auto x, auto y) { x += y; });
longs b([](auto x, const auto &y) mutable { x += y; });
longs c([](long x, auto y) { x += y; });
longs d([](int x, int y) { x += y; });
longs e(add_to_copy);
longs f{std::greater<>()};
longs g([](int x, int y) { return x + y; });
longs h([](long x, long y) { return (x + y) / 2.0; });
peal::map<int, int> i([](long x, long y) { return x + y; });
void fractions(peal::array<int> &ints, peal::array<unsigned> &others)
{
    a.add(1, 0.75);
    a.put(1, 0.75F);
    ints.add(1, 0.75);
    ints.scatter_value(PEAL_ADD, std::vector<int>(), 0.75F);
    others.scatter(PEAL_ADD, std::vector<int>(), std::vector<double>());
}
END
    for compiler in g++ clang++; do
        command -v $compiler >/dev/null || continue
        PEAL_CXX=$compiler expect 1 "${cxx[@]}" -Wno-error -std=c++17 -fsyntax-only slips.cpp
        output_counts 5 'error.*peal: a combining function that returns nothing'
        output_counts 4 'error.*peal: a combining function must return the new value'
        output_counts 5 "error.*peal: an integer would drop a floating operand"
    done
}

# The manual's first program, as it stands there.
test_manual() {
    awk '/^```$/ { if (inside) exit } inside; /^```cpp$/ { inside = 1 }' "$SOURCE_DIR/docs/cxx.md" >words.cpp
    expect 0 "${cxx[@]}" -std=c++17 words.cpp -o words
    echo 'to be or not to be' >a
    echo 'to do' >b
    expect 0 "$PEALRUN" -n 3 ./words a b
    same "$(<out)" $'3 to\n2 be\n1 do'
}

"$1"
