"""Usage: bench/compare [OPTION]... SUITE [SUITE OPTION]...

Runs a peal-bench suite under Peal and under a peer in turn. For each case that both have, it
prints the pair of runs with the median speed-up; above 1, Peal is faster.
The suite 'startup' times an empty program from launch to exit.

  -n PES       size of the job [2]
  --nodes K    simulated hosts. Above 1, all the peer's traffic takes loopback TCP [1]
  --cores N    use only the first N of the allowed CPUs [all]
  --peer NAME  oshmem  Open MPI's OSHMEM, built from the same source (the default)
               ucx     ucx_perftest, on 2 nodes, for latency's fetch-add and put-bandwidth
                       or for messages' flood/short.
                       Its server listens on every interface until the client has connected.
               fio     fio's io_uring engine, for queue's file-read with --file=FILE, on 1 PE
               floor   each case's floor, as peal-bench takes it
               mpi     the faster form of the hand-written MPI baseline, for updates' bulk cases
               self    Peal again, with what the next three options change
  --versus OPTION       one more suite option for 'self', such as --table=25; may be repeated
  --versus-n PES        the size of that peer's job [as -n]
  --versus-build BUILD  the folder with that peer's bin/ and lib/ [as -b]
  -p PAIRS     pairs of runs, at least 7 [7]
  -b BUILD     Peal's build folder, configured and built if need be [build]

Environment:
  PEER_CC, PEER_RUN          OSHMEM's compiler and launcher [/usr/bin/oshcc, /usr/bin/oshrun]
  SHMEM_SYMMETRIC_HEAP_SIZE  OSHMEM's heap, which must hold the table [1G; others than updates 64M]
  COMPARE_TIMEOUT            seconds that one run may take [1800]
"""

from __future__ import annotations

import getopt
import os
import sys

from peers import PEERS, SOURCE, Failure, Request, pealrun, run
from results import Pair, median_pair, read_rows

COUNTS = {
    "-n": "pes",
    "-p": "pairs",
    "--nodes": "nodes",
    "--cores": "cores",
    "--versus-n": "versus_pes",
}
TEXTS = {"-b": "build", "--peer": "peer", "--versus-build": "versus_build"}


def parse(arguments: list[str]) -> Request:
    names = ["help", "nodes=", "cores=", "peer=", "versus=", "versus-n=", "versus-build="]
    try:
        options, suite = getopt.getopt(arguments, "hn:p:b:", names)
    except getopt.GetoptError as error:
        raise Failure(f"{error}; try --help", status=2) from None
    request = Request(suite)
    for name, value in options:
        if name in TEXTS:
            setattr(request, TEXTS[name], value)
        elif name == "--versus":
            request.versus.append(value)
        elif name not in COUNTS:
            print(__doc__, end="")
            sys.exit()
        elif value.isdecimal() and int(value) > 0:
            setattr(request, COUNTS[name], int(value))
        else:
            raise Failure(f"{name} takes a positive number, not '{value}'", status=2)
    if objection := objection_to(request) if suite else "name a suite; try --help":
        raise Failure(objection, status=2)
    return request


def objection_to(request: Request) -> str | None:
    suite, peer = request.suite[0], request.peer
    varies = request.versus or request.versus_pes or request.versus_build
    objections = {
        f"-p takes 7 or more, not '{request.pairs}'": request.pairs < 7,
        f"--nodes is more than the {request.pes} PEs": request.nodes > request.pes,
        "startup takes no options": suite == "startup" and len(request.suite) > 1,
        f"--peer takes oshmem, ucx, fio, floor, mpi or self, not '{peer}'": peer
        not in (*PEERS, "floor", "mpi"),
        "startup needs --peer oshmem": suite == "startup" and peer != "oshmem",
        "--peer ucx needs latency or messages, -n 2 and --nodes 2": peer == "ucx"
        and (suite not in ("latency", "messages") or (request.pes, request.nodes) != (2, 2)),
        "--peer fio needs queue, --file=FILE and -n 1": peer == "fio"
        and (suite != "queue" or not request.file() or request.pes != 1),
        "--peer mpi needs updates": peer == "mpi" and suite != "updates",
        "--versus and its like need --peer self": peer != "self" and varies,
    }
    return next((text for text, applies in objections.items() if applies), None)


def pairs_from_peal_bench(request: Request) -> list[Pair]:
    """peal-bench alternates a case with its floor, or with MPI, by itself."""
    ending = "/over-mpi" if request.peer == "mpi" else ""
    options = ["--json", "--no-progress", f"--rounds={request.pairs}"]
    output = run(*pealrun(request), f"{request.build}/bin/peal-bench", *request.suite, *options)
    for line in output.splitlines():
        if line.startswith("peal-bench: no MPI baseline"):
            print(line, file=sys.stderr)
    return [
        Pair(name.removesuffix(ending), row["unit"], row["value"], row["floor"])
        for name, row in read_rows(output).items()
        if name.endswith(ending) and "floor" in row
    ]


def pairs_by_turns(request: Request) -> list[Pair]:
    run_peal, run_peer = PEERS[request.peer](request)
    cases: dict[str, list[Pair]] = {}
    for number in range(1, request.pairs + 1):
        if sys.stderr.isatty():
            print(f"pair {number} of {request.pairs}", end="\r", file=sys.stderr)
        ours, theirs = run_peal(), run_peer()
        for name, (value, unit) in ours.items():
            if name in theirs:
                cases.setdefault(name, []).append(Pair(name, unit, value, theirs[name][0]))
    return [median_pair(pairs) for pairs in cases.values()]


def compare(request: Request) -> list[Pair]:
    if not os.path.exists(f"{request.build}/CMakeCache.txt"):
        run("cmake", "-S", str(SOURCE.parent), "-B", request.build)
    run("cmake", "--build", request.build, "--target", "peal-bench", "pealrun")
    if request.suite[0] == "updates":
        request.suite.append("--no-floor" if request.peer == "mpi" else "--no-mpi")
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[: request.cores or None])
    try:
        pairs = pairs_by_turns(request) if request.peer in PEERS else pairs_from_peal_bench(request)
    finally:
        os.sched_setaffinity(0, allowed)
    if not pairs:
        raise Failure("the suite gave no results")
    return pairs
