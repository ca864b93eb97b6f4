"""Unloaded loaders and dead strings leave nothing native behind. With --full, a million loaders."""

import re
import subprocess

import oracle
import pytest

FULL = 1_000_000
FAILURES = "NoClassDefFoundError ExceptionInInitializerError InterruptedException done"
OUTCOMES = f"{'done ' * 8}{FAILURES} ClassFormatError NoClassDefFoundError LinkageError done"
# The library goes on for a while loading classes of its own, and running methods for the first time. These bounds are
# the same for any number of loaders. Even in the small run, each of the 16 ways is taken 360 times between the counts.
MOST_GROWTH = {
    "CLDs": 5,
    "classes": 20,
    "symbols": 200,
    "constraints": 0,
    "metadata bytes": 250_000,
    "nmethods": 0,
    "code bytes": 0,
    "strong handles": 0,
    "weak handles": 50,
    "monitors": 2,
    "blocks": 300,
    "malloc bytes": 800_000,  # Half of it is the table of symbols, which may double once.
}
# The full run has to compile the library too, which goes on for as long. It takes each way 7,000 times.
MOST_COMPILED = {"nmethods": 500, "code bytes": 400_000, "blocks": 3000, "malloc bytes": 1_500_000}
COUNTS = [6400, pytest.param(FULL, marks=pytest.mark.full)]


def period(count):
    return 128 if count == FULL else 16


@pytest.fixture
def tenants(rapidan, made):
    def tenants(count, *flags, **options):
        program = [
            oracle.NATIVE_ACCESS,
            "-cp",
            made("Tenants.java"),
            "Tenants",
            made("tenants.c"),
            count // 10,
            period(count),
        ]
        compiling = [] if count == FULL else ["-XX:CompileOnly=*::hot*"]
        return rapidan("-Xmx256m", "-Xbatch", *compiling, *flags, *program, timeout=600 + count / 200, **options)

    return tenants


@pytest.fixture
def leak_sanitizer(build):
    if b"__asan_init" in (build / "rapidan").read_bytes():
        return {}
    library = subprocess.run(["cc", "-print-file-name=liblsan.so"], capture_output=True, text=True, check=True)
    return {"LD_PRELOAD": library.stdout.strip()}


@pytest.mark.parametrize("count", COUNTS)
def test_ten_times_the_loaders_leave_no_more_behind(tenants, made, without_sanitizer, count):
    logs = "-Xlog:gc+metaspace=debug,class+loader+data::none"
    printed = tenants(count, logs, "-XX:+PrintCodeCache", env={"LD_PRELOAD": str(made("counting.c"))}).stdout
    assert OUTCOMES in printed
    assert int(re.search(r"freed=(\d+)", printed)[1]) >= count // period(count)
    assert int(re.search(r"Dependencies: (\d+) recorded", printed)[1]) >= count // period(count)
    _, before, after = (
        {name: int(number) for number, name in re.findall(r"(\d+) ([A-Za-z ]+)", " ".join(lines))}
        for lines in re.findall(r"^Left: (.*\n)(?:(?!Left).*\n)*?settled: (.*)", printed, re.M)
    )
    print(re.search(r"installed=.*", printed)[0])
    print(*(f"{name}: {before[name]:,} then {after[name]:,}" for name in MOST_GROWTH), sep="\n")
    assert before["blocks"] > before["symbols"]
    bounds = MOST_GROWTH | (MOST_COMPILED if count == FULL else {})
    assert [name for name, most in bounds.items() if after[name] - before[name] > most] == []


@pytest.mark.parametrize("count", [800, COUNTS[1]])
def test_every_block_is_still_reachable_at_the_exit(tenants, leak_sanitizer, count):
    done = tenants(count, env=leak_sanitizer)
    assert OUTCOMES in done.stdout and done.stderr == ""


def test_the_sanitizer_sees_a_leak_on_the_main_thread(tenants, leak_sanitizer):
    done = tenants(0, env=leak_sanitizer, code=None)
    assert done.returncode != 0 and "Java_Tenants_leak" in done.stderr


def test_a_large_table_of_interned_strings_keeps_few_dead_ones(rapidan):
    printed = rapidan("-Xlog:gc+metaspace=debug", "-cp", "classes", "Interning").stdout
    counts = [int(count) for count in re.findall(r"(\d+) weak handles", printed)][-10:]
    assert len(counts) == 10 and min(counts) > 100_000 and max(counts) < 115_000
