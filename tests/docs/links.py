"""Usage: links.py ROOT

Checks that the manual's relative links lead somewhere, and that the project's files which it names
exist. On the maintainers' pages a path may be relative to src/, and each `name_like_this` and
`function()` must be in the code. In a table row that names files, a function must be in one of them.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

FOR_MAINTAINERS = {"CONTRIBUTING.md", "architecture.md", "internals.md", "testing.md"}
# On the users' pages, a path that starts in another way is an installed file or the user's own.
FOLDERS = ("bench/", "docs/", "examples/", "include/", "scripts/", "src/", "tests/", "tools/")
CODE = ("Makefile", "CMakeLists.txt", *(top + "**/*" for top in FOLDERS if top != "docs/"))
PATH = re.compile(r"`((?!build/|/)[\w.]+/[\w./-]*)`")


def prose_lines(page: Path) -> Iterator[tuple[int, str]]:
    """Each line outside the code blocks, with its number."""
    in_code = False
    for number, line in enumerate(page.read_text().splitlines(), 1):
        if line.startswith("```"):
            in_code = not in_code
        elif not in_code and not line.startswith("    "):
            yield number, line


def anchors(page: Path) -> set[str]:
    titles = (line.lstrip("# ") for _, line in prose_lines(page) if line.startswith("#"))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def check_links(page: Path, line: str) -> Iterator[str]:
    for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", line):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists():
            yield f"no file {name}"
        elif anchor and anchor not in anchors(target):
            yield f"no heading {link}"


def check_user_paths(root: Path, line: str) -> Iterator[str]:
    for name in PATH.findall(line):
        if name.startswith(FOLDERS) and not (root / name).exists():
            yield f"no file {name}"


def check_maintainer_names(root: Path, line: str, code: str) -> Iterator[str]:
    files: list[Path] = []
    for name in PATH.findall(line):
        found = [path for path in (root / name, root / "src" / name) if path.exists()]
        files += [path for path in found if path.is_file()]
        if not found:
            yield f"no file {name}"
    scope = "".join(map(Path.read_text, files)) if files and line.startswith("|") else code
    for name in re.findall(r"`(\w+)\(\)`", line):
        if not re.search(rf"\b{name}\(", scope):
            yield f"no function {name}"
    for name in re.findall(r"`(?:struct |enum )?(\w+_\w+)`", line):
        if not re.search(rf"\b{name}\b", code):
            yield f"no name {name}"


def main() -> int:
    root = Path(sys.argv[1])
    sources = (path for pattern in CODE for path in root.glob(pattern))
    code = "".join(path.read_text(errors="replace") for path in sources if path.is_file())
    status = 0
    for page in [*root.glob("*.md"), *root.glob("docs/*.md")]:
        for number, line in prose_lines(page):
            faults = list(check_links(page, line))
            if page.name in FOR_MAINTAINERS:
                faults += check_maintainer_names(root, line, code)
            elif page.name != "CHANGELOG.md":  # it names files that have gone
                faults += check_user_paths(root, line)
            for fault in faults:
                print(f"{page.relative_to(root)}:{number}: {fault}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
