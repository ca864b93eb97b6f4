"""However the VM is brought down, it leaves a whole report, and dies of the signal."""

import contextlib
import os
import re
import subprocess
from signal import SIGABRT, SIGSEGV

import oracle
import pytest

HOT = ["-Xbatch", "-XX:CompileOnly=Crashing::hot*"]
CUT_SHORT = "the rest of this section cannot be read"
# For each way: its signal, flags, and what the report must have, in this order.
WAYS = {
    "null": (SIGSEGV, [], ["Java_Crashing_writeThroughNull", r"Crashing\.main\(", "0x10 is in no region"]),
    "call": (SIGSEGV, [], ["in no library", "Java_Crashing_callNull", "call_method", r"Crashing\.main\("]),
    "stack": (SIGSEGV, [], ["Java_Crashing_overflowStack", r"Crashing\.overflowStack\(IZ\)I \(native\)"]),
    "stack in the vm": (SIGSEGV, [], [r"arrays\.c:\d+", "Java_Crashing_overflowStack", r"Crashing\.main\("]),
    "stack of the collector": (SIGSEGV, [], [r"\(GC Driver\)", "Java_Crashing_overflowStack", "runs no Java"]),
    "fatal": (SIGABRT, [], ["no way on", "Java_Crashing_giveUp", r"Crashing\.main\("]),
    "check": (SIGABRT, [], [r"internal error at \S+:\d+: ", "exhaustLocalReferences", r"Crashing\.main\("]),
    "malloc": (SIGABRT, [], ["malloc", "Java_Crashing_spoilMalloc", r"Crashing\.main\("]),
    "report": (SIGSEGV, [], [r"Crashing\.writeThroughNull\(\)V \(native\)", CUT_SHORT]),
    "compiled": (
        SIGSEGV,
        HOT,
        [r"Crashing\.hotRead \(compilation", r"hotRead\(IJ\)J \(compiled", r"hotRead\(IJ\)J \(bci", r"Crashing\.main"],
    ),
    "called by compiled": (
        SIGSEGV,
        HOT,
        ["Java stack:", r"hotCopy\S+ \(bci", r"Crashing\.main", r"is in region \d+, which starts a large object"],
    ),
    "collector": (
        SIGSEGV,
        ["-XX:ConcGCThreads=4"],
        [
            r"\(GC (Driver|Worker)\)",
            r"marking\.c:\d+",
            "runs no Java",
            "Concurrent mark",
            "which starts a large object",
        ],
    ),
}
SECTIONS = ["Native stack:", "Java stack:", "Collector:", "Barriers:", "Recent events", "gc: Pause Final Mark", "JDK: "]


@pytest.fixture
def crash(rapidan, build, made, without_sanitizer):
    def crash(way, *flags):
        program = ["-cp", f"{made('Crashing.java')}:{build}/api/rapidan.jar", "Crashing", made("crashing.c"), way]
        return rapidan(*flags, *program, code=-WAYS.get(way, WAYS["null"])[0]).stderr

    return crash


@pytest.mark.parametrize("way", WAYS)
def test_a_crash_leaves_a_report(crash, here, way):
    ending, flags, patterns = WAYS[way]
    printed = crash(way, "-Xmx99m", *flags)
    [saved] = here.glob("hs_err_pid[0-9]*.log")
    report = saved.read_text()
    assert printed.endswith(report)
    assert re.search(".*".join([ending.name, *patterns]), report, re.S), report
    assert re.search(".*".join([*SECTIONS, "Option: -Xmx99m", "Seed: ", saved.name]), report, re.S), report
    assert (CUT_SHORT in report) == (way == "report")


def test_a_burst_of_compilations_does_not_hide_the_steps_of_the_collector(crash):
    events = re.findall(r"^ +\d+ us  (\w+): ", crash("after compiling", "-Xcomp"), re.M)
    assert len(events) > 40 and "gc" not in events[:32] and "gc" in events[32:]


def test_the_report_has_the_seed_that_the_vm_chose(crash, here):
    printed = crash("null", "-XX:+StressClassUnloading", "-XX:ErrorFile=crash-%p-%t.log")
    [saved] = here.glob("crash-[0-9]*-2*.log")
    assert "Seed: " + re.search(r"-XX:StressSeed=\d+\n", printed)[0] in saved.read_text()


@pytest.mark.parametrize("place", ["no/crash.log", "unread-pipe"])
def test_a_report_that_has_no_place_is_saved_among_the_temporary_files(crash, here, place):
    os.mkfifo(here / "unread-pipe")
    saved = here / re.search(r"saved as (/tmp/hs_err_pid\d+\.log)", crash("null", f"-XX:ErrorFile={place}"))[1]
    assert "Java_Crashing_writeThroughNull" in saved.read_text()
    saved.unlink()


def test_another_thread_cannot_exit_during_the_report(crash):
    assert "is saved as crash.log" in crash("while exiting", "-XX:ErrorFile=crash.log")


@pytest.fixture
def full_pipe():
    """The writing end of one that nobody reads."""
    reading, writing = os.pipe2(os.O_NONBLOCK)
    with contextlib.suppress(BlockingIOError):
        while os.write(writing, bytes(4096)):
            pass
    os.set_blocking(writing, True)
    yield writing
    os.close(reading)
    os.close(writing)


def test_a_section_that_hangs_is_given_up_and_the_rest_is_saved(build, here, null_crash, full_pipe, without_sanitizer):
    command = [build / "rapidan", *null_crash]
    done = subprocess.run(command, cwd=here, env=oracle.ENVIRONMENT, stderr=full_pipe, timeout=120)
    assert done.returncode == -SIGSEGV
    report = (here / "report").read_text()
    assert re.search(".*".join([CUT_SHORT, *SECTIONS, "saved as report"]), report, re.S), report


def test_a_program_that_embeds_the_vm_still_handles_its_own_faults(run, build, made, without_sanitizer):
    done = run(made("faulting_embedder.c"), build / "libjvm.so")
    assert (done.stdout, done.stderr) == ("recovered\n", "")
