#!/usr/bin/env python3
"""Check that the named C files include only what their folder may. Paths are relative to the top of the project."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each may include only itself and those before it.
LAYERS = ["support", "logging", "gc", "classloading", "codecache", "vm", "examples", "bench", "tests"]
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)[">]')


def objection(source: Path, header: Path, quoted: bool) -> str | None:
    """Says why `source` may not include `header`, if it may not."""
    own, other = source.parts[0], header.parts[0]
    if ".." in header.parts or (quoted and other not in LAYERS):
        return "include by the path from the top of the project"
    if own not in LAYERS:
        return f"{own}/ has no place in the order of folders"
    if other in LAYERS and LAYERS.index(other) > LAYERS.index(own):
        return f"{own}/ may not depend on {other}/; declare what it needs in its host.h"
    if header.is_relative_to("vm/launcher") and own == "vm" and not source.is_relative_to("vm/launcher"):
        return "nothing may depend on the launcher"
    return None


def violations(source: Path) -> Iterator[str]:
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), start=1):
        if (include := INCLUDE.match(line)) and (why := objection(source, Path(include[2]), include[1] == '"')):
            yield f"{source}:{number}: {include[2]}: {why}"


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(f"Usage: {sys.argv[0]} FILE...\n{__doc__}")
    found = [violation for name in sys.argv[1:] for violation in violations(Path(name))]
    for violation in found:
        print(violation)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
