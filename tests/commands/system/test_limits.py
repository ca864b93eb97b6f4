"""What the system refuses is a Java error that the program survives, or else a plain refusal to start."""

import json
import re

import oracle
import pytest


@pytest.fixture
def limited(run, build, here):
    def limited(limit, *arguments, **options):
        return run("sh", "-c", f'ulimit {limit} && exec "$@"', "sh", build / "rapidan", *arguments, **options)

    return limited


def test_running_out_of_file_descriptors(limited):
    printed = limited("-n 40", "-cp", "classes", "Greedy", "files").stdout
    assert printed == "java.io.FileNotFoundException: /dev/null (Too many open files)\ngoes on\n"


def test_running_out_of_address_space_for_threads(limited, without_sanitizer):
    printed = limited("-v 3000000", "-Xlog:disable", "-cp", "classes", "Greedy", "threads").stdout
    assert printed.startswith("java.lang.OutOfMemoryError: unable to create native thread")
    assert printed.endswith("\ngoes on\n")


@pytest.mark.parametrize("kibibytes", range(100_000, 1_700_000, 260_000))
def test_too_little_address_space_is_never_a_crash(limited, without_sanitizer, kibibytes):
    done = limited(f"-v {kibibytes}", "-Xlog:disable", "-cp", "classes", "Echo", code=None)
    is_refused = done.stdout.startswith("Error occurred during initialization of VM\n")
    has_run_out = "java.lang.OutOfMemoryError" in done.stderr
    assert (done.returncode, is_refused or has_run_out) in [(0, False), (1, True)], done.stdout + done.stderr


needs_security_manager = pytest.mark.skipif(oracle.jdk_version() > 17, reason="Barren is a security manager")


@needs_security_manager
def test_user_threads_and_hooks_run_though_the_launcher_at_first_cannot_attach(rapidan):
    assert rapidan("-cp", "classes", "Barren", "outlived").stdout == "goes on\nhook\n"


@needs_security_manager
def test_reports_are_saved_though_the_launcher_can_never_attach(rapidan, here):
    done = rapidan("-XX:Record=run.json", "-XX:LeakReport=leaks.json", "-cp", "classes", "Barren")
    assert not done.stdout and "the shutdown hooks cannot run" in done.stderr
    assert json.loads((here / "run.json").read_text())["otherData"]["ending"] == "exit"
    assert json.loads((here / "leaks.json").read_text())["reports"][0]["occasion"] == "exit"


def class_counts(printed):
    return [int(count) for count in re.fullmatch(r"(?:Metaspace\n){2}got (\d+) and then (\d+)\n", printed).groups()]


@pytest.mark.parametrize("limit, flags", [("-v 750000", []), ("-d 600000", ["-Xcomp"])])
def test_when_the_system_refuses_memory_for_classes_they_can_be_unloaded_and_defined_again(
    limited, without_sanitizer, limit, flags
):
    small = ["-Xlog:disable", "-Xmx64m", "-XX:ReservedCodeCacheSize=16m"]
    first, again = class_counts(limited(limit, *small, *flags, "-cp", "classes", "Greedy", "classes").stdout)
    assert first > 1000 and again > first * 0.8


def test_array_classes_count_against_the_limit_of_metadata(rapidan):
    printed = rapidan("-XX:MaxMetaspaceSize=8m", "-cp", "classes", "Greedy", "arrays").stdout
    first, again = class_counts(printed)
    assert first > 1000 and again > first * 0.8 and first % 256 and again % 256


@pytest.mark.full
def test_running_out_of_class_ids(rapidan):
    counts = class_counts(rapidan("-Xmx2g", "-cp", "classes", "Greedy", "arrays", timeout=900).stdout)
    assert all(2**22 - 2000 < count < 2**22 for count in counts)


def test_when_malloc_has_nothing_left_the_program_runs_out_and_not_the_vm(limited, made, without_sanitizer):
    alone = ["-Xint", "-XX:-UsePerfData"]  # No thread in the background may free memory meanwhile.
    arguments = [*alone, "-Xlog:disable", "-Xmx200m", "-cp", "classes", "Greedy", "malloc", made("greedy.c")]
    assert limited("-v 1500000", *arguments).stdout.splitlines() == [
        "GetStringChars: java.lang.OutOfMemoryError",
        "GetStringUTFChars: java.lang.OutOfMemoryError",
        "GetStringUTFLength: done",
        "GetByteArrayElements: java.lang.OutOfMemoryError",
        "name: done",
        "method: java.lang.NoSuchMethodException",
        "intern: done",
        "define: java.lang.OutOfMemoryError",
        "thread: java.lang.OutOfMemoryError",
        "collect: done",
        "define, afterwards: done",
    ]


def test_the_pool_shows_that_metadata_is_running_out_and_futile_requests_fail_fast(rapidan, here):
    done = rapidan("-XX:MaxMetaspaceSize=16m", "-Xlog:gc:gc.log", "-cp", "classes", "Loading", "full")
    percent, has_recovered = done.stdout.split()
    assert int(percent) >= 95 and has_recovered == "true"
    assert (here / "gc.log").read_text().count("Trigger: Metadata") < 200


def test_the_memory_of_unloaded_classes_goes_back_to_the_system(rapidan, without_sanitizer):
    rapidan("-cp", "classes", "Loading", "return")  # It ends once that has happened.


def test_cold_code_makes_room_for_hot_code(rapidan, here):
    logs = ["-Xlog:nmethod=debug:code.log", "-Xlog:codecache:cache.log"]
    rapidan("-Xbatch", "-XX:ReservedCodeCacheSize=512k", *logs, "-cp", "classes", "Loading", "code", "code.log")
    assert max(map(int, re.findall(r"Evicted (\d+) cold", (here / "cache.log").read_text()))) > 100
