"""A start script that was written for `java` starts."""

import re

import pytest

UNLOCK = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions"]


def test_every_flag_of_java_is_accepted_with_its_own_value(run, rapidan, each_jdk, here):
    listed = run(each_jdk / "bin/java", *UNLOCK, "-XX:+PrintFlagsFinal", "-version").stdout
    rows = re.findall(r"^ *(\w+) (\w+) += (\S*) +\{", listed, re.M)
    assert len(rows) > 800
    options = [
        f"-XX:{'+' if value == 'true' else '-'}{name}" if kind == "bool" else f"-XX:{name}={value}"
        for kind, name, value in rows
    ]
    (here / "options").write_text("\n".join(options))
    assert rapidan("-XX:VMOptionsFile=options", "-version").stderr.count("warning") == 1


def test_every_log_tag_of_java_is_accepted(run, rapidan, each_jdk):
    tags = run(each_jdk / "bin/java", "-Xlog:help").stdout.split("Available log tags:\n")[1].splitlines()[0].split(",")
    assert len(tags) > 150
    rapidan("-Xlog:" + ",".join(f"{tag.strip()}*=off" for tag in tags), "-version")


@pytest.mark.parametrize(
    "option",
    ["-XX:G1HeapRegionSiz=4m", "-XX:UseG1GC", "-XX:+NewRatio", "-XX:NewRatio=two", "-Xlog:jfrr", "-Djava.ext.dirs=lib"],
)
def test_what_java_refuses_is_refused(like_java, option):
    assert re.search(r"\w+", option.split(":")[-1].lstrip("+-D"))[0] in "".join(
        getattr(like_java(option, "-version", code=1, same=()), stream) for stream in ("stdout", "stderr")
    )


@pytest.mark.parametrize(
    "option, flag, value",
    [("-Xmx48g", "MaxHeapSize", 31), ("-XX:ReservedCodeCacheSize=2g", "ReservedCodeCacheSize", 1)],
)
def test_a_size_that_cannot_be_used_is_lowered(rapidan, without_sanitizer, option, flag, value):
    done = rapidan(option, "-XX:+PrintFlagsFinal", "-version")
    assert re.search(rf"{flag} += {value << 30} ", done.stdout) and f"warning: {flag} is lowered" in done.stderr


def test_options_that_come_by_other_ways(rapidan, here):
    (here / "flags").write_text("# Tuning\r\n+UseG1GC\r\nMaxHeapSize=64m # Enough\r\n")
    done = rapidan("-XX:Flags=flags", "-XX:+PrintFlagsFinal", "-version", env={"JAVA_TOOL_OPTIONS": "-verbosegc"})
    assert re.search(r"MaxHeapSize += 67108864 ", done.stdout) and "[gc] Using" in done.stdout
    rapidan("-XX:+IgnoreUnrecognizedVMOptions", "--sun-misc-unsafe-memory-access=allow", "-version")


def test_the_properties_of_the_module_options_cannot_be_set(like_java):
    done = like_java("-Djdk.module.limitmods=java.base", "--list-modules", same=("stdout",))
    assert "java.logging" in done.stdout and "-Djdk.module.limitmods" in done.stderr
