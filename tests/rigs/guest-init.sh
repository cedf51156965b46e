#!/busybox sh
# shellcheck shell=dash
# The guest's first process: enters the host's files, adds rxe0 if it can, and runs /command.
set -e
trap 'echo "guest status: $?"; /busybox reboot -f' EXIT
/busybox mkdir -p /bin /host
/busybox --install -s /bin
export PATH=/bin

for module in /*.ko*; do
    insmod "$module"
done
mount -t 9p -o trans=virtio,version=9p2000.L,ro,cache=loose,msize=512000 host /host
mount -t proc proc /host/proc
mount -t sysfs sysfs /host/sys
mount -t devtmpfs dev /host/dev
mkdir /host/dev/shm
mount -t tmpfs tmpfs /host/dev/shm
cp /command /host/dev/shm

chroot /host /bin/bash -ec '
    export PATH=/usr/sbin:/usr/bin:/sbin:/bin TMPDIR=/dev/shm
    ulimit -l unlimited
    if [ -d /sys/module/rdma_rxe ]; then
        ip link set lo up
        ip link add roce type dummy
        ip address add 192.0.2.1/24 dev roce
        ip link set roce up
        rdma link add rxe0 type rxe netdev roce
    fi
    source /dev/shm/command'
