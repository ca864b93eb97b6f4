"""Which loaders fail -XX:+FailOnLoaderLeak, and that one report is enough."""

import json
import signal
import subprocess

import pytest


@pytest.fixture
def gate(rapidan, gated, reports):
    def gate(deeds, *flags, code):
        done = rapidan("-XX:+FailOnLoaderLeak", "-XX:LeakReport=out.json", *flags, *gated, *deeds.split(), code=code)
        (line,) = [line for line in done.stderr.splitlines() if line.startswith("The loader leak check")]
        return line, reports()[-1]["leaks"]

    return gate


@pytest.mark.parametrize("deeds", ["own", "own closes", "layer"])
def test_a_loader_without_evidence_fails_whatever_else_was_closed(gate, deeds):
    line, (leak,) = gate(deeds, code=3)
    assert leak["covered_because"] == "could unload" and "-XX:ExpectAlive" in line
    assert "passes" in gate(deeds, f"-XX:ExpectAlive={leak['loader_class']}", code=0)[0]


def test_a_newer_loader_with_the_same_classes_supersedes_the_older(gate):
    leaks = gate("own own own", code=3)[1]
    assert {leak["covered_because"]: leak["count"] for leak in leaks} == {"superseded": 2, "could unload": 1}


def test_neither_another_class_path_nor_a_closed_loader_supersedes(gate):
    assert {leak["covered_because"] for leak in gate("tenants probe", code=3)[1]} == {"could unload", "closed"}


def test_the_descendants_of_a_closed_loader_should_be_gone_too(gate):
    leaks = gate("grandchild", code=3)[1]
    assert sum(leak["count"] for leak in leaks if leak["evidence"] == "Its parent should be gone.") == 2


def test_a_program_that_runs_from_source_is_checked_too(rapidan, each_jdk, here):
    (here / "Script.java").write_text(
        """class Script { static java.net.URLClassLoader kept = new java.net.URLClassLoader(new java.net.URL[0]);
        public static void main(String[] args) throws Exception { kept.close(); } }"""
    )
    assert "Script.kept" in rapidan(f"--jdk={each_jdk}", "-XX:+FailOnLoaderLeak", "Script.java", code=3).stderr


def test_the_loaders_of_the_jdk_never_count(gate):
    assert gate("jmx", code=0)[1] == []


def test_a_glob_must_have_matched_a_loader_though_it_may_be_gone(gate):
    assert "passes" in gate("dropped", "-XX:ExpectUnloaded=drop*", code=0)[0]
    assert "-XX:ExpectUnloaded" in gate("dropped", "-XX:ExpectUnloaded=typo*", code=3)[0]
    assert "-XX:ExpectUnloaded" in gate("dropped", "-XX:ExpectUnloaded=app*", code=3)[0]


def cuts(leak):
    return sorted(step["via"] for path in leak["paths"] for step in path["steps"] if step["cut"])


def test_every_holder_is_listed(gate):
    assert cuts(*gate("ten", code=3)[1]) == [f"Gated.{name}" for name in "abcdefghij"]


def test_holders_behind_one_handle_are_each_listed(gate):
    assert cuts(*gate("handle", code=3)[1]) == ['["shop"]', "[0]"]


def test_a_report_has_no_value_no_password_and_no_long_key(gate):
    (leak,) = gate("long-key", code=3)[1]
    (loader,) = leak["deployments"]
    assert loader["identity"] == "/p.jar" and 0 < loader["made_ms"] <= loader["closed_ms"]
    assert "[a java.lang.String]" in json.dumps(leak) and "secret" not in json.dumps(leak)


def test_a_jar_url_shows_no_password_either(gate):
    (leak,) = gate("jar-url", code=3)[1]
    assert leak["deployments"][0]["identity"] == "/p.jar!/" and cuts(leak) == ['["shop"]']


def test_each_thread_local_is_a_holder(gate):
    assert cuts(*gate("thread-locals", code=3)[1]) == [
        f"[the ThreadLocal in Gated.{name}][an element]" for name in ("ONE", "OTHER")
    ]


def test_what_only_looks_like_a_known_cause_gets_no_advice(gate):
    (leak,) = gate("look-alikes", code=3)[1]
    assert [path["advice"] for path in leak["paths"]] == [None] * 3


def test_the_cache_of_a_method_handle_gets_its_advice(rapidan, gated, reports):
    rapidan("-XX:LeakReport=out.json", *gated, "as-type")
    assert "as-type-cache" in [path["cause"] for path in reports()[0]["leaks"][0]["paths"]]


def test_when_metadata_runs_out_the_report_says_what_takes_the_room(rapidan, gated, reports):
    rapidan("-XX:MaxMetaspaceSize=12m", "-XX:LeakReport=out.json", *gated, "lambdas", code=1)
    shortage = reports()[0]
    assert shortage["largest_loaders"][0]["name"] == "'app'"
    assert shortage["largest_families"][0]["name"].startswith("Gated$$Lambda")
    assert shortage["largest_families"][0]["count"] > 1000


def test_a_signal_needs_no_flag_and_each_report_says_what_is_new(build, gated):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([build / "rapidan", *gated, "ten", "wait", "own", "wait"], text=True, **pipes) as process:
        for expected in ("Class loader leak report (signal", "Since the last report: 1 new, 0 gone."):
            assert process.stdout.readline() == "ready\n"
            process.send_signal(signal.SIGUSR1)
            assert any(line.startswith(expected) for line in process.stderr)
            print(file=process.stdin, flush=True)
        assert process.wait(60) == 0


def test_with_the_listed_cuts_made_in_a_random_graph_the_loader_unloads(rapidan, class_path_of):
    assert int(rapidan("-cp", class_path_of(__file__, "RandomHolders"), "RandomHolders").stdout) > 60
