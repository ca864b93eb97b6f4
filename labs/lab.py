#!/usr/bin/env python3
"""Labs in which a student writes one function of the collector. docs/lessons/labs.md describes them.

    ./dev lab start NAME FOLDER     make a working copy without that function's body
    ./dev lab check [--json]        in the copy: build it, and grade it
"""

import argparse
import configparser
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from dataclasses import asdict, dataclass
from pathlib import Path

TOP = Path(__file__).resolve().parents[1]
sys.path.append(str(TOP / "tests/mutants"))
from mutants import function_span  # noqa: E402

STATE, BUILD, RECORDING = ".lab.json", "build-lab", "failure.html"
NAMES = sorted(path.stem for path in TOP.glob("labs/*.ini"))
CHECK_SECONDS = 20


class LabError(Exception):
    """Something that the user can put right."""


@dataclass
class Check:
    name: str
    test: str  # A folder of tests/, and a filter for its Criterion program.
    failure: str
    least_share_of_score: str = ""  # Of what the real function scores.

    @property
    def program(self) -> str:
        folder = self.test.split()[0]
        return f"tests/{folder}/{folder}-tests"


@dataclass
class Lab:
    name: str
    checks: list[Check]
    lesson: str
    file: str
    function: str
    contract: str
    placeholder: str = ""


@dataclass
class Mark:
    check: str
    passed: bool
    explanation: str
    evidence: str


def read_lab(name: str) -> Lab:
    sections = configparser.ConfigParser(interpolation=None, delimiters=("=",))
    sections.read(TOP / f"labs/{name}.ini")
    checks = [Check(each, **sections[each]) for each in sections.sections() if each != "lab"]
    return Lab(name, checks, **sections["lab"])


def with_body(source: str, lab: Lab, body: str) -> str:
    start, end = function_span(source, lab.function)
    if start == end:
        raise LabError(f"{lab.file} has no function {lab.function}()")
    opening = source.index("{", start)
    return f"{source[:opening]}{{\n{textwrap.indent(body.rstrip(), '    ')}\n}}{source[end:]}"


def execute(folder: Path, *command: str, seconds: float | None = None, **environment: str) -> tuple[bool, str]:
    limit = ["timeout", "-s", "KILL", str(seconds)] if seconds else []
    done = subprocess.run(
        [*limit, *command], cwd=folder, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    ending = f"It had not ended after {seconds} s.\n" if seconds and done.returncode == -9 else ""
    return done.returncode == 0, done.stdout.decode(errors="replace") + ending


def build(folder: Path, lab: Lab) -> None:
    options = ["-Dtests=enabled", "-Dchecked=true", "-Doptimization=1", "-Dwerror=false"]
    setup = [] if (folder / BUILD / "build.ninja").exists() else [["meson", "setup", BUILD, *options]]
    for command in [*setup, ["ninja", "--quiet", "-C", BUILD, *{check.program for check in lab.checks}]]:
        succeeded, output = execute(folder, *command)
        if not succeeded:
            raise LabError("It does not build:\n" + re.sub(r"(?m)^(FAILED:|cc |ccache |ninja:).*\n", "", output))


def run_check(folder: Path, check: Check, **environment: str) -> tuple[bool, str]:
    command = [f"{BUILD}/{check.program}", "--jobs=1", "--filter", check.test.split()[1]]
    passed, output = execute(folder, *command, seconds=CHECK_SECONDS, **environment)
    if "Tested: 0 " in output:
        raise LabError(f"there is no test '{check.test}'")
    return passed, output


def score_in(output: str) -> int:
    found = re.search(r"Score: (-?\d+)", output)
    return int(found[1]) if found else 0


def begin(folder: Path, lab: Lab) -> None:
    """Scores the real function, and then takes its body out."""
    build(folder, lab)
    scores = {check.name: score_in(run_check(folder, check)[1]) for check in lab.checks if check.least_share_of_score}
    (folder / STATE).write_text(json.dumps({"format": "rapidan lab", "version": 1, "lab": lab.name, "scores": scores}))
    contract = textwrap.indent(f"LAB: {lab.contract}", "// ")
    path = folder / lab.file
    path.write_text(with_body(path.read_text(), lab, f"{contract}\n{lab.placeholder}"))


def copy_source(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise LabError(f"'{folder}' is already in use; name a new or empty folder")
    if (TOP / STATE).exists():
        raise LabError("this is a lab's copy, which lacks a function; start the next lab from the original")
    if folder.resolve().is_relative_to(TOP):
        raise LabError(f"'{folder}' lies inside the source; name a folder outside it")
    shutil.copytree(TOP, folder, ignore=lambda where, names: unwanted(Path(where), names), dirs_exist_ok=True)


def unwanted(folder: Path, names: list[str]) -> list[str]:
    return [name for name in names if name == ".git" or (folder / name / "meson-private").exists()]


def mark(folder: Path, check: Check, real_score: int) -> Mark:
    passed, output = run_check(folder, check)
    lines = [re.sub(r"^\[----\] *", "", line) for line in output.splitlines() if not re.match(r"\[(=|FAIL|PASS)", line)]
    if check.least_share_of_score:
        least = round(real_score * float(check.least_share_of_score))
        lines.append(f"The built-in policy scores {real_score}, and {least} passes.")
        passed = passed and score_in(output) >= least
    evidence = "\n".join(filter(None, lines[:20])) if check.least_share_of_score or not passed else ""
    return Mark(check.name, passed, "" if passed else " ".join(check.failure.split()), evidence)


def grade(folder: Path) -> tuple[Lab, list[Mark]]:
    """Leaves a recording of the first check that fails."""
    if not (folder / STATE).exists():
        raise LabError("this is no lab's copy; make one with ./dev lab start, and run its own ./dev")
    state = json.loads((folder / STATE).read_text())
    lab = read_lab(state["lab"])
    (folder / RECORDING).unlink(missing_ok=True)
    build(folder, lab)
    marks = [mark(folder, check, state["scores"].get(check.name, 0)) for check in lab.checks]
    for check in [check for check, given in zip(lab.checks, marks) if not given.passed][:1]:
        run_check(folder, check, RAPIDAN_TEST_RECORDING=RECORDING)
    return lab, marks


def print_marks(marks: list[Mark]) -> None:
    for each in marks:
        print(f"{'ok  ' if each.passed else 'FAIL'} {each.check}")
        for text in filter(None, [textwrap.fill(each.explanation, 100), each.evidence]):
            print(textwrap.indent(text, " " * 5))
    print(f"{sum(each.passed for each in marks)} of {len(marks)} checks pass.")
    if (TOP / RECORDING).exists():
        print(f"A recording of the first failure is in {TOP / RECORDING}")


def main() -> int:
    parser = argparse.ArgumentParser("./dev lab", description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    start = commands.add_parser("start")
    start.add_argument("name", choices=NAMES)
    start.add_argument("folder", type=Path)
    commands.add_parser("check").add_argument("--json", action="store_true", help="print the marks as JSON")
    options = parser.parse_args()
    if options.command == "start":
        lab = read_lab(options.name)
        copy_source(options.folder)
        print("Building the copy once, so that checks are quick.", flush=True)
        begin(options.folder, lab)
        print(f"Read docs/lessons/{lab.lesson}, and write {lab.function}() in {options.folder / lab.file}. Then:")
        print(f"    {shlex.quote(str(options.folder.resolve() / 'dev'))} lab check")
        return 0
    lab, marks = grade(TOP)
    passed = all(each.passed for each in marks)
    if options.json:
        heading = {"format": "rapidan lab marks", "version": 1, "lab": lab.name, "passed": passed}
        print(json.dumps(heading | {"checks": [asdict(each) for each in marks]}, indent=1))
    else:
        print_marks(marks)
    return 0 if passed else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (LabError, OSError) as error:
        print(f"lab: {error}", file=sys.stderr)
        sys.exit(2)
