"""Heap dumps, as VisualVM's reader sees them."""

import gzip
import stat

import pytest
from test_attaching import ask

SEEN = "1234 1233\n[1233.0, -0.5]\nrapidan\nrooted: true\nserve\nmain\nholds its loader: true\n"


@pytest.fixture
def inspected(run, jdk, class_path_of):
    return lambda file: run(jdk / "bin/java", "-cp", class_path_of(__file__, "Inspector"), "Inspector", file).stdout


@pytest.mark.parametrize("flags", [[], ["-Xcomp", "-XX:+StressGC", "-XX:+VerifyGC"]], ids=["plain", "stressed"])
def test_jmap_gives_a_private_file_that_is_never_overwritten(server, run, each_jdk, here, inspected, flags):
    dump = here / "my heap.hprof"
    with server(f"--jdk={each_jdk}", *flags) as process:
        assert "Heap dump file created" in run(each_jdk / "bin/jmap", f"-dump:file={dump}", process.pid).stdout
        first = dump.read_bytes()
        assert "File exists" in ask(process, "1", "jcmd", f"GC.heap_dump '{dump}'")
    assert dump.read_bytes() == first and stat.S_IMODE(dump.stat().st_mode) == 0o600
    assert inspected(dump) == SEEN


def test_a_full_heap_is_dumped_at_the_error_and_on_request(server, run, jdk, here, inspected):
    with server("-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=.", way="full") as process:
        run(jdk / "bin/jcmd", process.pid, "GC.heap_dump", "-gz=1", here / "asked.gz")
    (here / "asked.hprof").write_bytes(gzip.decompress((here / "asked.gz").read_bytes()))
    assert inspected("asked.hprof") == SEEN
    assert inspected(f"java_pid{process.pid}.hprof") == SEEN.replace("serve", "fill\nserve")


def test_a_dump_that_does_not_fit_is_an_error_and_the_vm_goes_on(server, here):
    with server("-Xrs", before=["prlimit", "--fsize=100000"]) as process:
        assert ask(process, "1", "jcmd", "GC.heap_dump heap.hprof").endswith("heap.hprof: File too large\n")
    assert not (here / "heap.hprof").exists()


END_OF_DUMP = b"\x2c" + bytes(8)


def test_an_exit_waits_for_a_dump(rapidan, served, here):
    rapidan(*served, "exit", "heap.hprof")
    assert END_OF_DUMP in (here / "heap.hprof").read_bytes()[-100_000:]


def test_threads_that_run_out_together_leave_one_whole_dump(rapidan, served, here):
    flags = ["-XX:+HeapDumpOnOutOfMemoryError", "-XX:+ExitOnOutOfMemoryError", "-XX:HeapDumpGzipLevel=1", "-Xmx32m"]
    assert "Heap dump file created" in rapidan(*flags, *served, "crowd", code=3).stdout
    (dump,) = here.glob("java_pid*.hprof.gz")
    assert END_OF_DUMP in gzip.decompress(dump.read_bytes())


def test_a_lone_quote_is_part_of_a_name(server, here):
    with server("-Xrs") as process:
        ask(process, "1", "jcmd", "GC.heap_dump it's.hprof")
    assert (here / "it's.hprof").exists()


def test_the_bean_dumps_and_sets_the_flags(rapidan, served, here):
    lines = rapidan("-Xmx16m", *served, "dump", "bean.hprof").stdout.splitlines()
    assert lines[:2] == ["dump: done", "dump: threw java.io.IOException: File exists"]
    assert lines[2:4] == ["java.lang.OutOfMemoryError: Java heap space", "Dumping heap to later.hprof ..."]
    assert all((here / name).read_bytes().startswith(b"JAVA PROFILE 1.0.2") for name in ("bean.hprof", "later.hprof"))
