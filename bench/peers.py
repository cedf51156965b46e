"""How bench/compare runs Peal and each of its peers."""

from __future__ import annotations

import os
import resource
import shutil
import socket
import subprocess
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from results import read_rows

SOURCE = Path(__file__).resolve().parent
TIMEOUT = os.environ.get("COMPARE_TIMEOUT") or "1800"

# One run gives a value and its unit for each case.
Figures = dict[str, tuple[float, str]]
Runner = Callable[[], Figures]


class Failure(Exception):
    def __init__(self, text: str, status: int = 1) -> None:
        super().__init__(text)
        self.status = status


@dataclass
class Request:
    """bench/compare's command line."""

    suite: list[str]
    pes: int = 2
    nodes: int = 1
    cores: int = 0
    pairs: int = 7
    peer: str = "oshmem"
    build: str = str(SOURCE.parent / "build")
    versus: list[str] = field(default_factory=list)
    versus_pes: int = 0
    versus_build: str = ""

    def file(self) -> str | None:
        given = (word for word in reversed(self.suite) if word.startswith("--file="))
        return next((word.removeprefix("--file=") for word in given), None)


def run(*command: str) -> str:
    """Returns what the command printed. timeout(1) lets a launcher end its PEs."""
    result = subprocess.run(
        ["timeout", "--foreground", TIMEOUT, *command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        raise Failure(f"failed: {' '.join(command)}\n{result.stdout.rstrip()}")
    return result.stdout


def need(program: str, package: str) -> str:
    if path := shutil.which(program):
        return path
    raise Failure(f"{program} is missing; install {package}")


def pealrun(request: Request) -> list[str]:
    nodes = ["--nodes", str(request.nodes)] if request.nodes > 1 else []
    library = f"LD_LIBRARY_PATH={request.build}/lib:{os.environ.get('LD_LIBRARY_PATH', '')}"
    return [
        "env",
        library.rstrip(":"),
        f"{request.build}/bin/pealrun",
        "-n",
        str(request.pes),
        *nodes,
    ]


def run_suite(command: list[str], suite: list[str]) -> Figures:
    if suite == ["startup"]:
        start = time.perf_counter()
        run(*command)
        return {"startup": ((time.perf_counter() - start) * 1000, "ms")}
    rows = read_rows(run(*command, *suite, "--json", "--rounds=1", "--no-floor", "--no-progress"))
    return {name: (row["value"], row["unit"]) for name, row in rows.items() if name != "floor"}


def peal_bench(request: Request) -> Runner:
    return lambda: run_suite([*pealrun(request), f"{request.build}/bin/peal-bench"], request.suite)


def against_self(request: Request) -> tuple[Runner, Runner]:
    other = replace(
        request,
        suite=request.suite + request.versus,  # of two options that disagree, the later counts
        pes=request.versus_pes or request.pes,
        build=request.versus_build or request.build,
    )
    return peal_bench(request), peal_bench(other)


def compile_portable(request: Request, compiler: str) -> str:
    """Both sides get the same sources and flags. The program is kept until an input changes."""
    not_openshmem = ("mpi", "sort", "messages", "mailbox", "queue", "streams")
    sources = [
        path
        for path in sorted(SOURCE.rglob("*.c"))
        if (path.name == "empty.c") == (request.suite == ["startup"])
        and path.parent.name not in not_openshmem
    ]
    name = zlib.crc32(f"{compiler} {sources}".encode())
    program = Path(request.build, "compare", f"{Path(compiler).name}-{name}")
    folders = (SOURCE, SOURCE.parent / "include", Path(request.build, "lib"))
    inputs = [Path(compiler), *(path for folder in folders for path in folder.rglob("*"))]
    if not program.exists() or any(os.path.getmtime(i) > os.path.getmtime(program) for i in inputs):
        program.parent.mkdir(exist_ok=True)
        flags = "-std=gnu11 -O2 -pthread -D_GNU_SOURCE -DBENCH_PORTABLE -iquote"
        run(compiler, *flags.split(), str(SOURCE), *map(str, sources), "-o", str(program))
    return str(program)


def against_oshmem(request: Request) -> tuple[Runner, Runner]:
    compiler = need(os.environ.get("PEER_CC") or "/usr/bin/oshcc", "libopenmpi-dev")
    launcher = need(os.environ.get("PEER_RUN") or "/usr/bin/oshrun", "openmpi-bin")
    heap = os.environ.get("SHMEM_SYMMETRIC_HEAP_SIZE")
    heap = heap or ("1G" if request.suite[0] == "updates" else "64M")
    # OSHMEM crashes at exit with its memory patcher, and would use the outward interface.
    options = (
        "--allow-run-as-root --oversubscribe --mca memory ^patcher --mca oob_tcp_if_include lo"
        " --mca btl_tcp_if_include lo -x UCX_NET_DEVICES=lo"
        f" -x SHMEM_SYMMETRIC_HEAP_SIZE={heap} -n {request.pes}"
    )
    if request.nodes > 1:  # its collectives may go through MPI, which must keep to TCP too
        options += " -x UCX_TLS=tcp,self --mca pml ob1 --mca btl tcp,self --mca coll ^sm"
    oversubscribed = request.pes > len(os.sched_getaffinity(0))
    if oversubscribed:
        options += " --mca mpi_yield_when_idle 1"
    # It binds a PE to one core of the whole machine, which would crowd threads and ignore --cores.
    if oversubscribed or request.cores or "--threads" in " ".join(request.suite):
        options += " --bind-to none"
    stack, hard_limit = resource.getrlimit(resource.RLIMIT_STACK)
    if stack == resource.RLIM_INFINITY:  # it cannot start with that
        resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, hard_limit))
    ours = [*pealrun(request), compile_portable(request, f"{request.build}/bin/pealcc")]
    theirs = [launcher, *options.split(), compile_portable(request, compiler)]
    return lambda: run_suite(ours, request.suite), lambda: run_suite(theirs, request.suite)


def ucx_perftest(test: str, size: int, iterations: int) -> float:
    """Microseconds for one operation. Only ping-pong tests are halved, and ucp_fadd is not one."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    cpus = sorted(os.sched_getaffinity(0))[:2]
    tool = f"env UCX_TLS=tcp UCX_NET_DEVICES=lo stdbuf -oL ucx_perftest -p {port} -c".split()
    command = ["timeout", TIMEOUT, *tool, str(cpus[-1])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not any("Waiting for connection" in line for line in server.stdout or ()):
                raise Failure("ucx_perftest's server did not start")
            options = f"127.0.0.1 -t {test} -s {size} -n {iterations} -w {iterations // 4} -f -v"
            output = run(*tool, str(cpus[0]), *options.split())
        finally:
            server.terminate()
    for fields in (line.split(",") for line in output.splitlines()):
        if fields[0].strip() == str(iterations):
            return float(fields[3])
    raise Failure("ucx_perftest printed no result")


def against_ucx(request: Request) -> tuple[Runner, Runner]:
    def run_peer() -> Figures:
        if request.suite[0] == "messages":
            return {"flood/short": (ucx_perftest("ucp_am_bw", 8, 40000) * 1000, "ns")}
        figures = {
            "fetch-add": (ucx_perftest("ucp_fadd", 8, 8000) * 1000, "ns"),
            "put-bandwidth": ((1 << 20) / ucx_perftest("ucp_put_bw", 1 << 20, 400), "MB/s"),
        }
        # Its target always polls, so the same figure stands beside Peal's computing target.
        return figures | {f"{name}-computing": figure for name, figure in figures.items()}

    need("ucx_perftest", "ucx-utils")
    return peal_bench(request), run_peer


def against_fio(request: Request) -> tuple[Runner, Runner]:
    def run_peer() -> Figures:
        options = (
            "--name=read --readonly --rw=randread --bs=4k --direct=1 --ioengine=io_uring"
            " --iodepth=64 --norandommap --gtod_reduce=1 --time_based --runtime=1"
            " --output-format=terse"
        )
        file = str(request.file()).replace(":", "\\:")
        output = run("fio", f"--filename={file}", *options.split())
        return {"file-read": (float(output.splitlines()[-1].split(";")[7]), "1/s")}

    need("fio", "fio")
    suite = [*request.suite, "--case=file-read", "--time=1000"]
    return peal_bench(replace(request, suite=suite)), run_peer


# Each gives the runners of Peal and of the peer.
PEERS: dict[str, Callable[[Request], tuple[Runner, Runner]]] = {
    "oshmem": against_oshmem,
    "ucx": against_ucx,
    "fio": against_fio,
    "self": against_self,
}
