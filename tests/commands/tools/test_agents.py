"""Java agents, with `java` as the oracle."""

import zipfile

import oracle
import pytest

ABILITIES = ["Can-Redefine-Classes", "Can-Retransform-Classes", "Can-Set-Native-Method-Prefix"]
WAYS = "calls frames refusals retransforming library queries unloading linking overlaps surroundings intrinsics".split()
NOT_AVAILABLE = 98
STRESSED = ["-XX:+StressClassUnloading", "-XX:+VerifyGC"]


def write_agent(path, *lines):
    with zipfile.ZipFile(path, "w") as jar:
        manifest = [*lines, *(f"{ability}: true" for ability in ABILITIES), ""]
        jar.writestr("META-INF/MANIFEST.MF", "\r\n".join(manifest))
    return path


@pytest.fixture
def redefining(here, class_path_of):
    agent = write_agent(here / "my agent.jar", "Premain-Class: Redefining")
    return [oracle.NATIVE_ACCESS, f"-javaagent:{agent}", "-cp", class_path_of(__file__, "Redefining"), "Redefining"]


@pytest.mark.parametrize("way", WAYS)
def test_it_does_what_it_does_on_java(run, rapidan, each_jdk, redefining, way):
    expected = run(each_jdk / "bin/java", *redefining, way).stdout
    assert expected
    for flags in [[], ["-Xint"], ["-Xcomp", "-XX:+StressDeoptimization"], ["-XX:+StressGC", "-XX:+VerifyGC"]]:
        assert rapidan(f"--jdk={each_jdk}", *flags, *redefining, way).stdout == expected, flags


def test_a_renamed_native_method_finds_its_function(like_java, redefining, made):
    assert like_java(*redefining, "prefixes", made("agent.c")).stdout == "-42\n"


@pytest.mark.parametrize("flags, count", [([], 10_000), (STRESSED, 300)])
def test_old_versions_are_freed(rapidan, redefining, flags, count):
    assert rapidan(*flags, *redefining, "many", count).stdout == "flat: true\n"


def test_a_native_agent_is_told_what_is_not_there(rapidan, made):
    done = rapidan(f"-agentpath:{made('agent.c')}=hello", "-cp", "classes", "Echo")
    assert done.stdout == f"hello: {NOT_AVAILABLE}\nGetAllThreads: {NOT_AVAILABLE}\n[] null\ndeath\n"


@pytest.mark.parametrize(
    "option, complaint",
    [
        ("-javaagent:missing.jar", "missing.jar"),
        ("-agentlib:missing", "libmissing.so"),
        ("-agentlib:jdwp=transport=dt_socket", "The debugger is not supported"),
    ],
)
def test_an_agent_that_cannot_start_stops_the_vm(rapidan, option, complaint):
    done = rapidan(option, "-cp", "classes", "Echo", code=1)
    assert complaint in done.stdout + done.stderr and "[]" not in done.stdout


def test_byte_buddy_attaches_and_retransforms_under_stress(rapidan, class_path_of):
    done = rapidan(*STRESSED, "-cp", class_path_of(__file__, "Advised"), "Advised", timeout=300)
    assert done.stdout == "plain\nplain, advised\nplain\n" * 3
