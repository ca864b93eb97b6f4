"""Native libraries of the user's own, and a program that embeds the VM."""

import re
import signal

import oracle
import pytest


@pytest.mark.parametrize("mode", ["default", "stress", "comp"])
@pytest.mark.parametrize("main, library", [("Natives", "natives.c"), ("Unloading", "plugin.c")])
def test_native_code_sees_what_it_sees_on_java(run, rapidan, jdk, made, main, library, mode):
    arguments = ["-cp", made(f"{main}.java"), main, made(library)]
    assert rapidan(*oracle.MODES[mode], *arguments).stdout == run(jdk / "bin/java", *arguments).stdout


def test_what_native_code_defines_in_the_boot_loader_is_checked(rapidan, made):
    assert rapidan("-cp", made("Natives.java"), "Natives", made("natives.c"), "malformed").stdout.splitlines() == [
        "a length but no bytes: threw java.lang.ClassFormatError",
        "a descriptor with no end: threw java.lang.ClassFormatError",
        "sound: null",
    ]


TWICE_THE_LEAST = ("1.0E-323\n", "9.9E-324\n")  # As the JDKs print it.


def test_loading_a_library_leaves_subnormal_numbers_on(rapidan, made):
    assert rapidan("-cp", made("FastMath.java"), "FastMath", made("fast_math.c")).stdout in TWICE_THE_LEAST


@pytest.mark.parametrize("arguments, code", [([], 0), (["exit"], 7)])
def test_a_program_can_embed_the_vm(run, build, jdk, made, without_sanitizer, arguments, code):
    ours = run(made("embedder.c"), build / "libjvm.so", *arguments, code=code)
    assert ours.stdout == run(made("embedder.c"), jdk / "lib/server/libjvm.so", *arguments, code=code).stdout


@pytest.mark.parametrize(
    "option, code, words",
    [
        ("-Xlog:gc", 0, ["hook: [", "Using Shenandoah", "created: 0"]),
        ("-Xunheard-of", 0, ["hook: Unrecognized option: -Xunheard-of", "created: -1"]),
        ("-Xmxmuch", 0, ["hook: Invalid maximum heap size", "created: -6"]),
        ("-Djava.system.class.loader=Missing", 1, ["hook: Error occurred during initialization", "aborted"]),
        ("-Dcrash", -signal.SIGABRT, ["created: 0", "aborted"]),
    ],
)
def test_an_embedder_hears_the_vm_through_its_hooks(run, build, made, without_sanitizer, option, code, words):
    done = run(made("hooked_embedder.c"), build / "libjvm.so", option, code=code)
    assert re.search(".*".join(map(re.escape, words)), done.stdout, re.S)
    assert ("has crashed" in done.stderr) if code < 0 else not done.stderr
