#!/usr/bin/env python3
"""Usage: check_layers.py [ROOT]

Checks the structure of the sources, prints each fault as FILE:LINE: reason, and fails if there is
one. A folder includes only the folders that LAYERS allows it, no modules include each other in a
cycle, and a writable global is named only in the folder that declares it.
"""

from __future__ import annotations

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each folder of src/ may include these folders, and whatever they may include.
LAYERS: dict[str, list[str]] = {
    "base": [],
    "ring": ["base"],
    "batch": ["base"],
    "launch": ["base"],
    "ucx": ["base"],
    "transport": ["launch", "ring", "ucx"],
    "memory": ["transport"],
    "progress": ["memory"],
    "rma": ["progress", "batch"],
    "am": ["rma"],
    "coll": ["rma"],
    "report": ["coll"],
    "job": ["am", "report"],
    "aggregate": ["job"],
    "container": ["aggregate"],
    "mailbox": ["ring", "ucx"],
    "queue": ["base"],
    "api/native": ["container"],
    "api/shmem": ["aggregate"],
    "api/habu": ["aggregate"],
    "api/gasnet": ["aggregate"],
}

# The mailbox's benchmark times the library's own doorbell scan against its rivals.
PRIVATE_INCLUDES = {("bench/mailbox", "ring/doorbell.h")}

INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')
COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"', re.DOTALL)
# Group 1 is the type, which may hold a struct's body, and group 2 is the name.
GLOBAL = re.compile(r"^extern\s+((?:[^;{(\"]|\{[^}]*\})*?)(\w+)\s*(?:\[[^\]]*\])*;", re.MULTILINE)


def allowed_in(layer: str) -> set[str]:
    return {layer}.union(*(allowed_in(lower) for lower in LAYERS[layer]))


def layer_of(path: str) -> str | None:
    """The layer of a path below src/."""
    return next((layer for layer in LAYERS if path.startswith(layer + "/")), None)


def layer_of_public(header: str) -> str:
    """A standard's header belongs to its interface. The native ones serve every layer."""
    if not header.startswith(("peal.", "peal/")):
        for name in ("shmem", "habu", "gasnet"):
            if name in header:
                return "api/" + name
    return "base"


def includes(text: str) -> Iterator[tuple[int, bool, str]]:
    """The line number, whether it is in quotes, and the header, for each #include."""
    for number, line in enumerate(text.splitlines(), 1):
        if found := INCLUDE.match(line):
            yield number, found[1] == '"', found[2]


def check_library_includes(file: str, layer: str, sources: dict[str, str]) -> Iterator[str]:
    for number, quoted, header in includes(sources[file]):
        if "include/" + header in sources:
            target: str | None = layer_of_public(header)
        elif quoted or "src/" + header in sources:
            target = layer_of(header) if quoted and "../" not in header else None
        else:
            continue
        if target is None:
            yield f'{file}:{number}: write {header} as "layer/file.h"'
        elif target not in allowed_in(layer):
            yield f"{file}:{number}: {layer} may not include {header}"


def check_includes(sources: dict[str, str]) -> Iterator[str]:
    for file, text in sources.items():
        if not file.startswith("src/"):
            for number, _, header in includes(text):
                private = "src/" + header in sources or re.search(
                    r"(^|/)(src|tools|tests)/", header
                )
                if private and (str(Path(file).parent), header) not in PRIVATE_INCLUDES:
                    yield f"{file}:{number}: {header} is not a public header"
        elif layer := layer_of(file.removeprefix("src/")):
            yield from check_library_includes(file, layer, sources)
        else:
            yield f"{file}: not in a known layer"


def check_cycles(library: dict[str, str]) -> Iterator[str]:
    """A module is a header together with the C file of the same name."""
    needs: dict[str, set[str]] = {}
    for file, text in library.items():
        module = file.removeprefix("src/").rpartition(".")[0]
        headers = {header.rpartition(".")[0] for _, quoted, header in includes(text) if quoted}
        needs.setdefault(module, set()).update(headers - {module})
    while True:
        try:
            graphlib.TopologicalSorter({key: sorted(needs[key]) for key in needs}).prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            yield f"src/{cycle[0]}: include cycle: {' -> '.join(cycle)}"
            needs[cycle[0]].remove(cycle[1])


def check_globals(library: dict[str, str]) -> Iterator[str]:
    code = {
        file: COMMENT_OR_STRING.sub(lambda found: "\n" * found[0].count("\n"), text)
        for file, text in library.items()
    }
    for header in (file for file in code if file.endswith(".h")):
        owner = layer_of(header.removeprefix("src/"))
        for kind, name in GLOBAL.findall(code[header]):
            if re.search(r"\bconst\b", re.split(r"[*}]", kind)[-1]):
                continue
            use = re.compile(rf"(?<![.>\w])(?<!struct ){name}\b")
            for file, text in code.items():
                layer = layer_of(file.removeprefix("src/"))
                above = layer and layer != owner and owner in allowed_in(layer)
                if above and (found := use.search(text)):
                    number = text.count("\n", 0, found.start()) + 1
                    yield f"{file}:{number}: {name} is a writable global of {owner}"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent
    sources = {
        str(path.relative_to(root)): path.read_text()
        for folder in ("include", "src", "bench", "examples")
        for path in sorted((root / folder).rglob("*"))
        if path.suffix in (".c", ".h", ".cpp", ".hpp", ".cu")
    }
    library = {file: text for file, text in sources.items() if file.startswith("src/")}
    faults = [*check_includes(sources), *check_cycles(library), *check_globals(library)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
