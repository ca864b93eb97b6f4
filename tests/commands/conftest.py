"""Tests of the command line, the logs, the installed product and the project's own tools."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

TOP = Path(__file__).resolve().parents[2]
NATIVE_SOURCES = TOP / "tests/commands/jni"
OFFLINE = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --window-size=1366,900"""
sys.path.append(str(TOP / "tests/java"))
import oracle  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--build", default=TOP / "build", help="the folder that holds rapidan")
    parser.addoption("--full", action="store_true", help="also run the tests that take minutes or gigabytes")


def pytest_configure(config):
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))  # Some tests crash.
    config.addinivalue_line("markers", "full: runs only with --full")


def pytest_collection_modifyitems(config, items):
    items[:] = [item for item in items if config.getoption("--full") or not item.get_closest_marker("full")]


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors = (len(reporter.stats.get(key, [])) for key in ("passed", "failed", "error"))
        print(f"{passed} passed, {failed + errors} failed")


@pytest.fixture(scope="session")
def top():
    return TOP


@pytest.fixture(scope="session")
def jdk():
    return oracle.jdk()


@pytest.fixture(scope="session", params=[each for each in oracle.jdks() if each >= oracle.jdk_version()])
def each_jdk(request):
    """Each installed JDK that can run what the first one compiles."""
    return oracle.jdks()[request.param]


@pytest.fixture(scope="session")
def build(request):
    return Path(request.config.getoption("--build")).resolve()


@pytest.fixture(scope="session")
def compiled():
    sources = sorted(Path(__file__).parent.glob("fixtures/*.java"))
    programs = [oracle.Program(source) for source in sources]
    oracle.compile_missing(programs)
    return [program.folder for program in programs]


@pytest.fixture(scope="session")
def made(tmp_path_factory, jdk):
    """Compiles a file of jni/. Gives the class path of a Java program, or the library or program of a C file."""
    folder = tmp_path_factory.mktemp("jni")

    def made(name):
        if name.endswith(".java"):
            program = oracle.Program(NATIVE_SOURCES / name)
            oracle.compile_missing([program])
            return program.folder
        output = folder / Path(name).stem
        kind = ["-ldl"] if name.endswith("embedder.c") else ["-shared", "-fPIC"]
        includes = [f"-I{jdk}/include", f"-I{jdk}/include/linux"]
        if not output.exists():
            subprocess.run(
                ["cc", "-g", "-D_GNU_SOURCE", *includes, NATIVE_SOURCES / name, "-o", output, "-pthread", *kind],
                check=True,
            )
        return output

    return made


@pytest.fixture(scope="session")
def class_path_of():
    """Compiles a program that lies beside a test."""

    def class_path_of(test_file, name):
        program = oracle.Program(Path(test_file).parent / f"{name}.java")
        oracle.compile_missing([program])
        return program.class_path(program.folder)

    return class_path_of


@pytest.fixture
def here(tmp_path, compiled):
    """The folder in which commands run. The classes of fixtures/ are in its classes/."""
    for folder in compiled:
        shutil.copytree(folder, tmp_path / "classes", dirs_exist_ok=True)
    return tmp_path


@pytest.fixture
def run(tmp_path):
    """Runs a command, which must exit with `code` unless that is None."""

    def run(*command, code=0, env=None, cwd=tmp_path, stdin="", timeout=120):
        environment = oracle.ENVIRONMENT | (env or {})
        done = subprocess.run(
            list(map(str, command)),
            cwd=cwd,
            env=environment,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        assert code is None or done.returncode == code, done.stdout[-2000:] + done.stderr[-4000:]
        return done

    return run


@pytest.fixture
def rapidan(run, build, here):
    return lambda *arguments, **options: run(build / "rapidan", *arguments, **options)


@pytest.fixture
def like_java(run, rapidan, jdk):
    """Runs rapidan and java, which must agree on the exit code and on each stream in `same`."""

    def like_java(*arguments, same=("stdout", "stderr"), **options):
        theirs, ours = run(jdk / "bin/java", *arguments, **options), rapidan(*arguments, **options)
        for stream in same:
            assert getattr(ours, stream) == getattr(theirs, stream)
        return ours

    return like_java


@pytest.fixture
def with_api(build):
    """The class path for a fixture that calls the VM's Java API."""
    return {"CLASSPATH": f"classes:{build}/api/rapidan.jar"}


@pytest.fixture
def without_sanitizer(build):
    if b"__asan_init" in (build / "rapidan").read_bytes():
        pytest.skip("AddressSanitizer reserves terabytes of address space, and has its own malloc() and handlers")


@pytest.fixture(scope="module")
def browser():
    chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    assert chromium and chromedriver, "these tests need chromium and chromedriver on PATH"
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in OFFLINE.split() + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    with webdriver.Chrome(service=Service(chromedriver), options=options) as driver:
        yield driver
