"""Native libraries of the user's own, a program that embeds the VM, and native code that crashes it."""

import resource
import signal
import subprocess
from pathlib import Path

import oracle
import pytest

SOURCES = Path(__file__).parent / "jni"


@pytest.fixture(scope="session")
def made(tmp_path_factory, jdk):
    """Compiles a file of jni/. Gives the class path of a Java program, or the library or program of a C file."""
    folder = tmp_path_factory.mktemp("jni")

    def made(name):
        if name.endswith(".java"):
            program = oracle.Program(SOURCES / name)
            oracle.compile_missing([program])
            return program.folder
        output = folder / Path(name).stem
        kind = ["-ldl"] if name == "embedder.c" else ["-shared", "-fPIC"]
        includes = [f"-I{jdk}/include", f"-I{jdk}/include/linux"]
        if not output.exists():
            subprocess.run(["cc", "-g", *includes, SOURCES / name, "-o", output, "-pthread", *kind], check=True)
        return output

    return made


@pytest.mark.parametrize("mode", ["default", "stress", "comp"])
@pytest.mark.parametrize("main, library", [("Natives", "natives.c"), ("Unloading", "plugin.c")])
def test_native_code_sees_what_it_sees_on_java(run, rapidan, jdk, made, main, library, mode):
    arguments = ["-cp", made(f"{main}.java"), main, made(library)]
    assert rapidan(*oracle.MODES[mode], *arguments).stdout == run(jdk / "bin/java", *arguments).stdout


@pytest.mark.parametrize("arguments, code", [([], 0), (["exit"], 7)])
def test_a_program_can_embed_the_vm(run, build, jdk, made, arguments, code):
    ours = run(made("embedder.c"), build / "libjvm.so", *arguments, code=code)
    assert ours.stdout == run(made("embedder.c"), jdk / "lib/server/libjvm.so", *arguments, code=code).stdout


@pytest.mark.parametrize(
    "way, ending, words",
    [
        ("null", signal.SIGSEGV, ["0x10 is in no region", "Java_Crashing_writeThroughNull"]),
        ("stack", signal.SIGSEGV, ["Java_Crashing_overflowStack", "Crashing.overflowStack(I)I (native)"]),
        ("fatal", signal.SIGABRT, ["no way on", "Java_Crashing_giveUp"]),
    ],
)
def test_a_crash_leaves_a_report(rapidan, here, made, way, ending, words):
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
    arguments = ["-XX:ErrorFile=crash-%p.log", "-cp", made("Crashing.java"), "Crashing", made("crashing.c"), way]
    report = rapidan(*arguments, code=-ending).stderr
    for part in [ending.name, "Crashing.main(", "gc: Pause Final Mark", "Option: -XX:ErrorFile", *words]:
        assert part in report
    [saved] = here.glob("crash-[0-9]*.log")
    assert saved.stat().st_size and report.endswith(saved.read_text())
