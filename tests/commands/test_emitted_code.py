"""What compiled code must hold, though no run is sure to show that it is missing."""

import re

import pytest

FENCE = "f0 83 44 24 c0 00"  # lock add dword [rsp - 64], 0
TEST_EVERY_BARRIER = "41 f6 47 18 07"  # test byte [r15 + barriers], 7


@pytest.fixture
def code_of(rapidan):
    def code_of(method):
        flags = ["-Xbatch", "-XX:+PrintAssembly", f"-XX:CompileOnly=Ordered::{method}", "-cp", "classes"]
        lines = re.findall(r"^ +[0-9a-f]+  ((?:[0-9a-f]{2} )+)$", rapidan(*flags, "Ordered").stdout, re.M)
        assert lines
        return "".join(lines)

    return code_of


@pytest.mark.parametrize(
    "method, count", [("plainStore", 0), ("volatileStore", 1), ("handleStore", 1), ("fullFence", 1)]
)
def test_a_fence_follows_each_volatile_store_and_no_other(code_of, method, count):
    assert code_of(method).count(FENCE) == count


# The weak barrier is on by itself only in a cycle that moves nothing, and a cycle that a test asks for always does.
def test_a_weak_load_looks_at_every_barrier(code_of):
    assert TEST_EVERY_BARRIER in code_of("weakLoad")
