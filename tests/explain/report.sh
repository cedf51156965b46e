#!/bin/bash
# pealrun --report and PEAL_REPORT.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

check() {
    command -v python3 >/dev/null || skip "no python3"
    python3 "$SOURCE_DIR/tests/explain/report.py" "$@" || fail "the report is wrong: $1 $2"
}

test_counts_on_one_host() {
    expect 0 "$PEALRUN" -n 3 --report r.json "$TRAFFIC" known finalize
    silent
    check known r.json 3 1
}

test_counts_across_hosts_without_finalizing() {
    need_ucx
    expect 0 "$PEALRUN" -n 5 --nodes 2 --report ' R.HTML ' "$TRAFFIC" known exit
    silent
    check known R.HTML 5 2
}

test_relayed_operations_count_once() {
    expect 0 "$PEALRUN" -n 7 -x PEAL_ROUTING=two-hop --report r.json "$TRAFFIC" known finalize
    check known r.json 7 1
}

test_setting_without_a_launcher() {
    expect 0 env PEAL_REPORT=r.json "$TRAFFIC" known exit
    check known r.json 1 1
}

test_setting_of_pe_0_decides() {
    # shellcheck disable=SC2016 # the PEs expand these
    local only='[ "$PMI_RANK" = "$0" ] && export PEAL_REPORT=r.json; exec "$TRAFFIC" known exit'
    expect 0 "$PEALRUN" -n 2 sh -c "$only" 1
    [[ ! -e r.json ]] || fail "PE 1 wrote a report"
    expect 0 "$PEALRUN" -n 2 sh -c "$only" 0
    check known r.json 2 1
}

test_hint_for_blocking_gets() {
    need_ucx
    expect 0 "$PEALRUN" -n 2 --nodes 2 --report r.json "$TRAFFIC" gets finalize
    check hints r.json '100% of operations were blocking 8-byte gets to other hosts'
}

awkward=('</script><script>document.title="run"</script>' '<!--' '<img src=x>' "\"'\\&amp;" ''
    $'two\nlines\t\001' 'naïve 日本 🔔' $'\xff\xc0\x80 \xed\xa0\x80' '%s%n')

test_arguments_stay_text() {
    for name in r.html r.json; do
        expect 0 "$PEALRUN" -n 1 --report $name "$TRAFFIC" gets exit "${awkward[@]}"
        check arguments $name "${awkward[@]}"
    done
}

test_large_jobs() {
    "$SYNTHETIC" 1024 json program >r.json
    check side r.json 1024 1
    check hints r.json 'PE 341 received' 'but PE 682 for only' 'blocking 8-byte gets'
    "$SYNTHETIC" 1101 json program >r.json
    check side r.json 551 2
}

test_page_in_a_browser() {
    command -v chromium >/dev/null || skip "no chromium"
    "$SYNTHETIC" 200 html program "${awkward[@]}" >r.html
    expect 0 env HOME="$PWD" chromium --headless --no-sandbox --disable-gpu --no-first-run \
        --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
        --user-data-dir=profile --dump-dom "file://$PWD/r.html"
    for text in '<title>program: Peal report' '&lt;img src=x&gt;' '<td>blocking get</td>' \
        '<td>PE 66</td>' '<td>PE 133</td>'; do
        grep -qF "$text" out || fail "the page lacks: $text"
    done
}

test_bad_path_is_refused_at_the_start() {
    mkdir folder.html
    for path in r.txt absent/r.html folder.html /proc/r.json ' '; do
        expect 2 "$PEALRUN" -n 2 --report "$path" touch ran
        said '^pealrun: --report takes an .html or .json file'
        [[ $path != ' ' ]] || continue # a blank variable is unset
        expect 1 env PEAL_REPORT="$path" "$PEALRUN" -n 2 "$STUCK" barrier
        said "PEAL_REPORT=$path is invalid: "
    done
    same "$(ls)" $'err\nfolder.html\nout'
}

test_failed_job_leaves_an_old_report_alone() {
    echo old >r.html
    expect 3 "$PEALRUN" -n 1 --report r.html sh -c 'exit 3'
    grep -q 'no report was written' err || fail "nothing said of the report"
    same "$(<r.html)" old
}

test_full_disk() {
    ln -s /dev/full r.json
    for ending in exit finalize; do
        expect 1 env PEAL_REPORT=r.json "$TRAFFIC" gets $ending
        said 'cannot write the report .*/r.json: No space left'
        expect 1 "$PEALRUN" -n 2 --report r.json "$TRAFFIC" gets $ending
    done
    expect 3 "$PEALRUN" -n 2 --report r.json "$TRAFFIC" gets status
    grep -q '^pealrun: cannot write the report .*No space left' err || fail "nothing said of it"
}

test_job_without_a_report_fails() {
    expect 1 "$PEALRUN" -n 1 --report r.html true
    said 'no report was written'
}

test_failed_job_has_every_count() {
    for ending in kill:137 status:3 mistake:1 global_exit:0; do
        rm -f r.json
        expect "${ending#*:}" "$PEALRUN" -n 3 --report r.json "$TRAFFIC" gets "${ending%:*}"
        check early r.json 1000 1000 1000
    done
}

test_interrupted_job_has_a_report() {
    start env PEAL_REPORT=r.html PEAL_WAIT_WARNING=100ms "$PEALRUN" -n 2 "$TRAFFIC" gets hang
    eventually grep -q 'still waiting in exit' err
    kill -TERM "$background"
    finish 143
    check early r.html 1000 1000
}

test_failure_without_pealrun() {
    for ending in status:3 mistake:1 global_exit:0; do
        rm -f r.json
        expect "${ending#*:}" env PEAL_REPORT=r.json "$TRAFFIC" gets "${ending%:*}"
        check early r.json 1000
    done
}

test_failure_under_another_launcher() {
    command -v mpiexec.hydra >/dev/null || skip "no mpiexec.hydra"
    expect 0 env PEAL_REPORT=r.json mpiexec.hydra -launcher fork -iface lo -hosts 127.0.0.1 -n 2 \
        "$TRAFFIC" gets global_exit first
    check early r.json 1000 0
}

"$1"
