#!/usr/bin/env python3
"""Usage: bundle.py JAVAC API_JAR INDEX CLASSES SOURCE...

Compiles the bundled programs into the folder CLASSES, and writes the INDEX that vm/launcher/programs.c reads."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

INDEX_HEADER = "rapidan programs 1"


def index_line(source: Path) -> str:
    """The name, the VM options of a `// flags:` comment, and the first paragraph of the class's comment."""
    text = source.read_text(encoding="utf-8")
    flags = re.search(r"^// flags: (.*)$", text, re.M)
    summary = re.search(r"^/\*\*\n \* (.*?)\n \*[/\n]", text, re.M | re.S)
    if not summary:
        sys.exit(f"{source}: the class needs a comment that says what the program shows")
    return "\t".join([source.stem, flags[1] if flags else "", summary[1].replace("\n * ", " ")])


def main() -> int:
    if len(sys.argv) < 6:
        sys.exit(__doc__)
    javac, api_jar, index, classes, *sources = sys.argv[1:]
    shutil.rmtree(classes, ignore_errors=True)
    Path(index).write_text("\n".join([INDEX_HEADER, *(index_line(Path(name)) for name in sources), ""]), "utf-8")
    options = ["-J-XX:TieredStopAtLevel=1", "-g", "-encoding", "UTF-8", "-d", classes]
    return subprocess.run([javac, "--release", "17", "-cp", api_jar, *options, *sources], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
