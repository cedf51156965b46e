"""Usage: links.py ROOT

Checks that the manual's relative links lead somewhere, and that the files and functions which the
maintainers' pages name exist. Those pages write a file as `src/rma/rma.c` or `rma/rma.c`, and a
function as `name()`. In a table row that names files, the function must be in one of them.
"""

import re
import sys
from pathlib import Path

ROOT = Path(sys.argv[1])
FOR_MAINTAINERS = {"CONTRIBUTING.md", "architecture.md", "internals.md", "testing.md"}
PATH = re.compile(r"`((?!build/|/)[\w.]+/[\w./-]*)`")


def prose_lines(page):
    """Each line outside the code blocks, with its number."""
    in_code = False
    for number, line in enumerate(page.read_text().splitlines(), 1):
        if line.startswith("```"):
            in_code = not in_code
        elif not in_code and not line.startswith("    "):
            yield number, line


def anchors(page):
    titles = (line.lstrip("# ") for _, line in prose_lines(page) if line.startswith("#"))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def check_links(page, line):
    for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", line):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists():
            yield f"no file {name}"
        elif anchor and anchor not in anchors(target):
            yield f"no heading {link}"


def check_names(line, library):
    files = []
    for name in PATH.findall(line):
        found = [path for path in (ROOT / name, ROOT / "src" / name) if path.exists()]
        files += [path for path in found if path.is_file()]
        if not found:
            yield f"no file {name}"
    code = "".join(map(Path.read_text, files)) if files and line.startswith("|") else library
    for name in re.findall(r"`(\w+)\(\)`", line):
        if not re.search(rf"\b{name}\(", code):
            yield f"no function {name}"


def main():
    library = "".join(path.read_text() for path in (ROOT / "src").rglob("*.[ch]"))
    status = 0
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for number, line in prose_lines(page):
            faults = list(check_links(page, line))
            if page.name in FOR_MAINTAINERS:
                faults += check_names(line, library)
            for fault in faults:
                print(f"{page.relative_to(ROOT)}:{number}: {fault}")
                status = 1
    return status


sys.exit(main())
