"""rapidan --leaks, on HotSpot's heap dumps and on its own."""

import gzip
import re

import pytest


@pytest.fixture
def dump(run, here, jdk):
    def dump(java=jdk / "bin/java", scenario="static"):
        run(java, "-Ddump=my heap.hprof", "-cp", "classes", "Leaky", scenario)
        return here / "my heap.hprof"

    return dump


def paths_in(text):
    return sorted(line for line in text.splitlines() if " -> " in line)


def test_a_dump_of_either_vm_gives_the_paths_of_the_live_report(rapidan, dump, build, each_jdk):
    live = paths_in(rapidan("-XX:LeakReport=-", "-cp", "classes", "Leaky", "twice").stderr)
    assert len(live) == 5
    for java in (each_jdk / "bin/java", build / "rapidan"):
        file = dump(java, "twice")
        assert paths_in(rapidan("--leaks", file, code=3).stdout) == live
        file.unlink()


def test_a_gzipped_dump_gives_json_and_a_page(rapidan, dump, here, reports):
    (here / "heap.gz").write_bytes(gzip.compress(dump().read_bytes()))
    rapidan("--leaks", "heap.gz", "-XX:LeakReport=out.json", code=3)
    assert (reports()[0]["occasion"], reports()[0]["held_strongly"]) == ("heap dump", 1)
    rapidan("-XX:LeakReport=out.html", "--leaks", "heap.gz", code=3)
    assert "Leaky.held" in (here / "out.html").read_text()


def test_a_dump_without_a_leak_passes(rapidan, dump):
    assert "check passes" in rapidan("--leaks", dump(scenario="nothing")).stderr


def test_where_a_dump_lacks_the_edge_the_report_says_what_may_hold_the_loader(rapidan, dump):
    said = rapidan("--leaks", dump(scenario="dependency"), "-XX:ExpectAlive=client").stdout
    assert "no path is visible" in said and "resolved one of its classes" in said


def test_a_damaged_or_foreign_file_is_refused_with_the_cause(rapidan, dump, here):
    whole = dump().read_bytes()
    for contents, cause in [
        (b"", "no heap dump"),
        (b"PK\3\4" + whole, "no heap dump"),
        (whole[:25], "cut short|truncated"),
        (whole[: len(whole) // 2], "cut short|truncated"),
        (whole[:-9], "cut short|truncated"),
        (gzip.compress(whole)[:-5000], "cut short|truncated"),
    ]:
        (here / "bad").write_bytes(contents)
        assert re.match(
            f"Error: Cannot read the heap dump 'bad': .*({cause})", rapidan("--leaks", "bad", code=1).stderr
        )


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ([], "needs a heap dump"),
        (["missing"], "No such file"),
        (["classes"], "Is a directory"),
        (["a", "-Xmx1g"], "'-Xmx1g' means nothing"),
        (["classes/Leaky.class", "-XX:LeakReport=./classes/Leaky.class"], "would replace the dump"),
    ],
)
def test_a_wrong_command_is_refused(rapidan, arguments, cause):
    assert cause in rapidan("--leaks", *arguments, code=1).stderr
