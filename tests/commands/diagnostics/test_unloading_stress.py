"""-XX:+StressClassUnloading, and the bundled stress program."""

import re
import shlex

import pytest

STRESS = ["-XX:+StressClassUnloading", "--run", "UnloadingStress", "--rounds", "3"]


def totals(stderr):
    rows = re.findall(r"^  (\w[\w ]*?) +(\d+) +(\d+) +(\d+)$", stderr, re.M)
    return {name: tuple(map(int, figures)) for name, *figures in rows}


@pytest.mark.parametrize("shape", ["chain", "tree", "siblings", "cycle", "hidden"])
def test_no_class_dies_early_or_lingers(rapidan, shape):
    done = rapidan("-XX:StressSeed=7", *STRESS, "--shape", shape)
    classes = int(re.fullmatch(r"PASSED: (\d+) classes in 6 graphs; .*\n", done.stdout)[1])
    table = totals(done.stderr)
    assert all(made == freed + alive for made, freed, alive in table.values())
    assert table["classes"][1] >= classes and table["metadata bytes"][1] > 0
    made, freed, _ = table["dependencies"]
    assert made == freed and (made > 0) == (shape in ("siblings", "cycle"))


def test_the_run_ends_with_a_command_that_repeats_it(rapidan):
    first = rapidan(*STRESS, "--seed", "random")
    seed = re.match(r"Stressing class unloading with (-XX:StressSeed=\d+)\n", first.stderr)[1]
    command = shlex.split(re.search(r"^To repeat: rapidan (.*)$", first.stderr, re.M)[1])
    assert seed in command and rapidan(*command).stdout == first.stdout


def test_the_model_notices_loaders_that_linger(rapidan):
    done = rapidan("-Xnoclassgc", "--run", "UnloadingStress", "--patience", "0", code=1)
    assert re.match(r"FAILED in thread \d, round 1: .* lingers", done.stdout)


def test_defining_a_class_starts_a_cycle(rapidan):
    log = rapidan("-XX:+StressClassUnloading", "-XX:+DisableExplicitGC", "-Xlog:gc", "--run", "Plugins").stdout
    assert log.count("Trigger: Metadata GC Threshold") > 1


@pytest.mark.parametrize("arguments", [["--shape", "star"], ["--threads", "0"], ["--rounds"], ["--fast"]])
def test_a_wrong_option_is_named(rapidan, arguments):
    assert arguments[0] in rapidan("--run", "UnloadingStress", *arguments, code=2).stderr.splitlines()[0]
