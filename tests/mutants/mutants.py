"""The lists of mutants in this folder: reading them, and making each one's edit."""

import configparser
import re
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOP = HERE.parents[1]
BARE_ACCESS = '#include "tests/mutants/bare_access.h"\n'


class ListError(Exception):
    """A list is wrong, or the source has moved on from it."""


@dataclass
class Mutant:
    name: str
    group: str
    file: str
    old: str
    new: str = ""
    within: str = ""  # The function, if `old` is not unique in the file.
    killed_by: str = ""
    survives: str = ""  # Why no test can fail.
    tries: int = 1

    def span(self, source: str) -> tuple[int, int]:
        """Where `old` is. Any white space matches any other, so that formatting does not matter."""
        start, end = function_span(source, self.within) if self.within else (0, len(source))
        pattern = re.compile(r"\s+".join(map(re.escape, self.old.split())))
        found = [match.span() for match in pattern.finditer(source, start, end)]
        if len(found) != 1:
            raise ListError(f"{self.name}: {self.file} has its text {len(found)} times: {self.old}")
        return found[0]

    def apply(self, source: str) -> str:
        start, end = self.span(source)
        return (BARE_ACCESS if "BARE_" in self.new else "") + source[:start] + self.new + source[end:]


def function_span(source: str, name: str) -> tuple[int, int]:
    definition = re.search(rf"^\w[^;\n]*\b{name}\([^;{{]*\) {{(.*}}$|(?s:.*?)^}})", source, re.M)
    return definition.span() if definition else (0, 0)


def read_list(path: Path) -> list[Mutant]:
    sections = configparser.ConfigParser(interpolation=None, delimiters=("=",), comment_prefixes=("#",))
    sections.read(path)
    mutants = []
    for name in sections.sections():
        fields = dict(sections[name])
        tries = int(fields.pop("tries", 1))
        mutants.append(Mutant(name, path.stem, tries=tries, **fields))
        if ("killed_by" in fields) == ("survives" in fields):
            raise ListError(f"{name}: it needs either `killed_by` or `survives`")
    return mutants


def read_all() -> list[Mutant]:
    return [mutant for path in sorted(HERE.glob("*.ini")) for mutant in read_list(path)]
