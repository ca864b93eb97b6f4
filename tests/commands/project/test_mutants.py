"""The lists of `./dev mutants` keep up with the source. The mutants themselves are too slow to run here."""

import re
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[2] / "mutants"))
import mutants  # noqa: E402

# A call, and not a declaration or a definition, which starts its line with a type.
ORDERING = r"fence_full|fence|asm_store_load_fence|serialize_all_cores|handshake_all|handshake_one|world_stop"
RELEASE = r"(?:byte|u16|u32|word|pointer)_store_release"
FOLDERS = {"vm": ORDERING, "logging": ORDERING} | {
    folder: f"{ORDERING}|{RELEASE}" for folder in ("support", "gc", "classloading", "codecache")
}


def calls(source, names):
    for line in re.finditer(r".*", source):
        code = line[0].split("//")[0]
        body = 0 if code.startswith(" ") else code.find("{")
        for call in re.finditer(rf"\b({names})\(", code):
            if 0 <= body < call.start():
                yield line.start() + call.start()


def test_each_edit_applies_and_changes_the_source(top):
    listed = mutants.read_all()
    assert len({mutant.name for mutant in listed}) == len(listed)
    for mutant in listed:
        source = (top / mutant.file).read_text()
        assert mutant.apply(source) != source, mutant.name


def test_each_fence_and_handshake_has_a_mutant(top):
    listed, lacking, count = mutants.read_all(), [], 0
    for folder, names in FOLDERS.items():
        for path in (top / folder).rglob("*.[ch]"):
            source = path.read_text()
            spans = [mutant.span(source) for mutant in listed if top / mutant.file == path]
            for at in calls(source, names):
                count += 1
                if not any(start <= at < end for start, end in spans):
                    lacking.append(f"{path.relative_to(top)}:{source.count(chr(10), 0, at) + 1}")
    assert count > 50 and not lacking, "add a mutant for each of these to tests/mutants/"


@pytest.mark.parametrize("source, count", [("void f(void) { g(); }\n", 0), ("void f(void) {\n    h(); h();\n}\n", 2)])
def test_an_edit_that_has_no_single_place_is_refused(source, count):
    mutant = mutants.Mutant("probe", "list", "a.c", old="h();", within="f")
    with pytest.raises(mutants.ListError, match=f"{count} times"):
        mutant.apply("void e(void) {\n    h();\n}\n" + source)
