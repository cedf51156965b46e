#!/bin/bash
# Usage: namespaces.sh MAILBOX-TESTS
# A server and its clients on two hosts that are network namespaces. The script runs in namespaces
# of its own, so its processes go when it does, and no packet can leave.
set -euo pipefail
tests=$1

if [[ $$ != 1 ]]; then
    isolate=(unshare --net --mount --pid --mount-proc --kill-child)
    ((EUID == 0)) || isolate+=(--map-root-user)
    if ! reason=$("${isolate[@]}" ip link add near type veth peer name far 2>&1); then
        echo "skipped: network namespaces cannot be made here: $reason"
        exit 77
    fi
    exec "${isolate[@]}" bash "$0" "$@"
fi

# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
export PEAL_LINK_TIMEOUT=2
server_role=("$tests" tcp --role server)
client_role=("$tests" other-host --role)

# shellcheck disable=SC2016 # expanded by the inner shell
on_west=(nsenter --net=west unshare --mount sh -ec 'mount -t sysfs sysfs /sys; exec "$@"' sh)

is_wired() {
    [[ $({ ip -o link && "${on_west[@]}" ip -o link; } | grep -c 'state UP') == 4 ]]
}

has_seen() {
    grep -q "^$1" out
}

# serve ADDRESS DEPARTURES
serve() {
    : >out
    "${server_role[@]}" "$@" >>out &
    server=$!
    eventually has_seen listening
}

# One socket listens here, on this address.
listens_only_on() {
    [[ $(ss -Hltn | awk '{ sub(/:[0-9]*$/, "", $4); print $4 }' | uniq -c | xargs) == "1 $1" ]] ||
        fail "listening on: $(ss -Hltn)"
}

mount -t sysfs sysfs /sys
touch west
unshare --net=west ip link set lo up
trap 'umount west; clean_up' EXIT
ip link set lo up
ip link add data type veth peer name data netns ./west
ip link add other type veth peer name other netns ./west
for network in data=192.0.2 other=198.51.100; do
    ip address add "${network#*=}.1/24" dev "${network%=*}"
    ip link set "${network%=*}" up
    "${on_west[@]}" ip address add "${network#*=}.2/24" dev "${network%=*}"
    "${on_west[@]}" ip link set "${network%=*}" up
done
eventually is_wired

echo "With no host, nothing listens beyond loopback"
serve :7000 1
listens_only_on 127.0.0.1
"${on_west[@]}" "${client_role[@]}" refused 192.0.2.1:7000 0
"$tests" same-host --role sizes :7000 1000
wait $server

echo "One server has clients on both hosts"
serve 192.0.2.1:7000 3
listens_only_on 192.0.2.1
"${on_west[@]}" "${client_role[@]}" chatter 192.0.2.1:7000 1 &
victim=$!
eventually has_seen busy
"$tests" same-host --role sizes 192.0.2.1:7000 1000000
"${on_west[@]}" "${client_role[@]}" sizes 192.0.2.1:7000 $((256 << 20))
kill -KILL $victim
wait $server

echo "A client outlives its server, whose port is free at once"
serve 192.0.2.1:7000 1
"${on_west[@]}" "${client_role[@]}" chatter 192.0.2.1:7000 2 &
client=$!
eventually has_seen busy
kill -KILL $server
wait $server || true
serve 0.0.0.0:7000 1
wait $client
"${on_west[@]}" "${client_role[@]}" sizes 198.51.100.1:7000 100000
wait $server

echo "A peer that is alive may leave a long message unread for longer than the time-out"
serve 192.0.2.1:7000 1
"${on_west[@]}" "${client_role[@]}" late 192.0.2.1:7000 4
wait $server

echo "Both sides notice a link that falls silent"
serve 192.0.2.1:7000 1
"${on_west[@]}" "${client_role[@]}" chatter 192.0.2.1:7000 3 &
client=$!
eventually has_seen busy
ip neighbour replace 192.0.2.2 lladdr 02:00:00:00:00:01 dev data
wait $server
wait $client
