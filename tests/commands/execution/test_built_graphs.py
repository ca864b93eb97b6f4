"""What the graph of a method must hold, though no run is sure to show that it is missing."""

import pytest


@pytest.fixture
def graph_of(rapidan):
    def graph_of(method):
        flags = ["-Xbatch", f"-XX:PrintIR=Ordered::{method}", f"-XX:CompileOnly=Ordered::{method}", "-cp", "classes"]
        return rapidan(*flags, "Ordered").stdout.rsplit("after vectorizing loops", 1)[1]

    return graph_of


@pytest.mark.parametrize(
    "method, count", [("plainStore", 0), ("volatileStore", 1), ("handleStore", 1), ("fullFence", 1)]
)
def test_a_fence_follows_each_volatile_store_and_no_other(graph_of, method, count):
    assert graph_of(method).count("fence processor") == count


def test_a_referent_is_loaded_weakly(graph_of):
    assert graph_of("weakLoad").count("= load weak") == 1
