#!/usr/bin/env bash
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

# Saves each C block that opens with a comment such as "/* hello.c: ..." under that name.
save_programs() {
    awk '/^```/ { file = ""; first = $0 == "```c"; next }
         first && match($0, /^\/\* [a-z_]+\.[ch]/) { file = substr($0, 4, RLENGTH - 3) }
         { first = 0 }
         file { print >file }' "$1"
}

# From the console blocks, saves command number N as N.command, and the lines below it as N.output.
save_commands() {
    awk '/^```/ { inside = $0 == "```console"; next }
         inside && /^\$ / { print substr($0, 3) >(++n ".command"); printf "" >(n ".output"); next }
         inside { print >(n ".output") }' "$1"
}

# follow PAGE: does what the page tells a reader to do, and expects the output that it shows.
follow() {
    save_programs "$SOURCE_DIR/$1"
    save_commands "$SOURCE_DIR/$1"
    ln -s "$BUILD_DIR" build
    export PATH=$BUILD_DIR/bin:$PATH
    local n command lines
    for ((n = 1; ; n++)); do
        [[ -e $n.command ]] || break
        command=$(<$n.command)
        [[ $command != *--nodes* || -n $HAS_UCX ]] || continue
        expect 0 bash -c "${command//pealcc/pealcc -Wall -Wextra -Werror}"
        silent
        mapfile -t lines <$n.output
        printed "${lines[@]}"
    done
    ((n > 1)) || fail "$1 has no command"
}

need_python() {
    command -v python3 >/dev/null || skip "there is no python3"
}

test_readme() {
    follow README.md
}

test_tutorial() {
    follow docs/tutorial.md
}

test_reference() {
    need_python
    expect 0 python3 "$SOURCE_DIR/scripts/reference.py"
    diff "$SOURCE_DIR/docs/reference.md" out >err ||
        fail "run scripts/reference.py > docs/reference.md"

    # The script reads C by patterns, so make sure that it has missed no function.
    local name
    while read -r name; do
        grep -q "^#### .*\`$name\`" out || fail "the reference lacks $name"
    done < <(cd "$SOURCE_DIR/include" && grep -ohP '^\w.*?\Kpeal_\w+(?=\()' \
        peal.h peal/{map,stream,collectives,mailbox,queue}.h)
}

test_reference_needs_comments() {
    need_python
    mkdir scripts
    cp "$SOURCE_DIR/scripts/reference.py" scripts
    cp -r "$SOURCE_DIR/include" .
    printf '\nvoid peal_bare(void);\n' >>include/peal/queue.h
    expect 1 python3 scripts/reference.py
    said '^include/peal/queue.h: peal_bare has no comment$'
}

test_settings() {
    local names='(PEAL|SHMEM)_[A-Z_]+'
    grep -oP "^ +X\(\w+, \"\K$names" "$SOURCE_DIR/src/base/settings.h" | sort >declared
    grep '^|' "$SOURCE_DIR/docs/settings.md" | cut -d'|' -f2 | grep -oE "$names" | sort >described
    diff declared described >out || fail "settings only in settings.h (<) or only in settings.md (>)"
}

# The test packaging.manual compares the help with the manual page, Open MPI's options included.
test_pealrun_options() {
    local option='[ `]\K--?[A-Za-z]+'
    expect 0 "$PEALRUN" --help
    sed -En '/^Open MPI/q; s/^ ( -([^ ]| [^ ])*).*/\1/p' out | grep -oP "$option" | sort -u >helped
    sed -n '/^## Options/,/^## /p' "$SOURCE_DIR/docs/running.md" | grep '^|' | cut -d'|' -f2 |
        grep -oP "$option" | sort -u >described
    diff helped described >out || fail "options only in the help (<) or only in running.md (>)"
}

# Each row of the README's table of speeds ends with a figure, and the name of the row that has it.
test_readme_figures() {
    local figure row
    sed -En 's/^\|.*\| ([0-9.]+) \| ([^ ]+) \|$/\1 \2/p' "$SOURCE_DIR/README.md" >figures
    [[ -s figures ]] || fail "the README has no figures"
    while read -r figure row; do
        grep -F "| $row |" "$SOURCE_DIR/docs/performance.md" >out || fail "no row is called $row"
        grep -Eq " ${figure//./\\.} (\|\$|times)" out || fail "the README gives $figure for $row"
    done <figures
}

test_links() {
    need_python
    expect 0 python3 "$SOURCE_DIR/tests/docs/links.py" "$SOURCE_DIR"
}

test_links_finds_faults() {
    need_python
    mkdir docs src
    echo 'void here(void);' >src/a.h
    echo 'void elsewhere(int a_name);' >src/b.h
    cat >docs/internals.md <<'END'
# A `good` title
[a](#a-good-title) [b](../src/a.h) `src/a.h` `here()` [c](gone.md) [d](#gone) `src/gone.c` `gone()`
| `src/a.h` | `here()`, `elsewhere()` |
`a_name` `no_name`
END
    echo "For users: \`src/a.h\` \`src/lost.c\` \`lib/libpeal.so\` \`sleep()\`" >README.md
    expect 1 python3 "$SOURCE_DIR/tests/docs/links.py" .
    printed "docs/internals.md:2: "{"no file gone.md","no heading #gone","no file src/gone.c"} \
        "docs/internals.md:"{"2: no function gone","3: no function elsewhere","4: no name no_name"} \
        "README.md:1: no file src/lost.c"
}

"$1"
