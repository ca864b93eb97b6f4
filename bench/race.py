"""Runs a workload on several VMs in turn, and gathers the figures that it and the VM's log report."""

import re
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

TIMEOUT_SECONDS = 600
# Rows of -Xlog:gc+stats. "Code Roots" occurs twice; the first, under "Unlink Stale", is the one that heals.
PHASES = {
    "unloading_avg_us": "Concurrent Class Unloading",
    "code_roots_avg_us": "Code Roots",
    "marking_avg_us": "Concurrent Marking",
    "evacuation_avg_us": "Concurrent Evacuation",
}


@dataclass
class Sample:
    values: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    def __str__(self) -> str:
        digits = 0 if self.median >= 100 else 1
        return f"{self.median:,.{digits}f} ({min(self.values):,.{digits}f} to {max(self.values):,.{digits}f})"


def figures_in_log(log: str) -> dict[str, float]:
    figures: dict[str, float] = {}
    if pauses := [int(ns) / 1e3 for ns in re.findall(r'Safepoint "[^"]*".*Total: (\d+) ns', log)]:
        figures |= {"pause_median_us": statistics.median(pauses), "pause_max_us": max(pauses)}
    for figure, phase in PHASES.items():
        start = max(log.rfind("Unlink Stale"), 0) if phase == "Code Roots" else 0
        if row := re.search(rf"\] +{phase} *= *[\d.]+ s \(a = *(\d+) us\)", log[start:]):
            figures[figure] = float(row[1])
    return figures


def cpu_ms_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1e3


def run_once(vm: list[str], arguments: list[str], logs: bool) -> tuple[dict[str, float], str]:
    """Returns the figures, and the output that must not depend on the VM."""
    with tempfile.TemporaryDirectory(prefix="rapidan-bench-") as folder:
        log, usage = Path(folder, "vm.log"), Path(folder, "usage")
        logging = [f"-Xlog:safepoint,gc+stats:file={log}::filecount=0"] if logs else []
        limits = ["/usr/bin/time", "-f", "%M", "-o", str(usage), "timeout", "-k", "2", str(TIMEOUT_SECONDS)]
        command = [*vm, "-Xmx512m", *logging, *arguments]
        start, start_cpu_ms = time.perf_counter(), cpu_ms_of_children()
        done = subprocess.run([*limits, *command], cwd=folder, capture_output=True, text=True, check=False)
        figures = {"wall_ms": (time.perf_counter() - start) * 1e3, "cpu_ms": cpu_ms_of_children() - start_cpu_ms}
        if done.returncode != 0 or not done.stdout:
            sys.exit(f"{done.stderr[-2000:]}\nexit {done.returncode} from {shlex.join(command)}")
        figures["rss_mb"] = int(usage.read_text()) / 1024
        figures |= figures_in_log(log.read_text() if logs else "")
    figures |= {name: float(value) for name, value in re.findall(r"^metric (\S+) (\S+)$", done.stdout, re.M)}
    figures |= {"search_ms": float(ms) for ms in re.findall(r"Searched \d+ objects in (\d+) ms", done.stderr)}
    figures["plugin_nmethods"] = len(re.findall(r" Plugin::applyAsInt \(\d+ bytes\)$", done.stdout, re.M))
    # Compilers print while the program does, so a checksum may not start its line.
    checksum = re.search(r"check (-?\d+)$", done.stdout, re.M)
    return figures, checksum[1] if checksum else done.stdout


def race(vms: dict[str, list[str]], arguments: list[str], runs: int, logs: bool = True) -> dict[str, dict[str, Sample]]:
    """Returns each VM's samples of each figure. The order alternates, so that drift favours none."""
    samples: dict[str, dict[str, Sample]] = {name: defaultdict(lambda: Sample([])) for name in vms}
    outputs = set()
    for run in range(runs):
        for name in list(vms)[:: -1 if run % 2 else 1]:
            print(f"{' '.join(arguments[arguments.index('-cp') + 2 :])} on {name}", file=sys.stderr)
            figures, output = run_once(vms[name], arguments, logs)
            outputs.add(output)
            for figure, value in figures.items():
                samples[name][figure].values.append(value)
    if len(outputs) > 1:
        sys.exit(f"The results of {shlex.join(arguments)} differ: {sorted(outputs)}")
    return {name: dict(figures) for name, figures in samples.items()}
