"""Runs Java programs on HotSpot and on rapidan, and compares their stdout and exit codes."""

import argparse
import contextlib
import difflib
import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

LIBRARY = Path(__file__).resolve().parent / "lib"
API = LIBRARY.parents[2] / "api"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rapidan" / "tests-v1"
TIMEOUT_SECONDS, THREAD_DUMP_SECONDS, CRASH_REPORT_SECONDS = 60, 1, 10
MODES: dict[str, list[str]] = {
    "default": [],
    "int": ["-Xint"],
    "stress": ["-XX:+StressGC", "-XX:+VerifyGC"],
    "comp": ["-Xcomp", "-Xmx1g"],  # Its references are not shifted, as those of a larger heap are.
    "deopt": ["-Xcomp", "-XX:+StressDeoptimization"],
}
# They measure, or use flags that java lacks. test_lessons.py runs them.
ONLY_IN_LESSONS = ("LessonDirectClosure", "LessonLeak", "LessonTradeOff")
KNOWN_VERSIONS = (17, 21, 25)
NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED"  # Without it, JDK 25 warns of each library that is loaded.


def version_of(home: Path) -> int:
    """Such as 21; zero if that is no JDK."""
    release = home / "release"
    is_jdk = (home / "bin/javac").exists() and release.exists()
    found = re.search(r'JAVA_VERSION="(\d+)', release.read_text()) if is_jdk else None
    return int(found[1]) if found else 0


@functools.cache
def jdks() -> dict[int, Path]:
    """One of each known version that is installed. The first is the one that rapidan would choose."""
    on_path = shutil.which("javac")
    homes = [Path(os.environ["JAVA_HOME"])] if os.environ.get("JAVA_HOME") else []
    homes += [Path(on_path).resolve().parents[1]] if on_path else []
    found: dict[int, Path] = {}
    for home in homes + sorted(Path("/usr/lib/jvm").glob("*"), key=version_of, reverse=True):
        if version_of(home) in KNOWN_VERSIONS:
            found.setdefault(version_of(home), home.resolve())
    if not found:
        sys.exit("The tests need a JDK 17, 21 or 25: install default-jdk-headless, or set JAVA_HOME.")
    return found


def jdk() -> Path:
    """The JDK whose `java` is the oracle, and on which rapidan runs."""
    return next(iter(jdks().values()))


def jdk_version() -> int:
    return next(iter(jdks()))


ENVIRONMENT = {name: value for name, value in os.environ.items() if not re.search("JAVA_.*OPTIONS|CLASSPATH", name)} | {
    "JAVA_HOME": str(jdk()),
    "LC_ALL": "C.UTF-8",
    "TZ": "UTC",
    "ASAN_OPTIONS": "abort_on_error=1",
    "TSAN_OPTIONS": f"halt_on_error=1:suppressions='{LIBRARY.parent}/races.supp'",
    "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
}


@dataclass
class Outcome:
    exit_code: int | None  # None: it ran out of time.
    stdout: str
    stderr: str

    def ending(self) -> str:
        if self.exit_code is None:
            return "timed out"
        return f"exit {self.exit_code}" if self.exit_code >= 0 else signal.Signals(-self.exit_code).name


def execute(command: list[str], timeout: float) -> Outcome:
    """Runs a command in an empty folder, and leaves none of its processes behind."""
    with tempfile.TemporaryDirectory(prefix="rapidan-test-") as folder, subprocess.Popen(
        ["setpriv", "--pdeathsig", "KILL", *command],  # In a session of its own, it would not hear an interrupt.
        cwd=folder,
        env=ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        errors="backslashreplace",
        start_new_session=True,
    ) as child:
        try:
            stdout, stderr = child.communicate(timeout=timeout)
            return Outcome(child.returncode, stdout, stderr)
        except subprocess.TimeoutExpired:
            # A thread dump and a crash report show where it hung.
            for number, seconds in [(signal.SIGQUIT, THREAD_DUMP_SECONDS), (signal.SIGABRT, CRASH_REPORT_SECONDS)]:
                os.killpg(child.pid, number)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    return Outcome(None, *child.communicate(timeout=seconds))
            os.killpg(child.pid, signal.SIGKILL)
            return Outcome(None, *child.communicate())


def fingerprint(texts: list[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


class Program:
    """A source file with a main class of the same name. Comments such as `// flags: -Xmx32m` say how to run it."""

    def __init__(self, source: Path, arguments: list[str] | None = None, checks_itself: bool = False) -> None:
        self.source = source.resolve()
        self.name = f"{self.source.parent.name}/{source.stem}"
        self.text = source.read_text(encoding="utf-8")
        self.libraries = [LIBRARY, self.source.parent / "lib"]
        # Stepping needs rapidan, so java cannot be the oracle: such a program checks itself.
        self.checks_itself = checks_itself or "import rapidan.Collector" in self.text
        self.arguments = arguments or self.stated("args")
        if "import rapidan." in self.text:
            self.libraries.append(API)
        helpers = [path.read_text() for library in self.libraries for path in sorted(library.rglob("*.java"))]
        self.folder = CACHE / f"{source.stem}-{fingerprint([(jdk() / 'release').read_text(), self.text, *helpers])}"

    def stated(self, key: str) -> list[str]:
        return [word for line in re.findall(rf"^// {key}: (.*)$", self.text, re.M) for word in shlex.split(line)]

    def suits_the_jdk(self) -> bool:
        return not self.stated("jdks") or str(jdk_version()) in self.stated("jdks")

    def is_preview(self) -> bool:
        return str(jdk_version()) in self.stated("preview")

    def javac_arguments(self, output: Path) -> list[str]:
        flags = self.stated("flags")
        exports = [flag for flag in flags if flag.startswith("--add-exports=")]
        options = ["-g", "-Xlint:none,-removal", "-proc:none", "-XDignore.symbol.file", "-encoding", "UTF-8", *exports]
        options += ["--enable-preview", "--source", str(jdk_version())] if self.is_preview() else []
        paths = ["-sourcepath", ":".join(map(str, self.libraries)), "-cp", self.class_path(output), "-d", str(output)]
        return [*options, *self.stated("javac"), *paths, str(self.source)]

    def class_path(self, classes: Path) -> str:
        return ":".join([str(classes), *self.stated("jars")])

    def command(self, vm: list[str]) -> list[str]:
        flags = [*self.stated("flags"), *(["--enable-preview"] if self.is_preview() else [])]
        return [*vm, *flags, "-cp", self.class_path(self.folder), self.source.stem, *self.arguments]

    def expected(self, timeout: float = TIMEOUT_SECONDS) -> Outcome:
        """What HotSpot does. Only a run that ends as the program says it should is kept."""
        stored = self.folder / f"expected-{fingerprint(self.arguments)}.json"
        if stored.exists():
            return Outcome(**json.loads(stored.read_text()))
        # HotSpot's compiled code would otherwise drop the message and trace of an exception that it throws often.
        java = [str(jdk() / "bin/java"), "-XX:-OmitStackTraceInFastThrow", *self.stated("java")]
        outcome = execute(self.command(java), timeout)
        if self.is_sound(outcome):
            draft = stored.with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps(vars(outcome)))
            draft.replace(stored)
        return outcome

    def is_sound(self, reference: Outcome) -> bool:
        """A program that prints nothing, or fails by accident, would agree with a VM that does the same."""
        return bool(reference.stdout) and [str(reference.exit_code)] == (self.stated("exit") or ["0"])


def select(names: list[str]) -> list[Path]:
    """The sources of the named tests, folders and files; of all tests and bundled programs, if none is named."""
    known = sorted(path for path in LIBRARY.parent.glob("*/*.java") if path.parent != LIBRARY)
    known += [path for path in sorted(API.parent.glob("programs/*.java")) if path.stem not in ONLY_IN_LESSONS]
    chosen = []
    for name in names:
        matches = [path for path in known if name in (path.stem, path.parent.name, f"{path.parent.name}/{path.stem}")]
        if not matches and not Path(name).is_file():
            sys.exit(f"There is no test, folder of tests or file called '{name}'.")
        chosen += matches or [Path(name)]
    return list(dict.fromkeys(chosen)) or known


def compile_missing(programs: list[Program]) -> None:
    """Gives each program that compiles its folder. The cache is shared, so a folder appears whole or not at all."""
    missing = [program for program in programs if not program.folder.exists()]
    if not missing:
        return
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        drafts = [Path(scratch, str(number)) for number in range(len(missing))]
        lines = "".join("\t".join(program.javac_arguments(draft)) + "\n" for program, draft in zip(missing, drafts))
        javac = [
            str(jdk() / "bin/java"),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            str(LIBRARY / "CompileEach.java"),
        ]
        codes = subprocess.run(javac, input=lines, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT, check=True)
        for program, draft, code in zip(missing, drafts, codes.stdout.split()):
            if code == "0" and not program.folder.exists():
                draft.rename(program.folder)


def own_complaints(program: Program, vm: list[str], timeout: float) -> list[str]:
    command = program.command(vm)
    actual = execute(command, timeout)
    if program.is_sound(actual):
        return []
    return [
        f"{actual.ending()}: {shlex.join(command)}",
        *actual.stdout.splitlines()[-3:],
        *actual.stderr.splitlines()[:14],
    ]


def differences(program: Program, vm: list[str], timeout: float) -> list[str]:
    """Lines that explain how the VM departs from HotSpot; none if it does not."""
    if not program.folder.exists():
        return ["it does not compile"]
    if program.checks_itself:
        return own_complaints(program, vm, timeout)
    expected = program.expected(timeout)
    if not program.is_sound(expected):
        problem = f"a bad test: on java, {expected.ending()} after {len(expected.stdout)} characters"
        return [problem, *expected.stdout.splitlines()[-3:], *expected.stderr.splitlines()[:12]]
    command = program.command(vm)
    actual = execute(command, timeout)
    if (actual.exit_code, actual.stdout) == (expected.exit_code, expected.stdout):
        return []
    diff = difflib.unified_diff(expected.stdout.split("\n"), actual.stdout.split("\n"), n=0, lineterm="")
    changed = [line[:240] for line in list(diff)[2:] if not line.startswith("@@")]
    errors = [line[:240] for line in actual.stderr.splitlines()]
    return [f"{actual.ending()} (- java, + rapidan): {shlex.join(command)}", *changed[:12], *errors[:14]]


def argument_parser(description: str | None, modes: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the folder that holds rapidan")
    parser.add_argument("--mode", default=modes, help=f"some of {','.join(MODES)} (default: {modes})")
    parser.add_argument("--flags", default="", help="more VM options, as in --flags='-Xss1m -ea'")
    parser.add_argument("--jobs", type=int, default=2, help="runs at a time")
    parser.add_argument("--timeout", type=float, default=TIMEOUT_SECONDS, help="seconds for one run")
    parser.add_argument("--reference", action="store_true", help="only show what java prints")
    return parser


def show_references(programs: list[Program]) -> int:
    for program in programs:
        if program.folder.exists():
            expected = program.expected()
            print(f"== {program.name}: {expected.ending()}\n{expected.stdout}{expected.stderr}", end="")
    return 0 if all(program.folder.exists() and program.is_sound(program.expected()) for program in programs) else 1


def rapidan_in(build: Path) -> Path:
    rapidan = build.resolve() / "rapidan"
    if not rapidan.exists():
        sys.exit(f"There is no {rapidan}; build it, or name its folder with --build.")
    return rapidan


def report(program: Program, label: str, vm: list[str], timeout: float) -> bool:
    """Runs the program, prints a line for it and whatever went wrong, and says whether it passed."""
    start = time.monotonic()
    problems = differences(program, vm, timeout)
    headline = f"{'FAIL' if problems else 'ok  '} {program.name:36} {label:8}{time.monotonic() - start:6.1f} s"
    print("\n     ".join([headline, *problems]) + "\n", end="", flush=True)
    return not problems


def summarize(verdicts: list[bool]) -> int:
    print(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
    return 0 if verdicts and all(verdicts) else 1


def compare_all(programs: list[Program], options: argparse.Namespace) -> int:
    """Runs each program in each mode, prints a line for each run and the totals, and returns the exit code."""
    modes = options.mode.split(",")
    if unknown := [mode for mode in modes if mode not in MODES]:
        sys.exit(f"There is no mode '{unknown[0]}'; choose from {', '.join(MODES)}.")
    programs = [program for program in programs if program.suits_the_jdk()]
    compile_missing(programs)
    if options.reference:
        return show_references(programs)
    rapidan, flags = str(rapidan_in(options.build)), shlex.split(options.flags)

    def check(program: Program) -> list[bool]:
        return [report(program, mode, [rapidan, *MODES[mode], *flags], options.timeout) for mode in modes]

    with ThreadPoolExecutor(options.jobs) as pool:
        return summarize([verdict for verdicts in pool.map(check, programs) for verdict in verdicts])
