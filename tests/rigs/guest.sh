#!/bin/bash
# Usage: guest.sh CACHE SECONDS COMMAND...
# Runs a command in an emulated machine that has a Soft-RoCE device, rxe0, and sees this host's
# files read-only. Returns its status, or 77 if no guest can be had. CACHE keeps Debian's kernel,
# which is unpacked and never installed.
# GUEST_DEVICES may hold further arguments of QEMU, one a line. The guest then has an IOMMU and
# the modules vfio-pci and loop, in place of rxe0.
set -euo pipefail
cache=$1 seconds=$2
shift 2
PATH=$PATH:/usr/sbin:/sbin
modules=(virtio_pci 9pnet_virtio 9p dummy crc32_generic rdma_rxe ib_uverbs vfio_iommu_type1 vfio-pci loop)
kernel=$cache/kernel-$(cksum <<<"${modules[*]}" | cut -d' ' -f1)
devices=()
[[ -z ${GUEST_DEVICES-} ]] || mapfile -t devices <<<$'-device\nintel-iommu,intremap=on\n'"$GUEST_DEVICES"

skip() {
    echo "skipped: $*"
    exit 77
}

# Keeps the kernel, and the modules numbered in the order in which they load.
fetch_kernel() {
    local package version count=10 module
    package=$(apt-cache depends linux-image-amd64 2>/dev/null |
        awk '/Depends: linux-image/ { print $2; exit }') || true
    [[ -n $package ]] || skip "apt does not know Debian's linux-image-amd64"
    (cd "$scratch" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$package") ||
        skip "$package cannot be downloaded"
    dpkg -x "$scratch"/*.deb "$scratch/package"
    [[ -e $scratch/package/lib ]] || ln -s usr/lib "$scratch/package/lib"
    version=$(ls "$scratch/package/lib/modules")
    depmod -b "$scratch/package" "$version"
    mkdir "$scratch/kernel"
    cp "$scratch/package/boot/vmlinuz-$version" "$scratch/kernel/vmlinuz"
    modprobe -d "$scratch/package" -S "$version" --show-depends -a "${modules[@]}" |
        awk '$1 == "insmod" && !seen[$2]++ { print $2 }' | while read -r module; do
        cp "$module" "$scratch/kernel/$((count++))-${module##*/}"
    done
    mv -T "$scratch/kernel" "$kernel"
}

make_initramfs() {
    mkdir "$scratch/root"
    cp "$(command -v busybox)" "$kernel"/*.ko* "$scratch/root"
    if ((${#devices[@]})); then
        rm -f "$scratch"/root/*{dummy,rdma_,-ib_,udp_tunnel}*
    else
        rm -f "$scratch"/root/*{vfio,loop}*
    fi
    cp "$(dirname "$0")/guest-init.sh" "$scratch/root/init"
    {
        printf 'export PATH=%q\n' "$PATH"
        printf '%q ' "$@"
    } >"$scratch/root/command"
    (cd "$scratch/root" && find . | busybox cpio -o -H newc 2>/dev/null) >"$scratch/initramfs"
}

[[ $(uname -m) == x86_64 ]] || skip "the guest is x86-64, and this host is not"
for tool in qemu-system-x86_64 busybox depmod rdma apt-get; do
    command -v $tool >/dev/null || skip "$tool is not installed"
done
! ldd "$(command -v busybox)" >/dev/null 2>&1 || skip "busybox is not the static one"

mkdir -p "$cache"
scratch=$(mktemp -d -p "$cache")
trap 'rm -rf "$scratch"' EXIT
# Several guests may start at once, and only the first fetches the kernel.
{
    flock 3
    [[ -d $kernel ]] || fetch_kernel
} 3>"$cache/lock"
make_initramfs "$@"

timeout --foreground -k 5 "$seconds" qemu-system-x86_64 -accel tcg -cpu max -smp 2 -m 3G \
    -machine q35 -nic none -display none -monitor none -serial stdio -no-reboot \
    -kernel "$kernel/vmlinuz" -initrd "$scratch/initramfs" \
    -append 'console=ttyS0 quiet panic=-1 mitigations=off intel_iommu=on' "${devices[@]}" \
    -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap \
    </dev/null | tee "$scratch/console" || true

# QEMU's own status says nothing about the command's.
status=$(sed -n 's/^guest status: \([0-9]*\).*/\1/p' "$scratch/console")
[[ -n $status ]] || echo "The guest did not finish within $seconds seconds"
exit "${status:-1}"
