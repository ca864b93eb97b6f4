"""spin explores every interleaving of the models in tests/models/, and must reject each broken variant."""

import re
from pathlib import Path

import pytest

MODELS = sorted((Path(__file__).parents[2] / "models").glob("*.pml"))
BROKEN = [
    (model, name) for model in MODELS for name in re.search(r"Broken variants: (.*)", model.read_text())[1].split(", ")
]


def errors_found(run, model, *definitions):
    run("spin", *definitions, "-a", model)
    run("cc", "-O0", "-w", "-DSAFETY", "-o", "pan", "pan.c")
    output = run("./pan", "-m1000000").stdout
    assert "max search depth too small" not in output and "out of memory" not in output
    return int(re.search(r"errors: (\d+)", output)[1])


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.stem)
def test_the_protocol_holds_in_every_interleaving(run, model):
    assert errors_found(run, model) == 0


@pytest.mark.parametrize("model, name", BROKEN, ids=[name for _, name in BROKEN])
def test_without_a_safeguard_it_does_not(run, model, name):
    assert errors_found(run, model, f"-D{name}") > 0
