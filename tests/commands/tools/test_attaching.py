"""The JDK's own tools, pointed at a running VM."""

import getpass
import json
import os
import re
import signal
import socket
import stat
import time
from pathlib import Path

import oracle
import pytest
from test_agents import write_agent

ANSWERS = {
    "help": r"(?s)GC\.heap_dump\n.*VM\.uptime",
    "help GC.heap_dump": r"Syntax: GC\.heap_dump <filename> \[-all\]",
    "Thread.print": r'(?s)"main" .*at Served\.serve',
    "Thread.print -l": r"synchronizers:\n\t- <0x\w+> \(a java\.util\.concurrent\.locks\.ReentrantLock",
    "GC.run": "Command executed successfully",
    "GC.heap_info": r"64M max.* \d+K used",
    "GC.class_histogram": r"\d+: +1234 +29616  Served\$Item\n",
    "GC.leak_report": r"static field +Served\.loader",
    "VM.classloaders show-classes": r"(?s)\+-- 'bootstrap'.*\n {12}\+-- 'app'.*Served\$Item.*\+-- 'retired'",
    "VM.classloader_stats": r" 1 +\d+ +\d+  java\.net\.URLClassLoader\n",
    "VM.metaspace": r"\d+ loaders, \d+ classes",
    "VM.flags": "-XX:MaxHeapSize=67108864 ",
    "VM.system_properties": "java.vm.name=rapidan",
    "VM.version": r"rapidan version \d",
    "VM.uptime": r"\d\.\d{3} s",
    "Compiler.codecache": r"CodeCache: size=\d+Kb",
    "GC.nothing": "Unknown diagnostic command",
    "GC.heap_dump": "'filename' is mandatory",
    "GC.run now": "Unknown argument 'now'",
}


def files_of(process):
    paths = [Path(f"/tmp/hsperfdata_{getpass.getuser()}/{process.pid}"), Path(f"/tmp/.java_pid{process.pid}")]
    return [path for path in paths if path.exists()]


def ask(process, *texts):
    with socket.socket(socket.AF_UNIX) as peer:
        peer.connect(f"/tmp/.java_pid{process.pid}")
        peer.sendall("".join(text + "\0" for text in [*texts, "", "", ""][:5]).encode())
        return peer.makefile().read()


def test_each_command_answers(server, run, each_jdk):
    with server(f"--jdk={each_jdk}", "-Xmx64m") as process:
        assert re.search(ANSWERS["help"], run(each_jdk / "bin/jcmd", process.pid, "help").stdout)
        assert ANSWERS["GC.run"] in run(each_jdk / "bin/jcmd", process.pid, "GC.run").stdout
        for command, answer in ANSWERS.items():
            assert command == "GC.run" or re.search(answer, ask(process, "1", "jcmd", command)), command
        assert ask(process, "2", "jcmd", "help") == "101\n"
        assert [stat.S_IMODE(path.stat().st_mode) for path in files_of(process)] == [0o600, 0o600]
    assert process.said == "" and not files_of(process)


@pytest.mark.parametrize("on_rapidan", [False, True])
def test_each_tool_works(server, run, build, each_jdk, on_rapidan):
    def tool(name, *arguments):
        return run(each_jdk / "bin" / name, *([f"-J-XXaltjvm={build}"] * on_rapidan), *arguments).stdout

    with server(f"--jdk={each_jdk}", "-Dmark=set") as process:
        assert re.search(rf"^{process.pid} Served serve .*-Dmark=set", tool("jps", "-mv"), re.M)
        assert "at Served.serve" in tool("jstack", "-l", process.pid)
        assert "Served$Item" in tool("jmap", "-histo:live", process.pid)
        assert all(part in tool("jinfo", process.pid) for part in ("mark=set", "MaxHeapSize", "Served serve"))
        tool("jinfo", "-flag", "+HeapDumpOnOutOfMemoryError", process.pid)
        assert tool("jinfo", "-flag", "HeapDumpOnOutOfMemoryError", process.pid) == "-XX:+HeapDumpOnOutOfMemoryError\n"
        figures, deadline = {"CGC": "0"}, time.monotonic() + oracle.TIMEOUT_SECONDS
        while figures["CGC"] == "0" and time.monotonic() < deadline:  # The counters follow a moment later.
            figures = dict(zip(*map(str.split, tool("jstat", "-gcutil", process.pid).splitlines())))
        assert 0 < float(figures["O"]) < 100 and 50 < float(figures["M"]) <= 100
        assert figures["FGC"] == "0" and figures["CGC"] != "0"
        assert int(tool("jstat", "-class", process.pid).splitlines()[1].split()[0]) > 400


def test_an_agent_and_jmx_start_in_a_running_vm(server, run, each_jdk, served, here):
    agent = write_agent(here / "agent.jar", "Agent-Class: Served")
    with server(f"--jdk={each_jdk}") as process:
        done = run(each_jdk / "bin/java", *served, "attach", process.pid, agent)
        assert done.stdout == "two words, Served serve\nrapidan\n1234\n"


def test_remote_jmx_starts_from_its_properties(server, run, each_jdk, served):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = [f"port={port}", "host=127.0.0.1", "authenticate=false", "ssl=false"]
    flags = ["-Djava.rmi.server.hostname=127.0.0.1", *(f"-Dcom.sun.management.jmxremote.{each}" for each in settings)]
    with server(f"--jdk={each_jdk}", *flags):
        address = f"service:jmx:rmi:///jndi/rmi://127.0.0.1:{port}/jmxrmi"
        assert run(each_jdk / "bin/java", *served, "look", address).stdout == "rapidan\n1234\n"


def test_remote_jmx_wants_passwords_by_default(rapidan):
    flags = ["-Dcom.sun.management.jmxremote.port=0", "-Dcom.sun.management.jmxremote.host=127.0.0.1"]
    done = rapidan(*flags, "-cp", "classes", "Echo", code=1)
    assert "Password file not found" in done.stdout + done.stderr


def test_logging_and_recording_start_in_a_running_vm(server, here):
    with server("-Xrs") as process:
        commands = ["VM.log what=gc output='my gc.log'", "Recording.start first.json", "GC.run", "Recording.save"]
        commands += ["VM.log disable", "Recording.start second.json", "GC.run", "GC.run"]
        assert ask(process, "1", "jcmd", "\n".join(commands)).startswith("0\n")
        assert "is under way" in ask(process, "1", "jcmd", "Recording.start third.json")
    assert (here / "my gc.log").read_text().count("Pause Init Mark") == 1
    for name, pause_count in [("first.json", 1), ("second.json", 2)]:
        text = (here / name).read_text()
        assert "'retired'" in text
        assert sum(each["name"] == "ShenandoahInitMark" for each in json.loads(text)["traceEvents"]) == pause_count


def test_attaching_and_counters_can_be_turned_off(server, run, jdk):
    with server("-XX:+DisableAttachMechanism") as process:
        assert "does not support the attach" in run(jdk / "bin/jcmd", process.pid, "help", code=1).stderr
    with server("-XX:+DisableAttachMechanism", "-XX:-UsePerfData", "-Xrs") as process:
        assert not files_of(process)


@pytest.mark.skipif(os.geteuid() != 0, reason="it takes root to be another user")
def test_another_user_is_not_served(server, run):
    client = "import socket, sys; s = socket.socket(socket.AF_UNIX); s.connect(sys.argv[1]); print(s.recv(99))"
    with server("-Xrs") as process:
        path = f"/tmp/.java_pid{process.pid}"
        as_nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "/usr/bin/python3", "-c", client]
        assert "Permission denied" in run(*as_nobody, path, cwd="/", code=1).stderr
        os.chmod(path, 0o666)
        assert run(*as_nobody, path, cwd="/", timeout=8).stdout == "b''\n"


@pytest.mark.parametrize("number, code", [(signal.SIGTERM, 143), (signal.SIGABRT, -signal.SIGABRT)])
def test_no_file_outlives_the_vm(server, number, code):
    with server("-XX:ErrorFile=report", code=code) as process:
        Path(f"/proc/{process.pid}/cwd/.attach_pid{process.pid}").touch()
        process.send_signal(signal.SIGQUIT)
        while len(files_of(process)) < 2:
            time.sleep(0.01)
        process.send_signal(number)
        process.wait()
    assert not files_of(process)


@pytest.mark.parametrize("is_after_hotspot", [False, True])
def test_the_next_vm_clears_up_after_one_that_was_killed(server, run, is_after_hotspot):
    with server("-Xrs", code=-signal.SIGKILL) as killed:
        assert len(files_of(killed)) == 2
        killed.kill()
    if is_after_hotspot:  # It removes the counters, but not the socket.
        run(oracle.jdk() / "bin/java", "-version")
    with server():
        deadline = time.monotonic() + oracle.TIMEOUT_SECONDS
        while files_of(killed) and time.monotonic() < deadline:
            time.sleep(0.01)
    assert not files_of(killed)
