#!/usr/bin/env python3
"""Usage: scripts/reference.py > docs/reference.md

Prints the reference for the native calls, from the comments in their headers. Fails if a public
declaration has no comment above it. Declarations with no blank line between them share a comment.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent / "include"
HEADERS = [
    "peal.h",
    "peal/typed.h",
    "peal/map.h",
    "peal/stream.h",
    "peal/collectives.h",
    "peal/mailbox.h",
    "peal/queue.h",
    "peal/queue_cuda.h",
]

# A header's text from this section on is not for programs.
PRIVATE_SECTION = "/* ---- The rest serves"

PREFACE = """\
# Reference

Every native call, as its header describes it. The rules that span calls are in
[The native interface](native.md), [Maps](maps.md), [Streams](streams.md),
[Collectives](collectives.md), [Mailbox](mailbox.md) and [Command queues](queue.md).

<!-- Written by scripts/reference.py. Edit the headers, not this page. -->"""

# The top level of a header. clang-format puts each closing brace there in the first column.
TOKEN = re.compile(
    r"""(?P<blank>\n)
      | (?P<comment>/\*.*?\*/)\n
      | (?P<macro>\#define\ (?!PEALQ_|\w+_H\n)(?:\\\n|[^\n])*)\n
      | (?:\#|extern\ "C"|\})[^\n]*\n
      | (?P<inline>static\ inline\ [^{]*)\n\{.*?\n\}\n
      | (?P<declaration>[^;{]*(?:\{.*?\n\}[^;]*)?;[^\n]*)\n""",
    re.VERBOSE | re.DOTALL,
)
SECTION = re.compile(r"---- (.*?) ----(.*)", re.DOTALL)
# What prose shows as code: Peal's names, other names with an underscore, and *pointer or array[i].
CODE = re.compile(
    r"`[^`]*`|(?:peal/)?\w+\.h\b|sizeof\(\w+\)|\*\w+|\w+\[[^]]*\]+|\w+->\w+|\b\w+_\w+(?:\(\w*\))?"
)


@dataclass
class Entry:
    """A comment, and the declarations that follow it."""

    comment: str = ""
    declarations: list[str] = field(default_factory=list)


def read_entries(text: str) -> Iterator[Entry]:
    entry = Entry()
    for token in TOKEN.finditer(text.partition(PRIVATE_SECTION)[0] + "\n"):
        if token["macro"]:
            signature = re.match(r"#define \w+\([^)]*\)", token["macro"])
            entry.declarations.append(signature[0] if signature else token["macro"])
        elif token["inline"]:
            signature_only = re.sub(r"static inline (PEALQ_\w+ )?", "", token["inline"])
            entry.declarations.append(re.sub(r"\n +", "\n    ", signature_only) + ";")
        elif token["declaration"]:
            entry.declarations.append(token["declaration"])
        else:
            if entry.comment or entry.declarations:
                yield entry
            entry = Entry(re.sub(r"(?m)^ ?/?\*( |$)|\s*\*/$", "", token["comment"] or ""))


def name_of(declaration: str) -> str:
    """For an enum without a name, the prefix that its constants share."""
    code = re.sub(r"/\*.*?\*/", "", declaration, flags=re.DOTALL)
    if code.startswith("enum {"):
        return f"{re.findall(r'PEAL_[A-Z]+_', code)[0]}*"
    pattern = r"#define (\w+)" if code[0] == "#" else r"(\w+)\("
    return str(re.findall(r"(\w+);" if code.startswith("typedef") else pattern, code)[-1])


def prose(comment: str) -> str:
    text = CODE.sub(lambda found: f"`{found[0].strip('`')}`", comment.strip())
    return re.sub(r"docs/(\w+\.md)", r"[\1](\1)", text)


def render(header: str, undocumented: list[str]) -> Iterator[str]:
    yield f"## `{header}`"
    for entry in read_entries((INCLUDE / header).read_text()):
        if entry.declarations:
            names = [name_of(declaration) for declaration in entry.declarations]
            if not entry.comment:
                undocumented += (f"include/{header}: {name} has no comment" for name in names)
            yield "#### " + ", ".join(f"`{name}`" for name in names)
            yield "\n".join(["```c", *entry.declarations, "```"])
            yield prose(entry.comment)
        elif section := SECTION.match(entry.comment):
            yield f"### {section[1]}"
            yield prose(section[2])
        else:
            yield prose(entry.comment)


def main() -> int:
    undocumented: list[str] = []
    contents = " · ".join(f"[`{name}`](#{re.sub('[/.]', '', name)})" for name in HEADERS)
    blocks = [block for header in HEADERS for block in render(header, undocumented) if block]
    print(PREFACE, contents, *blocks, sep="\n\n")
    for line in undocumented:
        print(line, file=sys.stderr)
    return 1 if undocumented else 0


if __name__ == "__main__":
    sys.exit(main())
