"""The build folder as a JDK: for forks, for the JDK's tools, and for Maven and Gradle."""

import shutil
import zipfile
from pathlib import Path

import oracle
import pytest

needs_jdk_17 = pytest.mark.skipif(oracle.jdk_version() > 17, reason="Debian's JaCoCo and Mockito know no later JDK")


def test_a_fork_stays_on_rapidan_and_on_its_jdk(rapidan, each_jdk, served, here):
    expected = f"rapidan {oracle.version_of(each_jdk)}\n" * 2
    (here / "my cache").mkdir()
    for places in [{"XDG_CACHE_HOME": str(here / "my cache")}, {"XDG_CACHE_HOME": "", "HOME": str(here / "missing")}]:
        assert rapidan(f"--jdk={each_jdk}", *served, "fork", env=places).stdout == expected


def test_each_home_has_the_tools_of_its_jdk(rapidan, run, each_jdk, here):
    settings = rapidan(f"--jdk={each_jdk}", "-XshowSettings:properties", "-version").stderr
    home = Path(settings.split("java.home = ")[1].splitlines()[0])
    assert (home / "release").read_text() == (each_jdk / "release").read_text()
    (here / "javac").symlink_to(home / "bin/javac")
    assert run(here / "javac", "-version").stdout.startswith(f"javac {oracle.version_of(each_jdk)}")
    assert "rapidan" in run(home / "bin/jar", "-J-server", "-J-Xinternalversion").stdout
    typed = 'System.out.println(System.getProperty("java.vm.name"))'
    assert "rapidan" in run(home / "bin/jshell", f"-J-Duser.home={here}", "-", stdin=typed).stdout
    assert f'version "{oracle.version_of(each_jdk)}' in rapidan("-version", env={"JAVA_HOME": str(home)}).stderr


def test_a_cache_whose_name_the_library_cannot_read_is_passed_over(rapidan, each_jdk, here):
    (here / "josé").mkdir()
    (here / "Zone.java").write_text(
        'class Zone { public static void main(String[] a) { System.out.print(java.time.ZoneId.of("CET")); } }'
    )
    places = {"HOME": str(here / "josé"), "XDG_CACHE_HOME": "", "LC_ALL": "C"}
    assert rapidan(f"--jdk={each_jdk}", "Zone.java", env=places).stdout == "CET"


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(Path(__file__).parent / "project", tmp_path / "project")


@needs_jdk_17
def test_maven_runs_junit_with_inline_mocks_and_the_coverage_of_hotspot(run, build, jdk, project, tmp_path):
    run("cp", "-rs", "/usr/share/maven-repo", "repository")
    zipfile.ZipFile("/usr/share/java/org.jacoco.agent.jar").extract("jacocoagent.jar", tmp_path)

    def probes(home, vm):
        agent = f"-javaagent:{tmp_path}/jacocoagent.jar=destfile={vm}.exec,includes=Prices,sessionid=same"
        options = [f"-Dmaven.repo.local={tmp_path}/repository", f"-Dexpected.vm={vm}", f"-DargLine={agent}"]
        built = run("mvn", "-o", "-B", *options, "test", cwd=project, env={"JAVA_HOME": str(home)}).stdout
        assert "Tests run: 2, Failures: 0, Errors: 0" in built
        return (project / f"{vm}.exec").read_bytes().split(b"same")[1][16:]  # After the session's two times.

    covered = probes(build, "rapidan")
    assert b"Prices" in covered and covered == probes(jdk, "OpenJDK")


@pytest.mark.full
@needs_jdk_17
def test_gradle_and_its_daemon_run_on_rapidan(run, build, project, tmp_path):
    places = {"JAVA_HOME": str(build), "GRADLE_USER_HOME": str(tmp_path / "gradle")}
    try:
        built = run("gradle", "--offline", "test", "javaToolchains", cwd=project, env=places).stdout
    finally:
        run("gradle", "--stop", env=places)
    assert "The daemon runs on rapidan" in built and f"Location:           {build}\n" in built
    assert 'tests="2" skipped="0" failures="0"' in (project / "build/test-results/test/TEST-PricesTest.xml").read_text()
