"""Runs the commands of docs/lessons/ and docs/api.md, and holds what they print and name to the text."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[3] / "docs"
PAGES = sorted(DOCS.glob("lessons/*.md"))
STOPPED = "The verifier stops this run"
EXAMPLES = [
    pytest.param(shlex.split(command), shown, id=f"{page.stem}: {command}")
    for page in PAGES
    for command, shown in re.findall(r"```sh\n(.*?)\n```\n(?:\n```text\n(.*?)\n```)?", page.read_text(), re.S)
]
BREAKS = [example for example in EXAMPLES if STOPPED in example.values[1]]


def assert_shows(output, shown):
    """Each line comes in order. An address may differ, but is the same wherever the text has the same one."""
    lines, addresses = iter(output.splitlines()), {}
    for line in shown.splitlines():
        pattern = re.sub(r"(region|nmethod)\\ \d+", r"\1 \\d+", re.escape(line)).replace("…", ".*")
        pattern = re.sub(r"(0x|@)[0-9a-f]+", r"(\1[0-9a-f]+)", pattern)
        match = line in ("", "…") or next(filter(None, map(re.compile(pattern).fullmatch, lines)), None)
        assert match, f"no line like\n{line}\nin its place in\n{output}"
        for index, address in enumerate(re.findall(r"(?:0x|@)[0-9a-f]+", line), 1):
            assert addresses.setdefault(address, match[index]) == match[index], f"{line}\nin\n{output}"
    assert len(set(addresses.values())) == len(addresses), output


@pytest.fixture
def typed(run, build):
    def typed(command, shown, *options):
        program = build / command[0].removeprefix("build/")
        done = run(program, *options, *command[1:], code=4 if STOPPED in shown else 0)
        assert shown, "the text must say what the command prints"
        assert_shows(done.stdout + done.stderr, shown)
        return done

    return typed


@pytest.mark.parametrize("command, shown", EXAMPLES)
def test_a_command_prints_what_its_lesson_shows(typed, command, shown):
    typed(command, shown)


@pytest.mark.parametrize("command, shown", BREAKS)
def test_a_broken_run_fails_every_time_and_is_explained(typed, top, command, shown):
    assert [command[0], *command[2:]] in [example.values[0] for example in EXAMPLES], "it is also shown unbroken"
    for _ in range(3):
        errors = typed(command, shown).stderr
        assert (top / re.search(r"See (\S+)\.$", errors)[1]).is_file()
        assert "internal error" not in errors and "Registers" not in errors


@pytest.mark.parametrize("mode", ["-Xint", "-XX:CompileOnly=Hot::*"])
@pytest.mark.parametrize("safeguard", ["marking-barrier", "load-barrier"])
def test_a_barrier_is_off_in_the_interpreter_and_in_compiled_code(run, build, stepping, safeguard, mode):
    command = [build / "rapidan", mode, "-XX:+EvacuateEveryRegion", "-cp", stepping, "Hot"]
    assert run(*command).stdout == f"compiled: {str(mode != '-Xint').lower()}\n1\n"
    assert "the Hot$Cell at" in run(command[0], f"-XX:Break={safeguard}", *command[1:], code=4).stderr


def test_a_program_that_trips_before_the_verifier_is_explained_too(run, build, stepping):
    options = ["-Xint", "-XX:Break=load-barrier", "-XX:+EvacuateEveryRegion", "-cp", stepping]
    errors = run(build / "rapidan", *options, "Hot", "call", code=4).stderr
    assert "tripped before the verifier" in errors and "The load barrier is off" in errors


def test_an_unknown_safeguard_lists_those_that_the_lessons_break(rapidan):
    known = rapidan("-XX:Break=brakes", "-version", code=1).stdout.split("Choose one of:")[1].split()
    assert {f"-XX:Break={name}" for name in known} == {example.values[0][1] for example in BREAKS}


@pytest.mark.parametrize("page", [*PAGES, DOCS / "api.md"], ids=lambda page: page.stem)
def test_the_files_and_functions_that_a_page_names_exist(top, page):
    text = page.read_text()
    for link in re.findall(r"\]\((.*?)\)", text):
        assert (page.parent / link).exists(), link
    sources = re.findall(r"`(\w+/[\w/]+\.(?:c|h|java))`", text)
    code = "".join((top / source).read_text() for source in sources)
    for name in re.findall(r"`([a-z]+(?:_[a-z]+)+\()\)`", text):
        assert name in code, name


@pytest.fixture(scope="module")
def stepping(tmp_path_factory, jdk, build):
    """A class path with the API, Hot, and the example of docs/api.md."""
    folder, jar = tmp_path_factory.mktemp("stepping"), build / "api/rapidan.jar"
    (folder / "Step.java").write_text(re.search(r"```java\n(.*?)```", (DOCS / "api.md").read_text(), re.S)[1])
    sources = [folder / "Step.java", Path(__file__).parent / "Hot.java"]
    subprocess.run([jdk / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-cp", jar, "-d", folder, *sources], check=True)
    return f"{folder}:{jar}"


def test_the_example_of_the_api_steps_on_rapidan_and_says_so_elsewhere(run, build, jdk, stepping):
    assert run(build / "rapidan", "-XX:+EvacuateEveryRegion", "-cp", stepping, "Step").stdout == "true\ntrue\nfalse\n"
    errors = run(jdk / "bin/java", "-cp", stepping, "Step", code=1).stderr
    assert "UnsupportedOperationException: rapidan.Collector needs rapidan" in errors


def test_a_copy_of_a_lesson_needs_only_the_jar(run, build, jdk, top, tmp_path):
    jar = build / "api/rapidan.jar"
    for source in top.glob("programs/Lesson*.java"):
        (tmp_path / source.name).write_text(source.read_text().replace("the count", "my count"))
    run(jdk / "bin/javac", "-cp", jar, *tmp_path.glob("*.java"))
    assert "my count" in run(build / "rapidan", "-XX:+EvacuateEveryRegion", "-cp", f"{jar}:.", "LessonCodeRoots").stdout


def test_without_concurrent_cycles_a_full_heap_stops_the_world(run, build):
    log = run(build / "rapidan", "-XX:-UseConcurrentCycles", "-Xlog:gc", "-Xmx16m", "--run", "Allocation").stdout
    assert "Pause Full" in log and "Pause Init Mark" not in log
