"""The logs of real runs, which scripts and log viewers parse."""

import re

import pytest

CLEANUP_TASKS = [
    "deflating idle monitors",
    "updating inline caches",
    "compilation policy safepoint handler",
    "mark nmethods",
    "purging class loader data graph",
]
UNLOADING_ROWS = [
    "Concurrent Class Unloading",
    "  Unlink Stale",
    "    System Dictionary",
    "    Weak Class Links",
    "    Code Roots",
    "  Rendezvous",
    "  Purge Unlinked",
    "    Code Roots",
    "    CLDG",
    "    Exception Caches",
]
SHENANDOAH_PHASES = (
    r"Concurrent (reset|marking roots|marking|thread roots|weak references|weak roots|cleanup|class unloading"
    r"|code roots|strong roots|evacuation|update references|update thread roots)"
    r"|Pause (Init Mark|Final Mark|Init Update Refs|Final Update Refs|Final Roots|Tenure|Full)"
)


def messages(output, tags):
    return re.findall(rf"^\[\d+\.\d{{3}}s\]\[\w+ *\]\[{tags} *\] (.*)$", output, re.M)


@pytest.mark.parametrize(
    "option", ["-Xlog:safepointcleanup", "-Xlog:safepoint+cleanup", "-XX:+TraceSafepointCleanupTime"]
)
def test_a_safepoint_at_exit_times_the_five_cleanup_tasks(rapidan, option):
    lines = rapidan(option, "-version").stdout.splitlines()
    rows = [re.fullmatch(r"\[\d\.\d{3}s\]\[info\]\[safepointcleanup\] (.*), (\d\.\d{7}) secs", line) for line in lines]
    assert [row and row[1] for row in rows[-5:]] == CLEANUP_TASKS
    assert sum(float(row[2]) for row in rows) > 0


def test_a_safepoints_total_is_the_sum_of_its_parts(rapidan):
    lines = messages(rapidan("-Xlog:safepoint", "--run", "WeakReferences").stdout, "safepoint")
    form = (
        r'Safepoint "(\w+)", Time since last: \d+ ns, '
        r"Reaching safepoint: (\d+) ns, Cleanup: (\d+) ns, At safepoint: (\d+) ns, Total: (\d+) ns"
    )
    rows = [re.fullmatch(form, line).groups() for line in lines]
    assert {"ShenandoahInitMark", "ShenandoahFinalMarkStartEvac"} <= {row[0] for row in rows}
    assert all(sum(map(int, row[1:4])) == int(row[4]) for row in rows)


@pytest.mark.parametrize("program, expected", [("Tour", "Concurrent evacuation"), ("OutOfMemory", "Pause Full")])
def test_gc_lines_keep_to_the_words_of_shenandoah(rapidan, program, expected):
    lines = messages(rapidan("-Xlog:gc", "--run", program).stdout, "gc")
    name = rf"({SHENANDOAH_PHASES})( \((Young|Old)\))?( \(unload classes\))?"
    phase = rf"GC\(\d+\) {name}( \d+M->\d+M\(\d+M\))? \d+\.\d{{3}}ms"
    known = rf"{phase}|(Using|Trigger( \((Young|Old)\))?:|Failed to allocate|Allocation Stall|Cancelling GC:) .*"
    assert [line for line in lines if not re.fullmatch(known, line)] == []
    assert any(expected in line for line in lines)


def test_the_statistics_have_the_subtree_of_unloading(rapidan):
    lines = messages(rapidan("-Xlog:gc+stats", "--run", "HotConstants").stdout, "gc,stats")
    form = (
        r"(.*?) *= +\d+\.\d{3} s \(a = +(\d+) us\) \(n = +(\d+)\) \(lvls, us = +(\d+), +(\d+), +(\d+), +(\d+), +(\d+)\)"
    )
    rows = [row.groups() for line in lines if (row := re.fullmatch(form, line))]
    start = [row[0] for row in rows].index(UNLOADING_ROWS[0])
    subtree = rows[start : start + len(UNLOADING_ROWS)]
    assert [row[0] for row in subtree] == UNLOADING_ROWS
    for _, mean, count, *levels in subtree:
        levels = list(map(int, levels))
        assert int(count) >= 5 and levels == sorted(levels) and levels[0] <= int(mean) <= levels[-1]


@pytest.mark.parametrize("option", ["-Xlog:class+load,class+unload", "-verbose:class", "-verbose:gc,class"])
def test_each_class_is_logged_as_it_loads_and_unloads(rapidan, option):
    output = rapidan(option, "--run", "Plugins", "10").stdout
    loads = messages(output, "class,load")
    assert "java.lang.Object source: jrt:/java.base" in loads
    assert sum(line.startswith("Plugins source: file:") for line in loads) == 1
    assert sum(line.startswith("Plugins$Greeter source: ") for line in loads) == 10
    assert len(re.findall(r"\] unloading class Plugins\$Greeter 0x[0-9a-f]{16}$", output, re.M)) == 9


def test_noclassgc_unloads_nothing(rapidan):
    output = rapidan("-Xnoclassgc", "-Xlog:class+unload", "--run", "Plugins", "3").stdout
    assert output == "v3 has greeted [Ada, Alan]; loaders alive: [v1, v2, v3]\n"


def test_logging_about_loaders_never_calls_them(rapidan):
    output = rapidan("-Xlog:class+loader+data=trace", "-cp", "classes", "Nosy").stdout
    assert [line for line in output.splitlines() if not line.startswith("[")] == ["unloaded true, calls 0"]
    dependencies = [
        line for line in messages(output, "class,loader,data") if line.startswith("adding dependency from ")
    ]
    assert len([line for line in dependencies if line.count("Nosy$Loader") == 2]) == 1


@pytest.mark.parametrize("closure", ["+", "-"])
def test_compiled_code_is_logged_and_survives_moving_constants(rapidan, closure):
    flags = ["-Xbatch", "-XX:+PrintCompilation", "-XX:+EvacuateEveryRegion", f"-XX:{closure}DirectCodeRootClosure"]
    output = rapidan(*flags, "-XX:+VerifyGC", "--run", "HotConstants").stdout
    assert re.search(r"^ *\d+ +\d+ [ %s!bn]+HotConstants::checksum (@ \d+ )?\(\d+ bytes\)$", output, re.M)
    assert not re.search(r"HotConstants::checksum .*SKIPPED", output)
    assert "100000 calls, all equal to zlib's: true" in output


def test_xint_compiles_nothing(rapidan):
    assert "::" not in rapidan("-Xint", "-XX:+PrintCompilation", "--run", "HotConstants").stdout


def test_outputs_have_their_own_selectors_and_files_rotate(rapidan, here):
    options = ["-Xlog:gc:file=gc-%p.log:pid", "-Xlog:class+load:classes.log::filecount=2,filesize=4k"]
    assert "[" not in rapidan(*options, "--run", "HotConstants").stdout
    (log,) = here.glob("gc-*.log")
    assert {line.split()[0] for line in log.read_text().splitlines()} == {f"[{log.stem.removeprefix('gc-')}]"}
    assert sorted(path.name for path in here.glob("classes.log*")) == ["classes.log", "classes.log.0", "classes.log.1"]


def test_a_full_disk_is_reported_and_the_program_goes_on(rapidan, here):
    (here / "full.log").symlink_to("/dev/full")
    done = rapidan("-Xlog:class+load:full.log::filecount=0", "-cp", "classes", "Echo")
    assert "[] null" in done.stdout and "No space left" in done.stdout + done.stderr


def test_help_runs_no_program_and_disable_silences(rapidan):
    output = rapidan("-Xlog:help", "-cp", "classes", "Echo").stdout
    assert "safepointcleanup" in output and "[] null" not in output
    assert rapidan("-Xlog:all", "-Xlog:disable", "-cp", "classes", "Echo").stdout == "[] null\n"
