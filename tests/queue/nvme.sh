#!/bin/bash
# Usage: nvme.sh GUEST-CACHE PROGRAM
# Runs nvme.c in a guest with an IOMMU and QEMU's NVMe controllers, then checks from outside what
# reached the disk and that the controllers saw nothing that the specification forbids.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
program=$2 size=$((16 << 20))

if [[ $1 == in-guest ]]; then
    for function in 0000:00:10.0 0000:00:11.0; do
        echo vfio-pci >"/sys/bus/pci/devices/$function/driver_override"
        echo "$function" >/sys/bus/pci/drivers_probe
    done
    truncate -s $size /dev/shm/disk
    "$program" 0000:00:10.0 00:11.0 00:12.0 00:00.0 "$(losetup --find --show -b 4096 /dev/shm/disk)"
    [[ ! -e /sys/bus/pci/devices/0000:00:12.0/driver ]]
    exit
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
truncate -s $size "$scratch"/{small,large,metadata}
printf 'from the host' | dd of="$scratch/small" bs=512 seek=$((size / 512 - 1)) conv=notrunc status=none

GUEST_DEVICES=$(printf '%s\n' \
    -drive "file=$scratch/small,if=none,id=small,format=raw" \
    -device nvme,serial=small,drive=small,addr=0x10,mdts=3,max_ioqpairs=4 \
    -device nvme,serial=large,id=second,addr=0x11,mdts=9 \
    -drive "file=$scratch/large,if=none,id=large,format=raw" \
    -device nvme-ns,bus=second,drive=large,nsid=3,logical_block_size=4096,physical_block_size=4096 \
    -drive "file=$scratch/metadata,if=none,id=metadata,format=raw" \
    -device nvme-ns,bus=second,drive=metadata,nsid=4,ms=8 \
    -device nvme,serial=unbound,addr=0x12 \
    -D "$scratch/trace" -trace 'pci_nvme_ub_*' -trace pci_nvme_mmio_shutdown_set) \
    "$here/../rigs/guest.sh" "$1" 240 bash "$here/nvme.sh" in-guest "$program"

[[ $(dd if="$scratch/small" bs=512 skip=$((size / 512 - 2)) count=1 status=none | tr -d '\0') == 'from the guest' ]]
echo "orderly shutdowns: $(grep -c shutdown_set "$scratch/trace")"
grep -q shutdown_set "$scratch/trace"
# The test that resets a controller behind the library's back rings doorbells of a queue that is gone.
if grep pci_nvme_ub_ "$scratch/trace" | grep -v db_wr_invalid_sq; then
    exit 1
fi
