"""The leak report and the Java API."""

import contextlib
import fcntl
import json
import os
import re
import select
import signal
import subprocess
import time
from pathlib import Path

import oracle
import pytest

TAIL = [("instance to class", "class Leaky$Plugin"), ("class to loader", 'Leaky$Loader "plugin"')]


def reports_in(path):
    stored = json.loads(path.read_text())
    assert (stored["format"], stored["version"]) == ("rapidan leak report", 1)
    return stored["reports"]


def cut_of(path):
    (step,) = [step for step in path["steps"] if step["cut"]]
    return step["kind"], step["via"]


@pytest.fixture
def report(rapidan, here):
    def report(*arguments, flags=()):
        rapidan(*flags, "-XX:LeakReport=leak report.json", "-cp", "classes", "Leaky", *arguments)
        return reports_in(here / "leak report.json")[-1]

    return report


def test_a_dropped_loader_is_not_reported(report):
    found = report("nothing")
    assert (found["occasion"], found["passes"], found["leaks"]) == ("exit", True, [])


@pytest.mark.parametrize("flags", [[], ["-XX:+StressGC", "-XX:+VerifyGC"]])
def test_the_path_names_the_root_the_edge_to_cut_and_the_edges_of_the_vm(report, flags):
    (leak,) = report("static", flags=flags)["leaks"]
    (path,) = leak["paths"]
    assert [(step["kind"], step["target"]) for step in path["steps"]] == [("static field", "Leaky$Plugin"), *TAIL]
    assert cut_of(path) == ("static field", "Leaky.held")
    assert (leak["held"], leak["covered_because"], leak["entering_edges"]) == ("strongly", "closed", 1)
    assert [line.partition("(")[0] for line in leak["created_at"]] == ["Leaky.closedPlugin", "Leaky.main"]
    assert leak["retains"]["classes"] == 1 and 100_000 < leak["retains"]["bytes"] < 110_000


def test_a_dependency_is_named_with_the_class_that_made_it(report):
    (leak,) = report("dependency", flags=["-XX:ExpectAlive=client"])["leaks"]
    assert leak["loader_name"] == "library"
    assert cut_of(leak["paths"][0]) == ("CLD dependency", "made by resolving Leaky$Plugin")


def test_every_entering_edge_is_listed(report):
    (leak,) = report("twice")["leaks"]
    assert sorted(cut_of(path)[1] for path in leak["paths"]) == ["Leaky.held", "Leaky.heldAgain"]


def test_loaders_with_one_explanation_are_one_entry(report):
    found = report("many")
    assert found["loaders"] == sum(leak["count"] for leak in found["leaks"]) == 500
    assert len(found["leaks"]) == 1


def test_long_paths_are_shortened(report):
    steps = report("list")["leaks"][0]["paths"][0]["steps"]
    assert [step["repeats"] for step in steps] == [1, 9999, 1, 1, 1]
    steps = report("deep")["leaks"][0]["paths"][0]["steps"]
    assert len(steps) == 25 and sum(step["repeats"] for step in steps) == 20_003


def test_the_globs_pick_loaders_by_name_or_class_and_the_rest_have_no_evidence(report):
    def because(*flags):
        return {leak["covered_because"]: leak["count"] for leak in report("open", flags=flags)["leaks"]}

    assert because() == {"could unload": 3}
    assert because("-XX:ExpectUnloaded=app-*") == {"expected to unload": 2, "could unload": 1}
    assert because("-XX:ExpectUnloaded=app-*", "-XX:ExpectAlive=*") == {"expected to unload": 2}
    assert because("-XX:ExpectUnloaded=Leaky$*") == {"expected to unload": 3}
    assert because("-XX:ExpectAlive=@(app-1|other)") == {"could unload": 1}


def test_it_works_with_the_heap_full(report):
    assert report("full", flags=["-Xmx16m"])["leaks"][0]["loader_name"] == "plugin"


def test_running_out_of_metadata_writes_a_report_that_the_exit_keeps(report, here):
    assert report("metadata", flags=["-XX:MaxMetaspaceSize=12m"])["loaders"] == 0
    shortage = reports_in(here / "leak report.json")[0]
    assert shortage["occasion"] == "out of metadata" and shortage["leaks"][0]["count"] > 1000
    assert shortage["leaks"][0]["paths"][0]["steps"][0]["kind"] == "frame"


@pytest.mark.parametrize(
    "scenario, held, kind, via",
    [("frame", "strongly", "frame", "Leaky."), ("finalizer", "awaiting finalization", "finalizer queue", "")],
)
def test_a_signal_reports_on_a_running_program(build, here, scenario, held, kind, via):
    command = [build / "rapidan", "-XX:LeakReport=out.json", "-cp", "classes", "Leaky", scenario]
    with subprocess.Popen(command, cwd=here, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.SIGUSR1)
        deadline = time.monotonic() + 60
        while "occasion" not in (here / "out.json").read_text() and time.monotonic() < deadline:
            time.sleep(0.02)
        process.communicate("\n")
    first = reports_in(here / "out.json")[0]
    (leak,) = first["leaks"]
    assert (first["occasion"], leak["held"]) == ("signal", held)
    assert any(step["kind"] == kind and step["via"].startswith(via) for step in leak["paths"][0]["steps"])


def test_names_stay_text(report, rapidan):
    assert report("odd-name")["leaks"][0]["loader_name"] == 'a"b\\c\n</script>\u00e9\U0001f600'
    text = rapidan("-XX:LeakReport=-", "-cp", "classes", "Leaky", "odd-name").stderr
    assert '1 x Leaky$Loader "a"b\\c\\u000a</script>\u00e9\U0001f600" (closed): held strongly\n' in text


@pytest.mark.parametrize(
    "arguments, code", [(["static"], 3), (["nothing"], 0), (["soft"], 0), (["exit", "0"], 3), (["exit", "7"], 7)]
)
def test_a_leak_fails_only_a_run_that_would_have_succeeded(rapidan, arguments, code):
    done = rapidan("-XX:+FailOnLoaderLeak", "-cp", "classes", "Leaky", *arguments, code=code)
    assert ("CUT> static field" in done.stderr) == (code != 0)


def test_a_file_that_cannot_be_written_is_refused_at_the_start(rapidan):
    done = rapidan("-XX:LeakReport=no/such.txt", "-cp", "classes", "Leaky", "static", code=1)
    assert "Cannot write the leak report 'no/such.txt': No such file or directory" in done.stdout


def test_a_full_disk_is_refused_at_the_start(rapidan, here):
    (here / "full.json").symlink_to("/dev/full")
    done = rapidan("-XX:LeakReport=full.json", "-cp", "classes", "Leaky", "static", code=1)
    assert "Cannot write the leak report 'full.json': No space left on device" in done.stdout


def test_a_report_that_does_not_fit_leaves_valid_json_and_goes_to_stderr(build, run, here):
    done = run(
        "prlimit", "--fsize=100", build / "rapidan", "-XX:LeakReport=cut.json", "-cp", "classes", "Leaky", "static"
    )
    assert "Cannot write the leak report 'cut.json': File too large" in done.stdout
    assert "CUT> static field" in done.stderr and reports_in(here / "cut.json") == []


def is_in_poll(pid):
    with contextlib.suppress(OSError):  # A thread has just ended.
        return any(call.read_text().startswith("7 ") for call in Path(f"/proc/{pid}/task").glob("*/syscall"))


def test_a_report_waits_for_a_stderr_that_does_not_block(build, here):
    reading, writing = os.pipe()
    room = fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 4096)
    os.set_blocking(writing, False)
    command = [build / "rapidan", "-XX:LeakReport=-", "--run", "LeakCauses"]
    streams = {"stdout": subprocess.DEVNULL, "stderr": writing}
    with subprocess.Popen(command, cwd=here, env=oracle.ENVIRONMENT, **streams) as child, open(reading) as pipe:
        os.close(writing)
        assert select.select([pipe], [], [], 120)[0]
        while child.poll() is None and not is_in_poll(child.pid):
            time.sleep(0.01)
        text = pipe.read()
    assert child.returncode == 0 and len(text) > room and text.count("CUT>") >= 9


def test_a_frame_of_a_parked_virtual_thread_is_named(rapidan, each_jdk):
    if oracle.version_of(each_jdk) < 21:
        pytest.skip("virtual threads came with JDK 21")
    text = rapidan(f"--jdk={each_jdk}", "-XX:LeakReport=-", "-cp", "classes", "Leaky", "virtual").stderr
    assert re.search(r'CUT> frame +Leaky\.parkWithPlugin\(.*\) of virtual thread #\d+ "parked" -> Leaky\$Plugin', text)
    assert "Advice: A virtual thread" in text


def test_each_well_known_cause_gets_its_advice(rapidan, here):
    rapidan("-XX:LeakReport=out.json", "--run", "LeakCauses")
    leaks = reports_in(here / "out.json")[0]["leaks"]
    assert {leak["loader_name"]: leak["paths"][0]["cause"] for leak in leaks} == {
        "ThreadLocalValue": "thread-local",
        "ContextClassLoader": "context-class-loader",
        "RunningThread": "running-thread",
        "ShutdownHook": "shutdown-hook",
        "JdbcDriver": "jdbc-driver",
        "ClassValueOnJdkClass": "class-value",
        "WeakMapValue": "weak-hash-map",
        "Bean": "bean-introspector",
        "LogFilter": "logger",
        "CachedException": "exception-backtrace",
    } | ({"InheritedContext": "access-control-context"} if oracle.jdk_version() < 25 else {})
    assert [leak["loader_name"] for leak in leaks if leak["held"] == "softly"] == ["Bean"]


def test_the_walk_through_of_the_manual(rapidan, run, jdk, top):
    run(jdk / "bin/javac", "-d", "host", top / "docs/examples/ScriptHost.java")
    leaking = rapidan("-XX:+FailOnLoaderLeak", "-cp", "host", "ScriptHost", code=3)
    assert '2 x java.net.URLClassLoader such as "rhino"' in leaking.stderr and "A ThreadLocal's value" in leaking.stderr
    assert rapidan("-XX:+FailOnLoaderLeak", "-cp", "host", "ScriptHost", "fixed").stdout == leaking.stdout


def test_the_api_gives_the_path_here_and_still_checks_on_java(rapidan, run, jdk, top, build):
    class_path = f"classes:{build}/api/rapidan.jar"
    run(jdk / "bin/javac", "-cp", class_path, "-d", "classes", top / "tests/commands/leaks/Asserting.java")
    ours = rapidan("-cp", class_path, "Asserting", "softly").stdout
    theirs = run(jdk / "bin/java", "-cp", class_path, "Asserting").stdout
    assert "CUT> static field      Asserting.held -> Leaky$Plugin" in ours and "Created at Leaky.closedPlugin(" in ours
    assert theirs.startswith("The class loader is still alive.\nRun on rapidan")
    assert all(output.endswith("then: Optional.empty\nunloaded: true\n") for output in (ours, theirs))
