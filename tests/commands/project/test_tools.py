"""The project's own checks can fail."""

import pytest


@pytest.mark.parametrize(
    "file, line, complaint",
    [
        ("gc/a.c", '#include "support/base.h"', None),
        ("vm/jdk/a.c", "#include <sys/mman.h>", None),
        ("tests/gc/a.c", '#include "vm/runtime/threads/thread.h"', None),
        ("gc/a.c", '#include "classloading/class.h"', "gc/ may not depend on classloading/"),
        ("support/a.h", "# include <logging/log.h>", "support/ may not depend on logging/"),
        ("codecache/a.c", '#include "codecache/../vm/a.h"', "path from the top"),
        ("gc/a.c", '#include "heap.h"', "path from the top"),
        ("vm/a.c", '#include "tests/a.h"', "vm/ may not depend on tests/"),
        ("vm/jdk/a.c", '#include "vm/launcher/help.h"', "launcher"),
        ("gc/mark/a.c", '#include "gc/heap/heap.h"', None),
        ("gc/heap/a.c", '#include "gc/mark/marking.h"', "gc/heap/ may not depend on gc/mark/"),
        ("vm/interpreter/a.c", '#include "vm/compiler/ir.h"', "vm/interpreter/ may not depend on vm/compiler/"),
        ("vm/compiler/a.c", '#include "vm/interpreter/a.h"', "vm/compiler/ may not depend on vm/interpreter/"),
        ("gc/attic/a.c", "#include <stdio.h>", "no place"),
        ("other/a.c", "#include <stdio.h>", "no place"),
    ],
)
def test_folders_depend_one_way(run, top, tmp_path, file, line, complaint):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f"// A file.\n{line}\n")
    output = run(top / ".ci/check_folders.py", file, code=1 if complaint else 0).stdout
    assert output.startswith(f"{file}:2: ") and complaint in output if complaint else output == ""


@pytest.mark.parametrize(
    "body, verdict",
    [
        ('System.out.println("same");', "1 passed, 0 failed"),
        ('System.out.println(System.getProperty("java.vm.name"));', "0 passed, 1 failed"),
        ('System.out.println(); System.exit(System.getProperty("mark") == null ? 0 : 1);', "exit 1 (- java"),
        ('System.out.println(); while (System.getProperty("mark") != null) Thread.sleep(100);', "timed out (- java"),
        ("System.out.println(); throw new Error();", "a bad test"),
        ("", "a bad test"),
        ("not java", "does not compile"),
    ],
)
def test_the_java_runner_notices_each_kind_of_failure(run, top, build, tmp_path, body, verdict):
    (tmp_path / "Probe.java").write_text(
        f"class Probe {{ public static void main(String[] a) throws Exception {{ {body} }} }}"
    )
    options = ["--build", build, "--mode", "int", "--flags=-Dmark", "--timeout", 5 if "timed out" in verdict else 60]
    done = run(top / "tests/java/run", *options, "Probe.java", code=0 if verdict.startswith("1 passed") else 1)
    assert verdict in done.stdout


def test_the_benchmark_prints_ratios_to_a_peer(run, top, build):
    table = run(top / "bench/run", "--build", build, "--only", "Hello", "--runs", 1).stdout
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines() if "Hello" in line]
    assert [(row[0], row[2]) for row in rows] == [
        ("Hello wall_ms", "java"),
        ("Hello wall_ms", "shenandoah"),
        ("Hello rss_mb", "shenandoah"),
    ]
    for _, ours, _, theirs, ratio, *_ in rows:
        ours, theirs = (float(cell.split()[0].replace(",", "")) for cell in (ours, theirs))
        assert float(ratio) == pytest.approx(ours / theirs, rel=0.02, abs=0.01)


def test_dev_refuses_what_it_does_not_know(run, top):
    assert "unknown command 'fly'" in run(top / "dev", "fly", code=2).stderr
    assert "no part 'fly'" in run(top / "dev", "test", "fly", code=2).stderr
