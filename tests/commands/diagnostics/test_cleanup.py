"""The budget of a cleanup task, and the safepoint that runs when nothing else asks for one."""

import re
import subprocess

MONITORS = r"monitors: (\d+) deflated, (\d+) idle, (\d+) in all"


def test_a_safepoint_deflates_no_more_than_its_budget(rapidan):
    log = rapidan("-Xlog:safepointcleanup=debug,monitorinflation=debug", "-cp", "classes", "Waiting", "gc").stdout
    at_safepoints = [tuple(map(int, counts)) for counts in re.findall(MONITORS, log)]
    concurrently = sum(map(int, re.findall(r"deflated (\d+) idle monitors concurrently", log)))
    assert max(deflated for deflated, _, _ in at_safepoints) in range(60, 65)
    assert sum(deflated for deflated, _, _ in at_safepoints) + concurrently + at_safepoints[-1][1] >= 300


def test_idle_monitors_go_with_no_collection(build, here):  # Hazard 44.
    logs = "-Xlog:gc,safepoint,safepointcleanup=debug,monitorinflation=debug::none"
    command = ["timeout", "60", build / "rapidan", logs, "-cp", "classes", "Waiting"]
    log, deflated = "", 0
    with subprocess.Popen(command, cwd=here, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        while deflated < 300 and (line := process.stdout.readline()):
            log += line
            counted = re.match(MONITORS, line) or re.match(r"deflated (\d+) idle monitors", line)
            deflated += int(counted[1]) if counted else 0
        process.communicate("")
    assert deflated >= 300 and 'Safepoint "Cleanup"' in log and "Pause" not in log
