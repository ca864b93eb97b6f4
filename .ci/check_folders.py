#!/usr/bin/env python3
"""Check that the named C files include only what their folder may. Paths are relative to the top of the project."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# For each folder, the order of those inside it. Each may include only itself and earlier ones. Folders that are
# joined by "|" may not include each other. A file that lies beside the inner folders, such as gc/access.h, has no
# place in their order, so the check goes on to what it includes.
ORDERS = {
    ".": "support logging gc classloading codecache vm examples bench tests",
    "gc": "heap mark evacuate observe control",
    "classloading": "parts link parse verify",
    "vm": "runtime interpreter|compiler diagnostics jdk tools launcher",
}
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)[">]')


def room_of(path: Path, folder: str) -> str | None:
    """The folder directly inside `folder` that holds the file, if there is one."""
    parts = path.relative_to(folder).parts if path.is_relative_to(folder) else ()
    return parts[0] if len(parts) > 1 else None


def rank_of(room: str, folder: str) -> int | None:
    return next((rank for rank, names in enumerate(ORDERS[folder].split()) if room in names.split("|")), None)


def includes(source: Path) -> Iterator[tuple[int, Path, bool]]:
    """Each line's number, its header, and whether that is quoted."""
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), start=1):
        if include := INCLUDE.match(line):
            yield number, Path(include[2]), include[1] == '"'


def rooms_reached(header: Path, folder: str) -> Iterator[str]:
    if room := room_of(header, folder):
        yield room
    elif folder != "." and header.parent == Path(folder) and header.is_file():
        for _, included, _ in includes(header):
            yield from rooms_reached(included, folder)


def objection(source: Path, header: Path, quoted: bool) -> str | None:
    """Says why `source` may not include `header`, if it may not."""
    if ".." in header.parts or (quoted and rank_of(header.parts[0], ".") is None):
        return "include by the path from the top of the project"
    for folder in ORDERS:
        if not (own := room_of(source, folder)):
            continue
        if (own_rank := rank_of(own, folder)) is None:
            return f"{Path(folder, own)}/ has no place in the order of folders"
        for other in rooms_reached(header, folder):
            if other != own and (rank := rank_of(other, folder)) is not None and rank >= own_rank:
                return (
                    f"{Path(folder, own)}/ may not depend on {Path(folder, other)}/; declare what it needs in a host.h"
                )
    return None


def violations(source: Path) -> Iterator[str]:
    for number, header, quoted in includes(source):
        if why := objection(source, header, quoted):
            yield f"{source}:{number}: {header}: {why}"


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(f"Usage: {sys.argv[0]} FILE...\n{__doc__}")
    found = [violation for name in sys.argv[1:] for violation in violations(Path(name))]
    for violation in found:
        print(violation)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
