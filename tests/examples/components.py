"""Usage: components.py CASE PEALRUN COMPONENTS

Compares examples/components.c with a sequential search. pagerank.py covers the forms of the file.
"""

import collections
import gzip
import random

from runner import check_refusal, run, run_case, save


def sequential_labels(edges):
    neighbors = collections.defaultdict(list)
    for a, b in edges:
        neighbors[a].append(b)
        neighbors[b].append(a)
    labels = {}
    for least in sorted(neighbors):
        stack = [least]
        while stack:
            vertex = stack.pop()
            if vertex not in labels:
                labels[vertex] = least
                stack += neighbors[vertex]
    return labels


def path(ids):
    return list(zip(ids, ids[1:]))


def shapes():
    draw = random.Random(1)
    ids = [0, 2**64 - 1] + [draw.getrandbits(draw.choice((12, 33, 64))) for _ in range(4000)]
    return {
        "sparse": [(draw.choice(ids), draw.choice(ids)) for _ in range(2200)] + path(ids[:2]),
        "ordered_path": path(range(20000)),
        "shuffled_path": path(draw.sample(range(20000), 20000)),
        "star_round_the_greatest": [(leaf, 3000) for leaf in range(3000)],
        "loops_and_repeats": [(5, 5), (9, 7), (7, 9), (9, 7), (8, 8)],
        "one_loop": [(0, 0)],
    }


def as_text(edges):
    return "".join(f"{a} {b}\n" for a, b in edges).encode()


def check_labels(layout, name, edges):
    result = run(layout, "-a", save(name, as_text(edges)))
    assert result.returncode == 0, (layout, name, result.stderr)
    printed = sorted(tuple(map(int, line.split())) for line in result.stdout.splitlines())
    assert printed == sorted(sequential_labels(edges).items()), (layout, name)


def check_summary(layout, edges):
    """The edges come gzipped, through a pipe."""
    labels = sequential_labels(edges)
    sizes = collections.Counter(labels.values())
    largest = sorted(sizes, key=lambda label: (-sizes[label], label))[:10]
    expected = [f"{len(labels)} vertices, {len(edges)} edges, {len(sizes)} components"]
    expected += [f"component {label}: {sizes[label]} vertices" for label in largest]
    result = run(layout, "/dev/stdin", input=gzip.compress(as_text(edges)))
    assert result.returncode == 0 and result.stdout.splitlines() == expected, (layout, result)


def test_shapes():
    graphs = shapes()
    for layout in "-n 1", "-n 3":
        for name, edges in graphs.items():
            check_labels(layout, name, edges)
        check_summary(layout, graphs["sparse"])
    check_summary("-n 2", graphs["loops_and_repeats"])


def test_nodes():
    check_labels("-n 3 --nodes 2", "sparse", shapes()["sparse"])


def test_errors():
    check_refusal([save("bad.txt", "1 2\n3\n")], "bad.txt:2: an edge needs two vertex ids")
    check_refusal(["-a", "missing.txt"], "missing.txt: No such file")
    for arguments in [], ["-a"], ["-x", "bad.txt"]:
        check_refusal(arguments, "usage:")


if __name__ == "__main__":
    run_case(globals())
