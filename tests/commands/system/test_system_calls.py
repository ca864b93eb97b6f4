"""The system may do whatever its manual pages allow: interrupt, write less, wake for nothing, lack a call, refuse."""

import json
import re
import signal
import subprocess

import oracle
import pytest

BUSY = ["-Xmx32m", "-Xbatch", "-Xlog:disable", "-cp", "classes", "Busy"]


@pytest.fixture(scope="session")
def expected(jdk, compiled):
    command = [jdk / "bin/java", "-Xmx32m", "-cp", ":".join(map(str, compiled)), "Busy", "all"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def unkind(rapidan, made, here, without_sanitizer):
    """Runs with jni/unkind.c. Also gives the calls that it got to answer."""

    def unkind(calls, *arguments, **options):
        done = rapidan(*arguments, env={"LD_PRELOAD": str(made("unkind.c")), "UNKIND": calls}, **options)
        answered = sorted(here.glob("*.unkind"))
        for file in answered:
            file.unlink()
        return done, {file.stem for file in answered}

    return unkind


@pytest.mark.parametrize(
    "calls, is_compiled",
    [
        ("write sem_wait cond_wait clockwait futex", True),
        ("getattr affinity sigaltstack", True),
        ("membarrier", True),
        ("membarrier madvise", True),
        ("mremap", True),
        ("mremap memfd_create", False),
        ("executable", False),
    ],
)
def test_the_program_does_not_notice(unkind, here, expected, calls, is_compiled):
    done, answered = unkind(calls, *BUSY[:3], "-Xlog:gc,nmethod=debug,codecache:log", *BUSY[3:], "all")
    assert (done.stdout, done.stderr, answered) == (expected, "", set(calls.split()))
    log = (here / "log").read_text()
    assert re.fullmatch(r"(\[[\d.]+s\]\[\w+ *\]\[\w+ *\] [^\[\n].*\n)+", log) and log.count("Pause Final Mark") >= 8
    assert (log.count("Busy$Plugin::applyAsInt") >= 8) == is_compiled
    assert ("Nothing will be compiled: the system refuses executable memory" in log) != is_compiled


@pytest.mark.parametrize("call", ["mmap", "pthread_create"])
def test_a_refusal_from_any_call_onwards_is_an_error_and_never_a_crash(unkind, expected, call):
    outcomes = set()
    for first in range(1, 100):
        done, answered = unkind(f"{call}:{first}", "-XX:ConcGCThreads=2", *BUSY, code=None)
        if not answered:
            break
        is_refused = done.stdout.startswith("Error occurred during initialization of VM\n")
        if done.returncode == 1 and (is_refused or "unable to create native thread" in done.stderr and not done.stdout):
            outcomes.add("no start")
            continue
        assert done.returncode == 0, f"{first}: {done.stdout}{done.stderr}"
        lines = done.stdout.splitlines()
        assert lines[:5] == expected.splitlines()[:5]
        outcomes.add(lines[5])
    assert not answered and outcomes >= {"no start", "threads: threw java.lang.OutOfMemoryError"}


def test_a_crash_report_comes_whole_through_short_writes(unkind, null_crash, here):
    done, answered = unkind("write", *null_crash, code=-signal.SIGSEGV)
    assert answered and done.stderr == (here / "report").read_text() and "Java_Crashing_writeThroughNull" in done.stderr


@pytest.mark.parametrize("mechanism", ["FORK", "VFORK"])
def test_the_vm_goes_on_after_it_has_forked(rapidan, expected, mechanism):
    assert rapidan(f"-Djdk.lang.Process.launchMechanism={mechanism}", *BUSY, "all").stdout == expected


def test_no_file_takes_the_place_of_a_closed_standard_stream(run, build, here):
    command = [build / "rapidan", "-Xlog:gc+init:log", "-XX:Record=run.json", "-cp", "classes", "Echo"]
    run("sh", "-c", 'exec "$@" >&- 2>&-', "sh", *command, "throw", code=1)
    assert "[throw]" not in (here / "log").read_text() and json.loads((here / "run.json").read_text())
    assert "Bad file descriptor" in run("sh", "-c", 'exec "$@" <&-', "sh", *command, "stdin", code=1).stderr


def test_signals_that_were_blocked_at_the_start_still_arrive(build, here, top):
    def start(*arguments):
        def block_all():
            signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())

        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(arguments, cwd=here, env=oracle.ENVIRONMENT, preexec_fn=block_all, **streams)

    program = oracle.Program(top / "tests/java/memory/TruncatedMapping.java")
    oracle.compile_missing([program])
    assert start(*program.command([build / "rapidan"])).communicate(timeout=120)[0] == program.expected().stdout

    with start(build / "rapidan", "-XX:LeakReport=-", "-cp", "classes", "Echo", "wait") as child:
        try:
            assert "waiting\n" in iter(child.stdout.readline, "")
            child.send_signal(signal.SIGUSR1)
            assert any("signal" in line for line in iter(child.stdout.readline, ""))
        finally:
            child.terminate()
        assert "hook\n" in child.stdout.read()
