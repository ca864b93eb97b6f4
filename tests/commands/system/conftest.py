import oracle
import pytest


@pytest.fixture
def null_crash(made):
    """The arguments of a run that writes through a null pointer, and leaves its crash report in "report"."""
    program = ["-cp", made("Crashing.java"), "Crashing", made("crashing.c"), "null"]
    return [oracle.NATIVE_ACCESS, "-XX:ErrorFile=report", *program]
