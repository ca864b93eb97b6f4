import json

import pytest


@pytest.fixture
def gated(class_path_of):
    return ["-cp", class_path_of(__file__, "Gated"), "Gated"]


@pytest.fixture
def reports(here):
    return lambda: json.loads((here / "out.json").read_text())["reports"]
