#!/bin/sh
# Usage: packages.sh build|install|test|rigs|python|fuzz|lint|abi|package|outside|aarch64|ci
# Installs the Debian or Ubuntu packages that the purpose needs and this machine lacks. Where it
# cannot, it lists them, and fails only if one is required.
set -eu

has_command() {
    command -v "$1" >/dev/null
}

has_module() {
    pkg-config --exists "$1" 2>/dev/null
}

has_header() {
    # shellcheck disable=SC2086 # CC may be several words
    echo "#include <$1>" | ${CC:-cc} -E - >/dev/null 2>&1
}

has_static_busybox() {
    has_command busybox && ! ldd "$(command -v busybox)" >/dev/null 2>&1
}

has_libfuzzer() {
    echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' |
        clang -fsanitize=fuzzer -x c - -o /dev/null 2>/dev/null
}

has_python_venv() {
    python3 -c 'import ensurepip, venv' 2>/dev/null
}

has_python_headers() {
    folder=$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))' 2>/dev/null) &&
        [ -e "$folder/Python.h" ]
}

has_jsdom() {
    NODE_PATH=/usr/share/nodejs:${NODE_PATH:-} node -e 'require.resolve("jsdom")' 2>/dev/null
}

# want required|optional PACKAGE PROBE...
# Probing for the thing itself accepts one that came from anywhere, on any distribution.
want() {
    need=$1 package=$2
    shift 2
    "$@" && return
    case "$missing " in
    *" $package "*) ;;
    *) missing="$missing $package" ;;
    esac
    [ "$need" = optional ] || required="$required $package"
}

want_build() {
    compiler=${CC:-cc}
    want required gcc has_command "${compiler%% *}"
    want required libc6-dev has_header stdio.h
    want required make has_command make
    want required cmake has_command cmake
    want optional python3 has_command python3
    want optional pkg-config has_command pkg-config
    want optional libhwloc-dev has_module hwloc
    want optional liburing-dev has_module liburing
}

want_clusters() {
    want optional libucx-dev has_module ucx
    want optional libpmix-dev has_module pmix
}

# pealrun starts PEs only on its own host.
has_cluster_launcher() {
    has_command mpiexec || has_command srun
}

want_install() {
    want_build
    want_clusters
    want optional mpich has_cluster_launcher
}

want_test() {
    want_build
    want_clusters
    want required pkg-config has_command pkg-config
    want required libcmocka-dev has_module cmocka
    want required g++ has_command c++
    want optional ninja-build has_command ninja
    want optional openmpi-bin has_command mpirun.openmpi
    want optional libopenmpi-dev has_module ompi-c
    want optional mpich has_command mpiexec.hydra
    want optional libmpich-dev has_module mpich
    want optional zlib1g-dev has_header zlib.h
    want optional jellyfish has_command jellyfish
    want optional gasic-examples test -d /usr/share/doc/gasic/examples/reads
}

want_rigs() {
    want_test
    PATH=$PATH:/usr/sbin:/sbin
    want optional iproute2 has_command rdma
    want optional ibverbs-providers test -e /etc/libibverbs.d/rxe.driver
    want optional qemu-system-x86 has_command qemu-system-x86_64
    want optional busybox-static has_static_busybox
    want optional kmod has_command depmod
}

want_python() {
    want_test
    want optional python3-venv has_python_venv
    want optional python3-dev has_python_headers
}

want_fuzz() {
    want_test
    want required clang has_command clang
    want required libclang-rt-dev has_libfuzzer
}

want_lint() {
    want_test
    for tool in gcc clang clang-format clang-tidy shellcheck; do
        want required $tool has_command $tool
    done
    want required python3-venv has_python_venv
    want required nodejs has_command node
}

want_abi() {
    want_build
    want required gcc has_command gcc
    want required abigail-tools has_command abidiff
}

want_package() {
    want_build
    want_clusters
    if has_command dpkg; then
        want required libucx-dev has_module ucx
        want required libpmix-dev has_module pmix
        want required dpkg-dev has_command dpkg-shlibdeps
        want required file has_command file
    fi
}

want_outside() {
    want_test
    want_package
    want required git has_command git
    want required clang has_command clang
}

want_aarch64() {
    want_build
    want required pkg-config has_command pkg-config
    want required gcc-aarch64-linux-gnu has_command aarch64-linux-gnu-gcc
    want required libc6-dev-arm64-cross test -e /usr/aarch64-linux-gnu/include/stdio.h
    want required qemu-user has_command qemu-aarch64
}

want_ci() {
    for part in rigs python fuzz lint abi outside aarch64; do
        want_$part
    done
    want optional ccache has_command ccache
    want optional groff-base has_command groff
    want optional node-jsdom has_jsdom
}

find_missing() {
    missing='' required=''
    "want_$purpose"
}

is_root() {
    [ "$(id -u)" = 0 ]
}

# sudo may ask for a password only where there is a terminal to answer from.
may_install() {
    has_command apt-get || return
    is_root && return
    has_command sudo || return
    sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; }
}

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@"
    is_root || set -- sudo "$@"
    "$@" >/dev/null
}

# The package lists of a new machine are empty or stale, which shows as a failed first try.
install_packages() {
    set -- install -y --no-install-recommends "$@"
    apt_get "$@" 2>/dev/null && return
    echo "Updating the package lists"
    apt_get update || true
    apt_get "$@"
}

purpose=${1:-}
case $purpose in
build | install | test | rigs | python | fuzz | lint | abi | package | outside | aarch64 | ci) ;;
*) echo "Usage: $0 build|install|test|rigs|python|fuzz|lint|abi|package|outside|aarch64|ci" >&2 && exit 2 ;;
esac

find_missing
[ -n "$missing" ] || exit 0
echo "Missing packages, by their Debian names:$missing"
if may_install; then
    echo "Installing them with apt-get, which can take a few minutes"
    # shellcheck disable=SC2086 # a list of names
    install_packages $missing || echo "apt-get could not install them" >&2
    find_missing
else
    echo "Not installing them: that takes apt-get, and root or sudo"
fi

if [ -n "$required" ]; then
    echo "Cannot go on without:$required" >&2
    exit 1
fi
[ -z "$missing" ] || echo "Going on without:$missing"
