"""Debian's Tomcat and Felix, with a deployment that has thirteen holders: live, and from HotSpot's dump."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

TOMCAT = Path("/usr/share/tomcat10")
LIBRARIES = f"{TOMCAT}/bin/bootstrap.jar:{TOMCAT}/bin/tomcat-juli.jar:/usr/share/java/org.apache.felix.framework.jar"
# No connector and no shutdown port: nothing listens.
SERVER = """<Server port="-1"><Service name="Catalina"><Engine name="Catalina" defaultHost="localhost">
    <Host name="localhost" appBase="webapps" autoDeploy="false"/></Engine></Service></Server>"""
LISTENER = "<web-app><listener><listener-class>Shop</listener-class></listener></web-app>"
MANIFEST = """Bundle-ManifestVersion: 2
Bundle-SymbolicName: {}
Bundle-Activator: Activator
Import-Package: org.osgi.framework
"""
# For each holder: its cause, words of its advice, and words on its path.
HOLDERS = [
    ("thread-local", "ThreadLocal.remove()", "Holders.CURRENT_USER"),
    ("shutdown-hook", "removeShutdownHook", "Holders$Hook"),
    ("mbean", "unregisterMBean", "type=Counter"),
    ("security-provider", "removeProvider", "Holders$Ciphers"),
    ("running-thread", "Timer.cancel()", "shop-timer"),
    ("running-thread", "shutdownNow()", "pool-"),
    ("running-thread", "Stop the thread", "shop-poller"),
    ("logger", "handlers", "Holders$Audit"),
    ("cleaner", "Cleanable.clean()", "Holders$$Lambda"),
    ("weak-hash-map", "its own key", "Holders$Counter"),
    ("exception-backtrace", "backtrace", "IllegalStateException"),
    ("context-class-loader", "Restore the old one", "pooled"),
    (None, "", "shop.listener"),
]


@pytest.fixture(scope="module")
def installed(tmp_path_factory, jdk):
    folder = tmp_path_factory.mktemp("containers")
    classes = folder / "webapps/shop/WEB-INF/classes"
    sources = Path(__file__).parent.glob("containers/*.java")
    path = f"{LIBRARIES}:{TOMCAT}/lib/servlet-api.jar"
    subprocess.run([jdk / "bin/javac", "-cp", path, "-d", classes, *sources], check=True)
    for file in classes.glob("Operator*"):
        file.rename(folder / file.name)
    (classes.parent / "web.xml").write_text(LISTENER)
    (folder / "webapps/blog").mkdir()
    (folder / "conf").mkdir()
    (folder / "conf/server.xml").write_text(SERVER)
    (folder / "conf/catalina.properties").write_text(
        f'common.loader="{TOMCAT}/lib/*.jar"\ntomcat.util.scan.StandardJarScanFilter.jarsToSkip=*.jar\n'
    )
    for name in ("shop", "blog"):
        (folder / "manifest").write_text(MANIFEST.format(name))
        subprocess.run([jdk / "bin/jar", "cfm", f"{name}.jar", "manifest", "-C", classes, "."], cwd=folder, check=True)
    return folder


@pytest.fixture(params=["live", "dump"])
def check(request, installed, run, build, jdk, tmp_path):
    shutil.copytree(installed, tmp_path, dirs_exist_ok=True)

    def check(container, deed, *flags, code):
        program = [*flags, f"-Dcatalina.home={tmp_path}", "-cp", f".:{LIBRARIES}", "Operator", container, deed]
        if request.param == "dump":
            run(jdk / "bin/java", "-Ddump=heap.hprof", *program)
            program = ["--leaks", "heap.hprof"]
        done = run(build / "rapidan", "-XX:+FailOnLoaderLeak", "-XX:LeakReport=out.json", *program, code=code)
        assert f"The loader leak check {'fails' if code else 'passes'}." in done.stderr
        assert "secret-value" not in (tmp_path / "out.json").read_text()
        return json.loads((tmp_path / "out.json").read_text())["reports"][-1]

    return check


@pytest.mark.parametrize(
    "container, evidence, identity",
    [("tomcat", "closed", "webapps/shop/"), ("felix", "stopped by its container", "bundle shop")],
)
def test_the_first_report_has_every_holder_with_its_advice(check, container, evidence, identity):
    report = check(container, "undeploy", code=3)
    (leak,) = report["leaks"]
    assert leak["covered_because"] == evidence and identity in leak["deployments"][0]["identity"]
    assert report["cuts_are_complete"] and leak["unlisted_holders"] == 0
    paths = [(path["cause"], path["advice"] or "", json.dumps(path["steps"])) for path in leak["paths"]]
    for cause, advice, words in HOLDERS:
        assert any(path[0] == cause and advice in path[1] and words in path[2] for path in paths), words
    assert {path[0] for path in paths} <= {holder[0] for holder in HOLDERS} | {"access-control-context"}


@pytest.mark.parametrize("container", ["tomcat", "felix"])
def test_with_the_advice_followed_the_gate_passes(check, container):
    assert check(container, "undeploy", "-Dfixed=true", code=0)["held_strongly"] == 0


@pytest.mark.parametrize("container", ["tomcat", "felix"])
def test_a_healthy_container_passes(check, container):
    report = check(container, "keep", code=0)
    assert report["leaks"] == [] and sum(each["count"] for each in report["in_use"]) >= 2
