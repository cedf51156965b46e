#!/usr/bin/env bash
# Usage: shmem4py.sh VENV CASE
# Installs shmem4py in VENV as the manual says, and uses it.
here=$SOURCE_DIR/tests/python manual=$SOURCE_DIR/docs/openshmem.md venv=$1
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
export PATH=$BUILD_DIR/bin:$venv/bin:$PATH PIP_CONSTRAINT=$here/constraints.txt

# Prints the block in that language from the manual's section on Python.
from_manual() {
    sed -n '/^## Python/,$p' "$manual" | sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" | grep -v '^```'
}

need_installation() {
    [[ -e $venv/complete ]] || skip "shmem4py was not installed"
}

test_install() {
    rm -rf "$venv"
    [[ -z ${SANITIZED:-} ]] || skip "Python cannot load a sanitized library"
    command -v python3 >/dev/null || skip "there is no python3"
    [[ -e $(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] ||
        skip "Python's headers are missing"
    python3 -m venv "$venv" >out 2>&1 || skip "Python lacks venv or pip: $(<out)"
    pip install --retries 1 numpy cffi >out 2>err || skip "pip cannot install: $(tail -1 err)"
    from_manual sh >install.sh
    # Optimising its generated C would take most of this stage's time.
    CFLAGS='-O0 -g0' sh -e install.sh || fail "the manual's commands failed"
    touch "$venv/complete"
}

run_programs() {
    need_installation
    expect 0 "$PEALRUN" -n 3 "$@" python "$here/program.py"
    silent
    printed "PE "{0..2}" passed"
    from_manual python >example.py
    expect 0 "$PEALRUN" -n 4 "$@" python example.py
    printed 6 6 6 6
}

test_one_host() {
    run_programs
}

test_two_nodes() {
    run_programs --nodes 2
}

"$2"
