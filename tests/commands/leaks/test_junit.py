"""The JUnit extension, from a local Maven repository."""

import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree


def test_under_surefire_only_the_tests_that_leak_fail_and_they_have_the_path(run, build, top, tmp_path):
    run("cp", "-rs", "/usr/share/maven-repo", "repository")
    run(top / "api/install-in-maven", build, tmp_path / "repository")
    (folder,) = (tmp_path / "repository/rapidan/rapidan").iterdir()
    for kind, entry in [("sources", "rapidan/junit/NoLoaderLeaks.java"), ("javadoc", "rapidan/Unloading.html")]:
        assert entry in zipfile.ZipFile(folder / f"rapidan-{folder.name}-{kind}.jar").namelist()

    project = shutil.copytree(Path(__file__).parent / "project", tmp_path / "project")
    options = [f"-Dmaven.repo.local={tmp_path}/repository", f"-Drapidan.version={folder.name}"]
    built = run("mvn", "-o", "-B", *options, "test", cwd=project, env={"JAVA_HOME": str(build)}, code=1).stdout
    assert "Tests run: 4, Failures: 2, Errors: 0" in built
    case, other = ElementTree.parse(project / "target/surefire-reports/TEST-PluginTest.xml").findall(
        "testcase[failure]"
    )
    assert (case.get("name"), other.get("name")) == ("first_keepsItsLoader", "withALambda_keepsItself")
    assert "PluginTest.listener" in other.find("failure").text
    assert "CUT> static field      PluginTest.cached" in case.find("failure").text
