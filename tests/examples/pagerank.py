"""Usage: pagerank.py CASE PEALRUN PAGERANK

Compares examples/pagerank.c with a sequential PageRank, and checks how it refuses bad files.
"""

import collections
import gzip
import math
import random
import re

from runner import check_refusal, run, run_case, save


def make_edges(seed, vertices, count):
    """A skewed graph with gaps in its ids, ids past 32 bits, loops, repeats and dead ends."""
    draw = random.Random(seed)
    ids = [2**64 - 1, 0] + [draw.getrandbits(draw.choice((12, 33, 64))) for _ in range(vertices)]
    sources = ids[::3] + ids[1::3]
    edges = [(draw.choice(sources), ids[int(len(ids) * draw.random() ** 3)]) for _ in range(count)]
    return edges + [(0, 0), edges[0]]


def sequential_ranks(edges, rounds):
    degrees = collections.Counter(source for source, _ in edges)
    sources_of = {vertex: [] for edge in edges for vertex in edge}
    for source, target in edges:
        sources_of[target].append(source)
    count = len(sources_of)
    ranks = dict.fromkeys(sources_of, 1 / count)
    for _ in range(rounds):
        spread = math.fsum(rank for vertex, rank in ranks.items() if not degrees[vertex]) / count
        ranks = {
            vertex: 0.15 / count
            + 0.85 * (spread + math.fsum(ranks[s] / degrees[s] for s in sources))
            for vertex, sources in sources_of.items()
        }
    return ranks


def check_ranks(layout, path, edges, rounds=None):
    result = run(layout, *(["-n", str(rounds)] if rounds else []), path)
    context = f"{layout} {path}:\n{result.stdout}{result.stderr}"
    ranks = sequential_ranks(edges, rounds or 20)
    assert result.returncode == 0, context
    assert result.stdout.startswith(f"{len(ranks)} vertices, {len(edges)} edges\n"), context
    top = re.findall(r"vertex (\d+): (\S+)", result.stdout)
    best = sorted(ranks.values(), reverse=True)[:10]
    assert len(top) == len(dict(top)) == len(best), context
    for (vertex, rank), expected in zip(top, best):
        assert math.isclose(float(rank), expected, rel_tol=1e-12), context
        assert math.isclose(float(rank), ranks[int(vertex)], rel_tol=1e-12), context


def lines(form, edges):
    return "".join(form.format(*edge) for edge in edges)


def as_snap(edges):
    return "# Directed graph\n# FromNodeId\tToNodeId\n" + lines("{}\t{}\n", edges)


def check_layouts(*layouts):
    edges = make_edges(1, 1500, 9000)
    for layout in layouts:
        check_ranks(layout, save("graph.txt", as_snap(edges)), edges)
        check_ranks(layout, "graph.txt", edges, rounds=3)
        check_ranks(layout, save("pair.txt", "7 5\n"), [(7, 5)])


def test_ranks():
    check_layouts("-n 1", "-n 2", "-n 3")


def test_nodes():
    check_layouts("-n 3 --nodes 2")


def test_forms():
    edges = make_edges(2, 60, 300)
    forms = {
        "gzipped.txt.gz": gzip.compress(as_snap(edges).encode()),
        "windows.txt": "\ufeff" + as_snap(edges).replace("\n", "\r\n"),
        "returns.txt": lines("{} {}\r", edges),
        "unended.txt": "\ufeff" + lines("{} {}\n", edges).rstrip(),
        "spaced.txt": lines("  {}   {} \n\n", edges),
        "commented.txt": "#" + "x" * 5000 + "\n" + lines("{} {} # a note\n", edges),
        "weighted.txt": lines("{}\t{}\t-0.5\t1289241911.72836\n", edges),
        "wide.txt": lines("{} {} " + "9 " * 600 + "\n", edges),
        "header.csv": "node_1,node_2,weight\n" + lines("{},{},1\n", edges) + ",,\n",
        "floats.csv": lines("{}.0,{}.0\n", edges),
        "quoted.csv": '"# a note"\n"From";"To"\n' + lines('"{}"; "{}"\n', edges),
    }
    for i, (name, content) in enumerate(forms.items()):
        check_ranks(f"-n {1 + i % 3}", save(name, content), edges)


def test_errors():
    packed = gzip.compress(as_snap(make_edges(3, 60, 300)).encode())
    for content, message in [
        ("", ": there are no edges"),
        ("# nothing\nsource,target\n", ": there are no edges"),
        ("1 2\r\n\r\n3\r\n", ":3: an edge needs two vertex ids: '3'"),
        ("1 2\nsource target\n", ":2: a vertex id must be a whole number"),
        ("x 2\n1 2\n", ":1: a vertex id must be a whole number"),
        ("-1 -2\n1 2\n", ":1: a vertex id must be a whole number"),
        ("1 2.5\n", ":1: a vertex id must be a whole number"),
        ("1,,2\n", ":1: a vertex id must be a whole number"),
        (",source,target\n0,5,7\n", ":1: a vertex id must be a whole number"),
        ("\tsource\ttarget\n0\t5\t7\n", ":1: a vertex id must be a whole number"),
        ("1.000 2.000\n", ":1: a vertex id must be a whole number"),
        (" " * 1019 + "1 23456\n", ":1: a vertex id must be a whole number"),
        (f"1 {2**64}\n", ":1: a vertex id is over 64 bits"),
        ("1,000\t2,000\n", ":1: the columns are not all separated in the same way"),
        ("1 2\n".encode("utf-16"), ":1: a zero byte"),
        (packed[: len(packed) // 2], ": unexpected end of file"),
        (packed[:-1], ": unexpected end of file"),
        (packed[:-8] + bytes(8), ": incorrect data check"),
    ]:
        check_refusal([save("bad.txt", content)], "bad.txt" + message)
    check_refusal(["missing.txt"], "missing.txt: No such file")
    check_refusal(["."], ".: Is a directory")
    for arguments in [[], ["-n", "0", "bad.txt"], ["-n", "2x", "bad.txt"], ["--help"]]:
        check_refusal(arguments, "usage:")


if __name__ == "__main__":
    run_case(globals())
