#!/bin/bash
# Usage: example.sh KV-SERVER KV-CLIENT ADDRESS
# The key-value example, as its manual shows it.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
client=$2

coproc { exec "$1" "$3"; }
background=$COPROC_PID
read -r _ _ address <&"${COPROC[0]}"

# gives STATUS OUTPUT WORD...
gives() {
    expect "$1" "$client" "$address" "${@:3}"
    same "$(output)" "$2"
}

gives 0 '' put colour blue
gives 0 blue get colour
gives 1 'kv-client: shape: no such key' get shape
gives 0 $'red\nround' put colour red put shape round get colour get shape
gives 1 'kv-client: colour: no such key' delete colour get colour
long=$(seq 20000)
gives 0 "$long" put long "$long" get long
# More in flight than the rings hold.
read -ra many <<<"$(for i in $(seq 2000); do printf 'put k%s %s get k%s ' "$i" "$i" "$i"; done)"
gives 0 "$(seq 2000)" "${many[@]}"

kill -TERM "$background"
finish 0
gives 1 "kv-client: $address: the other side is not there" get shape
