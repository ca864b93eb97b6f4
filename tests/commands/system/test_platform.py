"""The VM keeps its contracts with the system, and with native code."""

import os
import shutil
import zipfile

import pytest


@pytest.fixture
def ask(run, build, here):
    def ask(question, *options, after="true"):
        command = [build / "rapidan", *options, "-cp", "classes", "Host", question]
        return run("bash", "-c", f'{after} && exec "$@"', "bash", *command).stdout.strip()

    return ask


def test_the_soft_limit_on_open_files_is_raised(ask):
    assert ask("open files", after="ulimit -Sn 100") == "500"


def test_little_of_a_threads_address_space_is_writable(ask, without_sanitizer):
    assert int(ask("writable KiB for a thread")) < 1400


def test_the_number_of_processors_follows_the_affinity(ask):
    assert ask("processors after taskset") == "1"
    assert ask("processors after taskset", "-XX:ActiveProcessorCount=5") == "5"


def test_the_library_is_told_to_ignore_containers(ask):
    exports = "--add-exports=java.base/jdk.internal.platform=ALL-UNNAMED"
    assert ask("container metrics", "-XX:-UseContainerSupport", exports) == "null"


def test_a_child_gets_the_default_for_a_signal_that_was_ignored(ask):
    assert ask("a child ignores SIGPIPE", after="trap '' PIPE") == "false"


def test_looking_for_boot_classes_uses_up_nothing(ask, here):
    with zipfile.ZipFile(here / "boot.jar", "w") as jar:
        jar.writestr("some/file", "")
    # The thread that keeps the counters opens folders as it starts.
    assert ask("descriptors used by boot look-ups", "-Xbootclasspath/a:boot.jar", "-XX:-UsePerfData") == "0"


def test_an_absolute_deadline_is_on_the_wall_clock(ask):
    assert ask("parkUntil follows the wall clock") == "true"


def test_native_code_keeps_its_arithmetic_and_its_thread_local_room(rapidan, made):
    right = "1.1125369292536007E-308 0.1"
    printed = rapidan("-cp", made("Modes.java"), "Modes", made("modes.c")).stdout
    assert printed.splitlines() == [right, "true", right, "true", right, "true"]


def test_the_first_thread_overflows_at_the_size_that_was_asked_for(run, build, here, made, without_sanitizer):
    command = [made("first_thread_embedder.c"), build / "libjvm.so", "-Djava.class.path=classes", "Deep", "plain"]
    limits = 'ulimit -s "$(ulimit -Hs)" && ulimit -v 4000000 && exec "$@"'
    assert 10_000 < int(run("bash", "-c", limits, "bash", *command).stdout) < 200_000


def test_a_jdk_needs_no_release_file(rapidan, here, jdk):
    (here / "bare/lib").mkdir(parents=True)
    for part in [jdk / "conf", *(jdk / "lib").iterdir()]:
        (shutil.copy if part.name == "libjli.so" else os.symlink)(part, here / "bare" / part.relative_to(jdk))
    assert rapidan(f"--jdk={here}/bare", "-cp", "classes", "Deep", "plain", "5").stdout == "5\n"


@pytest.mark.parametrize(
    "route, options",
    [
        ("plain", []),
        ("plain", ["-Xcomp", "-XX:+StressDeoptimization"]),
        ("trapping", ["-Xbatch"]),
        ("ping", ["-Xbatch", "-XX:CompileOnly=Deep::ping"]),
    ],
)
def test_a_depth_that_fits_when_interpreted_fits_in_every_mix(rapidan, route, options):
    depth = rapidan("-Xint", "-cp", "classes", "Deep", route).stdout
    assert int(depth) > 10_000
    assert rapidan(*options, "-cp", "classes", "Deep", route, depth.strip()).stdout == depth
