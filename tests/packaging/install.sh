#!/bin/bash
# Usage: install.sh CMAKE C-COMPILER LIBDIR
# Installs Peal, moves the prefix, and builds and runs a program in each way that the manual gives.
cmake=$1 cc=$2 libdir=$3
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
unset LD_LIBRARY_PATH PEAL_CC PEAL_CXX DESTDIR
program=$SOURCE_DIR/tests/packaging/consumer/program.c

move_prefix() {
    mv "$prefix" "$scratch/$1"
    prefix=$scratch/$1
}

# The program runs, and on the installed library.
expect_runs() {
    expect 0 "$prefix/bin/oshrun" -np 3 "$1"
    output_has 'all 3 PEs agree'
    expect 0 ldd "$1"
    output_has "=> $prefix/"
    rm "$1"
}

prefix=$scratch/first
expect 0 "$cmake" --install "$BUILD_DIR" --prefix "$prefix"
move_prefix 'moved, with spaces'

for file in LICENSE docs/building.md; do
    [ -f "$prefix/share/doc/peal/$file" ] || fail "$file is not installed"
done
for built in "$BUILD_DIR"/bin/peal* "$BUILD_DIR"/bin/osh*; do
    tool=$prefix/bin/${built##*/}
    [ -x "$tool" ] || fail "$tool is not installed"
    [ -f "$prefix/share/man/man1/${built##*/}.1" ] || fail "$tool has no manual page"
    ldd "$tool" >out 2>err || continue # a script
    output_lacks 'not found'
    output_lacks "=> $BUILD_DIR/"
done
expect 0 "$prefix/bin/peal-info"
if grep -rIlF -e "$BUILD_DIR/" -e "$SOURCE_DIR/include" -e "$scratch/first" "$prefix"; then
    fail "these installed files name the source, the build folder or the first prefix"
fi

for wrapper in pealcc oshcc; do
    expect 0 "$prefix/bin/$wrapper" -O2 "$program" -o program
    expect_runs ./program
done
for wrapper in pealc++ oshc++; do
    expect 0 "$prefix/bin/$wrapper" -x c++ "$program" -o program
    expect_runs ./program
done

# In two steps, through a link of another name that is found in PATH.
mkdir links
ln -s "$prefix/bin/oshcc" links/compile
expect 0 env PATH="links:$PATH" compile -Werror -c "$program"
expect 0 env PATH="links:$PATH" compile program.o -o program
expect_runs ./program

# Neither pkg-config's output nor a -Wl option can hold such a name.
move_prefix moved
flags=$(PKG_CONFIG_PATH="$prefix/$libdir/pkgconfig" pkg-config --cflags --libs peal)
# shellcheck disable=SC2086 # a list of flags
expect 0 "$cc" "$program" $flags -lm -o program
expect_runs ./program

if [ -z "$SANITIZED" ]; then
    flags=$(PKG_CONFIG_PATH="$prefix/$libdir/pkgconfig" pkg-config --static --cflags --libs peal)
    # shellcheck disable=SC2086 # a list of flags
    expect 0 "$cc" -static "$program" $flags -lm -o program
    expect 0 "$prefix/bin/pealrun" -n 3 ./program
    output_has 'all 3 PEs agree'
fi

expect 0 "$cmake" -S "$SOURCE_DIR/tests/packaging/consumer" -B consumer -DCMAKE_C_COMPILER="$cc" \
    -DCMAKE_PREFIX_PATH="$prefix"
expect 0 "$cmake" --build consumer
expect 0 "$cmake" --build consumer --target test
expect_runs consumer/program
