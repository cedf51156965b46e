#!/bin/bash
# Usage: namespaces.sh mpirun|hydra CASE
# Jobs across two hosts that are network namespaces. As on a cluster, the launcher uses one network
# and the PEs another. The script runs in namespaces of its own, so its switches, mounts and
# processes go when it does, and no packet can leave.
rigs=$(cd "$(dirname "$0")" && pwd)
launcher=$1

if [[ $$ != 1 ]]; then
    isolate=(unshare --net --mount --pid --mount-proc --kill-child)
    ((EUID == 0)) || isolate+=(--map-root-user)
    if ! reason=$("${isolate[@]}" ip link add switch type bridge 2>&1); then
        echo "skipped: network namespaces cannot be made here: $reason"
        exit 77
    fi
    TMPDIR=$(mktemp -d) || exit
    export TMPDIR
    trap 'rm -rf "$TMPDIR"' EXIT
    "${isolate[@]}" bash "$0" "$@"
    exit
fi

# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
trap - EXIT

export RIG_HOSTS=$scratch UCX_TLS=tcp UCX_NET_DEVICES=data PEAL_LINK_TIMEOUT=3
case $launcher in
mpirun)
    [[ -n $HAS_PMIX ]] || skip "built without PMIx"
    launch=(mpirun.openmpi --allow-run-as-root --bind-to none --mca oob_tcp_if_include admin
        --mca plm_rsh_agent "$rigs/enter-host.sh" --mca rtc ^hwloc --mca pml ob1 --mca osc ^ucx
        --mca btl 'self,tcp' --mca btl_tcp_if_include data
        -x UCX_TLS -x UCX_NET_DEVICES -x PEAL_LINK_TIMEOUT -H)
    ;;
hydra) launch=(mpiexec.hydra -iface admin -launcher ssh -launcher-exec "$rigs/enter-host.sh" -hosts) ;;
esac
command -v "${launch[0]}" >/dev/null || skip "${launch[0]} is not installed"
[[ -n $HAS_UCX || $2 == test_launch_layer ]] || skip "built without UCX"

# plug HOST NETWORK ADDRESS: the switch's end of the cable is named HOST-NETWORK.
plug() {
    ip link add "$1-$2" type veth peer name "$2" netns "$RIG_HOSTS/$1"
    ip link set "$1-$2" master "$2-switch" up
    nsenter --net="$RIG_HOSTS/$1" sh -ec "ip address add $3/24 dev $2; ip link set $2 up"
}

add_host() {
    touch "$1"
    unshare --net="$RIG_HOSTS/$1" ip link set lo up
    plug "$1" admin "192.0.2.$2"
    plug "$1" data "198.51.100.$2"
    echo "192.0.2.$2 $1" >>hosts
}

# UCX ignores a device that is not yet running.
is_wired() {
    [[ $(ip -o link show type veth | grep -c 'state UP') == 4 ]]
}

for network in admin data; do
    ip link add name $network-switch up type bridge
done
echo '127.0.0.1 localhost' >hosts
add_host east 1
add_host west 2
mount --bind hosts /etc/hosts
eventually is_wired

# job HOSTS PES COMMAND...: sets `job` to the words that start it from the first host.
job() {
    job=("$rigs/enter-host.sh" east "exec $(printf '%q ' "${launch[@]}" "$1" -n "${@:2}")")
}

test_launch_layer() {
    job east:2,west:2 4 "$PROBE" exchange "$([[ $launcher == mpirun ]] && echo PMIx || echo PMI-1)"
    expect 0 "${job[@]}"
    job east:2,west:2 4 "$PROBE" get-in-fence flag
    expect 0 "${job[@]}"
}

test_job() {
    job east:3,west:2 5 "$PROGRAM" init exchange finalize init exchange report
    expect 0 "${job[@]}"
    printed {0,1,2}' of 5, 3 here' {3,4}' of 5, 2 here'
    [[ $launcher == hydra ]] || mix_with_mpi
}

test_alternating_ranks() {
    [[ $launcher == hydra ]] || launch=("${launch[0]}" --oversubscribe --map-by node "${launch[@]:1}")
    job east,west 4 "$PROGRAM" init exchange report
    expect 0 "${job[@]}"
    printed {0..3}' of 4, 2 here'
}

test_suites() {
    for suite in core aggregate; do
        job east:2,west:1 3 "$SUITES" $suite
        expect 0 "${job[@]}"
    done
}

test_global_exit() {
    job east:2,west:2 4 "$PROGRAM" init exchange exit-7 stall
    expect 7 "${job[@]}"
}

test_no_usable_device() {
    job east:1,west:1 2 env UCX_NET_DEVICES=absent "$PROGRAM" init exchange
    ended "${job[@]}"
    grep -q '^peal: .*UCX' err || fail "no explanation"
}

has_started() {
    [[ $(grep -c '^ready' out) == 4 ]]
}

# disturb STEP COMMAND...: runs the command once every PE is in that step. The job must then fail,
# and leave no PE behind.
disturb() {
    local status=0
    job east:2,west:2 4 "$PROGRAM" init exchange announce "$1"
    start timeout -k 5 60 "${job[@]}"
    eventually has_started
    sed -n 's/^ready //p' out >pids
    sleep 0.5
    "${@:2}"
    wait "$background" || status=$?
    ((status != 0 && status != 124 && SECONDS < 60)) || fail "status $status"
    eventually all_gone
}

kill_a_pe() {
    kill -KILL "$(tail -n 1 pids)"
}

test_killed_pe() {
    for step in traffic stall; do
        disturb $step kill_a_pe
        grep -Eqi '^peal: |signal 9|exit code: 9' out err || fail "no message"
    done
}

# cut_link STEP down|nomaster: the first takes the carrier away, and the second drops packets silently.
cut_link() {
    disturb "$1" ip link set west-data "$2"
    grep -q '^peal: PE [0-9]*: ' err || fail "no message"
}

test_link_down_in_traffic() {
    cut_link traffic down
}

test_link_silent_in_traffic() {
    cut_link traffic nomaster
}

test_link_silent_in_barrier() {
    cut_link stall nomaster
}

isolate_west() {
    ip link set west-admin nomaster
    ip link set west-data nomaster
}

# mpirun outlives its PEs until TCP gives up on the lost host, which by default takes 15 minutes.
test_host_cut_off() {
    [[ $launcher == hydra ]] || nsenter --net=east sh -c 'echo 5 >/proc/sys/net/ipv4/tcp_retries2'
    disturb traffic isolate_west
    grep -q '^peal: PE [0-9]*: ' err || fail "no message"
}

mix_with_mpi() {
    [[ -n $WITH_MPI ]] || skip "Open MPI's headers are not installed"
    job east:2,west:2 4 "$WITH_MPI" init exchange mpi-init mpi-compare finalize mpi-sum mpi-finalize
    expect 0 "${job[@]}"
    job east:2,west:2 4 "$WITH_MPI" mpi-init init mpi-sum mpi-compare mpi-finalize exchange finalize
    expect 0 "${job[@]}"
}

"$2"
