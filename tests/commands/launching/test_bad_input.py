"""Bad input gets the message and the exit code that a user of `java` expects."""

import zipfile

import oracle
import pytest


@pytest.mark.parametrize(
    "arguments",
    [
        ["Missing"],
        ["classes/Echo.class"],
        ["-cp", "classes", "Echo$NoMain"],
        *([["-cp", "classes", "Echo$InstanceMain"]] if oracle.jdk_version() < 25 else []),
        ["-cp", ".", "classes.Echo"],
        ["-jar", "missing.jar"],
        ["-jar", "classes/Echo.class"],
        ["-m", "no.such.module"],
        ["Missing.java"],
        ["-Xmxlots", "Echo"],
        ["-Xss1x", "Echo"],
        ["-Xmx1k", "Echo"],
        ["-Xms64m", "-Xmx32m", "Echo"],
        ["--no-such-option"],
        ["@missing"],
    ],
    ids=" ".join,
)
def test_the_complaint_is_that_of_java(like_java, arguments):
    done = like_java(*arguments, code=1)
    assert done.stdout + done.stderr


def test_a_jar_without_a_main_class(like_java, here):
    with zipfile.ZipFile(here / "plain.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n")
    assert "no main manifest attribute" in like_java("-jar", "plain.jar", code=1).stderr


@pytest.mark.parametrize(
    "damage, error",
    [
        (lambda data: data[:100], "ClassFormatError: Truncated class file"),
        (lambda data: b"", "ClassFormatError: Truncated class file"),
        (lambda data: b"text" + data[4:], "ClassFormatError: Incompatible magic value"),
        (
            lambda data: data[:7] + bytes([99]) + data[8:],
            "UnsupportedClassVersionError: Echo has been compiled by a more",
        ),
    ],
)
def test_a_damaged_class_file(like_java, here, damage, error):
    file = here / "classes/Echo.class"
    file.write_bytes(damage(file.read_bytes()))
    assert error in like_java("-cp", "classes", "Echo", code=1, same=["stdout"]).stderr


@pytest.mark.parametrize(
    "arguments, words",
    [
        (
            ["-XX:+StresGC"],
            ["Unrecognized VM option 'StresGC'", "StressGC", "Could not create the Java Virtual Machine"],
        ),
        (["-XX:ConcGCThreads=many"], ["ConcGCThreads"]),
        (["-Xmx1k"], ["heap"]),
        (["-agentlib:jdwp"], ["gent", "not supported"]),
        (["-Xlog:safepont"], ["Invalid tag 'safepont'", "Did you mean 'safepoint'?", "Invalid -Xlog option"]),
        (["-Xlog:gc:no/x.log"], ["Error opening log file 'no/x.log': No such file or directory"]),
        (["--run", "plugin"], ["no bundled program", "Did you mean 'Plugins'?"]),
    ],
    ids=lambda value: value[0],
)
def test_the_complaint_names_the_cause(rapidan, arguments, words):
    done = rapidan(*arguments, "-cp", "classes", "Echo", code=1)
    assert [word for word in words if word not in done.stdout + done.stderr] == []
    assert "[] null" not in done.stdout


def test_run_needs_a_name(rapidan):
    assert "--list" in rapidan("--run", code=1).stderr
