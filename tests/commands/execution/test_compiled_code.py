import re
import subprocess
from pathlib import Path

import pytest

PLUGINS = ["-Xbatch", "-cp", "classes", "HotPlugins"]


def test_a_full_code_cache_stops_the_compiler_until_code_has_died(rapidan):
    expected = rapidan("-Xint", *PLUGINS, 2, 400).stdout
    flags = ["-XX:ReservedCodeCacheSize=256k", "-Xlog:codecache=debug", "-XX:CompileOnly=*Plugin::*"]
    output = rapidan(*flags, *PLUGINS, 2, 400).stdout
    assert len(re.findall(r"\[warning\]\[codecache\] CodeCache is full. Compiler has been disabled.", output)) == 1
    assert re.findall(r"Compiler has been (\w+)", output)[:3] == ["disabled", "enabled", "disabled"]
    assert expected in output


def test_code_goes_with_its_loader(rapidan):
    output = rapidan("-XX:+PrintCodeCache", "-XX:CompileOnly=*Plugin::*", *PLUGINS, 3, 20).stdout
    assert re.search(r"^CodeCache: size=\d+Kb used=\d+Kb max_used=\d+Kb free=\d+Kb$", output, re.M)
    assert " nmethods=0 installed=60 freed=60\n" in output


def test_an_invalid_nmethod_is_swept_with_no_collection(build, here):
    logs = "-Xlog:gc,nmethod=debug,deoptimization=debug,safepointcleanup=debug::none"
    command, output = ["timeout", "60", build / "rapidan", logs, "-XX:CompileOnly=*::rare", *PLUGINS, "0"], ""
    with subprocess.Popen(command, cwd=here, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        while not re.search(r"freed \d+ HotPlugins::rare", output) and (line := process.stdout.readline()):
            output += line
        process.stdin.close()
        output += process.stdout.read()
    steps = [
        r"HotPlugins::rare: unreached in HotPlugins::rare @ \d+",
        r"invalidated (\d+) HotPlugins::rare ",
        r"mark nmethods: epoch \d+, 1 invalid, 1 handed to the sweeper",
        r"freed \1 HotPlugins::rare ",
        r"sum 60006",
    ]
    assert re.search(".*".join(steps), output, re.S), output
    assert "Pause" not in output


def test_counters_decay_at_safepoints(rapidan):
    output = rapidan("-Xlog:safepointcleanup=debug", "-version").stdout
    assert int(re.search(r"compilation policy: (\d+) counters decayed", output)[1]) > 0


SCALAR_SETS = "-SSE4_1,-FMA,-POPCNT,-LZCNT,-BMI1,-BMI2"


@pytest.mark.parametrize("off", ["-AVX512BW", "-AVX512BW,-AVX2", f"-AVX512BW,-AVX2,-AVX,-SSE4_2,{SCALAR_SETS}"])
@pytest.mark.parametrize("name", ["BulkRoutines", "VectorLoops", "Intrinsics"])
def test_results_do_not_depend_on_the_instruction_set(like_java, class_path_of, top, name, off):
    classes = class_path_of(top / "tests/java/compiler" / name, name)
    plain = {"GLIBC_TUNABLES": f"glibc.cpu.hwcaps={off}", "NETTLE_FAT_OVERRIDE": "none"}
    like_java("-Xbatch", "-XX:-OmitStackTraceInFastThrow", "-cp", classes, name, env=plain, same=["stdout"])


def compilations(rapidan, class_path_of, top, name, *flags):
    classes = class_path_of(top / "tests/java/compiler" / name, name)
    return rapidan("-Xbatch", *flags, "-cp", classes, name).stdout


def test_loops_over_arrays_get_strips(rapidan, class_path_of, top):
    if " avx2 " not in Path("/proc/cpuinfo").read_text():
        pytest.skip("strips need AVX2")
    assert compilations(rapidan, class_path_of, top, "VectorLoops", "-XX:PrintIR=VectorLoops::sums").count("strip") >= 5


def test_a_check_that_keeps_failing_stops_trapping(rapidan, class_path_of, top):
    log = compilations(rapidan, class_path_of, top, "Shortcuts", "-Xlog:deoptimization=debug")
    assert 0 < log.count("Shortcuts::untilTheEnd: range check") < 500  # Of 90,000 exceptions, which are ignored.
    assert 0 < log.count("Shortcuts::described: ") < 1000  # Of nearly 30,000, which are read.
