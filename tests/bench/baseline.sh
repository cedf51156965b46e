#!/bin/bash
# Usage: baseline.sh HAS-BASELINE CASE
# The MPI baseline is right on every input, and peal-bench says when it cannot run.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
bench=$BUILD_DIR/bin/peal-bench has_baseline=$1
# Three tiles, the last one short, and two steps of the plain form, likewise.
small=(updates --words 140001 --accesses 20011 --rounds 1 --passes 2 --no-progress)

need_baseline() {
    ((has_baseline)) || skip "built without MPI"
}

# expect_baseline CASES: so many have their three rows.
expect_baseline() {
    local row
    for row in mpi-plain mpi-blocked over-mpi; do
        output_counts "$1" "^bulk-[a-z-]+/$row .* ok$"
    done
}

# expect_excuse REASON: the case itself still ran.
expect_excuse() {
    output_counts 1 "^peal-bench: no MPI baseline: $1"
    output_counts 1 '^bulk-inc .* ok$'
    expect_baseline 0
}

# Sets `copy` to a peal-bench that has no baseline program in its place.
copy_bench() {
    mkdir -p "$scratch/bin" "$scratch/libexec/peal"
    copy=$scratch/bin/peal-bench
    cp "$bench" "$copy"
}

test_every_operation() {
    need_baseline
    expect 0 "$PEALRUN" -n 2 "$bench" "${small[@]}" --case 'bulk-*'
    expect_baseline 6
}

test_skew_on_one_cpu() {
    need_baseline
    local cpu
    cpu=$(sed -En 's/^Cpus_allowed_list:\s*([0-9]+).*/\1/p' /proc/self/status)
    expect 0 taskset -c "$cpu" "$PEALRUN" -n 3 "$bench" "${small[@]}" --zipf --hot-pe \
        --case bulk-add-double,bulk-get
    expect_baseline 2
}

# With a power of two for a size, and more operations than the blocked form sorts at a time.
test_long_pass_with_no_launcher() {
    need_baseline
    expect 0 "$bench" "${small[@]}" --table 16 --accesses 16777300 --passes 1 --no-floor --case bulk-get
    expect_baseline 1
}

test_two_nodes() {
    need_baseline
    expect 0 "$PEALRUN" -n 2 --nodes 2 "$bench" "${small[@]}" --case bulk-add
    expect_baseline 1
}

test_work_that_it_cannot_do() {
    expect 0 "$bench" "${small[@]}" --case bulk-inc --threads 2
    expect_excuse 'it needs --threads 1'
    expect 0 "$bench" "${small[@]}" --case bulk-inc --distribution cyclic
    expect_excuse 'it needs --distribution block'
    expect 0 "$bench" "${small[@]}" --case bulk-inc --no-mpi
    output_counts 0 'mpi|MPI'
}

test_not_installed() {
    copy_bench
    expect 0 "$PEALRUN" -n 2 "$copy" "${small[@]}" --case bulk-inc
    expect_excuse '(peal-bench-mpi is not installed|this peal-bench was built without)'
}

# Scripts stand in for the baseline program.
test_failures_of_the_program() {
    need_baseline
    copy_bench
    local program=$scratch/libexec/peal/peal-bench-mpi
    printf '#!/bin/sh\nexit 0\n' >"$program"
    chmod +x "$program"
    expect 0 "$copy" "${small[@]}" --case bulk-inc
    expect_excuse 'its job did not start'

    # Both forms have an untimed round and a timed one.
    cat >"$program" <<'SCRIPT'
#!/bin/sh
echo 'baseline ready'
printf 'baseline result %s\n' '1 0' '1 0' '0.04 0' '0.02 7'
cat >/dev/null
SCRIPT
    expect 1 "$copy" "${small[@]}" --case bulk-inc
    output_counts 1 '^bulk-inc/mpi-plain +1\.00 .* ok$'
    output_counts 1 '^bulk-inc/mpi-blocked +2\.00 .* 7 WRONG$'
    output_counts 1 '^bulk-inc/over-mpi .* M/s +2\.00 .* 7 WRONG$'
}

test_two_machines() {
    unshare --uts true 2>/dev/null || skip "giving a PE a host name of its own takes root"
    # shellcheck disable=SC2016 # expanded by each PE's shell
    expect 0 "$PEALRUN" -n 2 unshare --uts sh -c 'hostname "host$PMI_RANK" && exec "$@"' sh \
        "$bench" "${small[@]}" --case bulk-inc
    expect_excuse 'this job spans several machines'
}

"$2"
