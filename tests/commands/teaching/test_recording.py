"""What -XX:Record writes, read as Trace Event JSON."""

import json
import re
import signal
import subprocess
from collections import Counter, defaultdict

import pytest


class Trace:
    def __init__(self, path):
        whole = json.loads(path.read_text(encoding="ascii"))
        self.about = whole["otherData"]
        self.threads = {each["tid"]: each["args"] for each in whole["traceEvents"] if each["name"] == "thread_name"}
        self.events = sorted((each for each in whole["traceEvents"] if each["ph"] != "M"), key=lambda each: each["ts"])

    def of(self, category, name=None):
        return [each for each in self.events if each["cat"] == category and name in (None, each["name"])]

    def thread_of(self, event):
        return self.threads[event["tid"]]["name"]


@pytest.fixture
def record(rapidan, here, with_api):
    def record(*arguments, **options):
        done = rapidan("-XX:Record=a run.json", *arguments, env=with_api, **options)
        trace = Trace(here / "a run.json")
        trace.done = done
        return trace

    return record


def test_the_trace_agrees_with_the_log(record):
    trace = record("-Xbatch", "-Xlog:gc,safepoint", "-XX:+PrintCompilation", "--run", "Tour")
    log = trace.done.stdout
    assert (trace.about["version"], trace.about["ending"], trace.about["thinned"]) == (1, "exit", [])
    assert [each["name"] for each in trace.of("safepoint")] == re.findall(r'Safepoint "(\w+)"', log)
    phases = Counter(each["args"]["phase"] for each in trace.of("phase"))
    assert phases["EVACUATION"] == log.count("Concurrent evacuation") > 0
    assert len(trace.of("task")) == 5 * trace.about["pauses"]["count"] == 5 * len(trace.of("safepoint"))
    assert sum(count for _, count in trace.about["pauses"]["buckets"]) == trace.about["pauses"]["count"]
    compiled = {each["args"]["id"]: each["args"]["method"] for each in trace.of("nmethod", "Compiled")}
    assert all(method in log for method in compiled.values())
    assert any("Mandelbrot" in compiled[each["args"]["id"]] for each in trace.of("nmethod", "Freed"))


def test_the_spans_of_a_thread_nest_as_perfetto_requires(record):
    trace = record("-Xmx32m", "--run", "MutatingGraph")
    open_ends = defaultdict(list)
    spans = [each for each in trace.events if each["ph"] == "X"]
    assert len(spans) > 30
    for span in spans:
        ends, end = open_ends[span["tid"]], round(span["ts"] + span["dur"], 3)
        while ends and ends[-1] <= span["ts"]:
            ends.pop()
        assert span["dur"] >= 0 and (not ends or end <= ends[-1]), span
        ends.append(end)


def test_a_dependency_joins_two_loaders_that_unload_together(record):
    trace = record("--run", "Dependency")
    names = {each["args"]["id"]: each["args"]["name"].split()[0] for each in trace.of("loader", "Created")}
    links = [(names[each["args"]["id"]], names[each["args"]["on"]]) for each in trace.of("loader", "Dependency")]
    assert ("'client'", "'library'") in links
    assert {"'client'", "'library'"} <= {names[each["args"]["id"]] for each in trace.of("loader", "Unloaded")}


@pytest.mark.parametrize("sign, way", [("+", "direct"), ("-", "general")])
def test_it_says_who_healed_code_and_which_way(record, sign, way):
    trace = record(f"-XX:{sign}DirectCodeRootClosure", "--run", "LessonCodeRoots")
    assert {each["args"]["way"] for each in trace.of("nmethod", "Healed the rest")} == {way}
    assert ("main", "entry") in {(trace.thread_of(e), e["args"]["occasion"]) for e in trace.of("nmethod", "Healed")}


def test_watched_objects_tell_their_story(record):
    trace = record("-XX:+VerifyGC", "--run", "WatchedObjects")
    names = {each["args"]["id"]: each["args"]["name"] for each in trace.of("object", "Watched")}
    stories = defaultdict(list)
    for event in trace.of("object"):
        if event["name"] not in ("Note", "Slot", "Watched"):
            stories[names[event["args"]["id"]]].append(event["args"].get("colour", event["name"]))
    assert stories["B"] == ["white", "grey", "black", "Chosen", "Copied", "Settled"]
    assert stories["C"] == ["white", "Logged", "Drained", "grey", "black", "Chosen", "Copied", "Settled"]
    assert (stories["D"], stories["E"]) == (["white", "dead"], ["new"])
    copiers = {names[each["args"]["id"]]: trace.thread_of(each) for each in trace.of("object", "Copied")}
    assert copiers["B"] == "main" and copiers["C"].startswith("GC ")
    slots = [each["args"] for each in trace.of("object", "Slot") if each["args"]["cause"] in ("barrier", "collector")]
    assert [(names[slot["id"]], slot["field"], slot["cause"]) for slot in slots] == [
        ("statics", "root", "barrier"),
        ("A", "left", "barrier"),
        ("E", "left", "collector"),
    ]


def test_watching_too_many_objects_is_refused(record):
    trace = record("Recorded", "watch", code=1)
    assert "no more than 32 objects" in trace.done.stderr
    assert len(trace.of("object", "Watched")) == 32


def test_threads_beyond_the_limit_share_a_lane(record):
    trace = record("Recorded", "threads")
    waiters = [trace.thread_of(each) for each in trace.of("work", "Waiting for a cycle")]
    assert waiters == ["Thread-99", *["other threads"] * 3]


def test_it_survives_system_exit(record):
    assert record("Recorded", "exit", code=7).about["totals"]["cycles"] == 1


def test_it_survives_an_exit_in_native_code_and_one_in_a_child(record, made):
    trace = record("-Xlog:async", "-Xlog:gc", "Recorded", "native", made("exiting.c"), code=5)
    assert (trace.about["ending"], trace.about["totals"]["cycles"]) == ("exit", 2)
    assert trace.done.stdout.count("Concurrent reset") == 2


@pytest.mark.parametrize("flags, code", [([], 1), (["-XX:+ExitOnOutOfMemoryError"], 3)])
def test_it_survives_running_out_of_memory(record, flags, code):
    trace = record("-Xmx12m", *flags, "Recorded", "memory", code=code)
    assert trace.of("safepoint", "ShenandoahFullGC") and trace.of("work", "Waiting for memory")
    assert "dead" not in [each["args"]["colour"] for each in trace.of("object", "Colour")]


@pytest.mark.parametrize(
    "name, ending, cycles",
    [("SIGINT", "exit", 1), ("SIGTERM", "exit", 1), ("SIGABRT", "crash", 1), ("SIGKILL", "unfinished", 0)],
)
def test_a_signal_leaves_a_valid_file(build, here, name, ending, cycles):
    command = [
        "env",
        "--default-signal=INT",
        build / "rapidan",
        "-XX:Record=run.json",
        "-cp",
        "classes",
        "Recorded",
        "wait",
    ]
    with subprocess.Popen(command, cwd=here, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as vm:
        assert vm.stdout.readline() == b"ready\n"
        vm.send_signal(getattr(signal, name))
        vm.communicate(timeout=60)
    about = Trace(here / "run.json").about
    assert (about["ending"], about["totals"]["cycles"]) == (ending, cycles)


@pytest.mark.parametrize("name, words", [("run.txt", ".html or .json"), ("nowhere/run.html", "No such file")])
def test_a_file_that_cannot_be_written_is_refused_before_the_program_runs(rapidan, name, words):
    output = rapidan(f"-XX:Record={name}", "Recorded", "exit", code=1).stdout
    assert name in output and words in output


def test_every_phase_is_explained_and_names_a_file_that_exists(top):
    text = (top / "logging/page/explanations.js").read_text(encoding="utf-8")
    explained = set(re.findall(r"^  ([A-Z_]+): \{", text, re.M))
    phases = set(re.findall(r"X\(([A-Z_]+),", (top / "logging/phase_list.h").read_text()))
    shown_by_their_parts = {"INIT_MARK", "FINAL_MARK", "TENURE", "FULL", "UNLINK", "PURGE"}
    assert phases - explained == shown_by_their_parts
    sources = re.findall(r'source: "([^"]+)"', text)
    assert len(sources) == len(explained)
    assert [source for source in sources if not (top / source).is_file()] == []
