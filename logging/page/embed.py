#!/usr/bin/env python3
"""Usage: embed.py OUTPUT.c PAGE.html FILE...

Makes the page self-contained, and writes it as the two C strings between which the VM puts a trace. The style sheets
and scripts go in in the order given. Modules are joined into one, so each must follow those that it imports.
"""

import re
import sys
from pathlib import Path


def joined(files: list[Path], suffix: str) -> str:
    text = "\n".join(file.read_text(encoding="utf-8") for file in files if file.suffix == suffix)
    if re.search(r"</(script|style)|<!--", text, re.I):
        sys.exit(f"a {suffix} file has text that would end its element")
    return text


def c_string(name: str, text: str) -> str:
    plain = set(range(32, 127)) - set(b'"\\?')
    lines = ("".join(chr(c) if c in plain else f"\\{c:03o}" for c in line) for line in text.encode().splitlines(True))
    return f"const char {name}[] =\n" + "\n".join(f'"{line}"' for line in lines) + ";\n"


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    output, page, *files = map(Path, sys.argv[1:])
    vendored = [file for file in files if "vendor" in file.parts[-3:]]
    own = [file for file in files if file not in vendored]
    parts = {
        "styles": f"<style>\n{joined(files, '.css')}</style>",
        "libraries": f"<script>\n/*\n{joined(vendored, '')}*/\n{joined(vendored, '.js')}</script>",
        "modules": '<script type="module">\n'
        + re.sub(r"^import [^;]*;\n|^export ", "", joined(own, ".js"), flags=re.M)
        + "</script>",
    }
    text = re.sub(r"<!-- (\w+) -->", lambda mark: parts[mark[1]], page.read_text(encoding="utf-8"))
    before, after = text.split("@TRACE@")
    strings = c_string(f"{output.stem}_before_trace", before) + c_string(f"{output.stem}_after_trace", after)
    output.write_text(strings, encoding="ascii")


if __name__ == "__main__":
    main()
