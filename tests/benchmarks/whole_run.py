"""Where a kernelgp1 run on Concrete spends its CPU and memory. Fails if a target is missed."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import BIN, data_folder, output_of, verdict, write_split

TABLE = "data/paper/concrete.csv"
MEMORY_TARGET_MIB = 64
# Highway's per-target namespaces hold the step kernels and the kernel average.
EVALUATOR_SYMBOL = re.compile(r"kgp::(N_[A-Z0-9_]+|Evaluator)::")


def submit_command(training: Path) -> list[str | Path]:
    flags = ["--preset", "kernelgp1", "--force", "--out", str(training.with_suffix(".kgp"))]
    return [BIN / "kgp-client", "submit", training, *flags]


def peak_memory_mib(training: Path) -> float:
    """Runs the three programs apart, prints what each used, and returns the highest peak."""
    address = f"unix:{training.parent / 'socket'}"
    state = training.parent / "state"
    commands: dict[str, list[str | Path]] = {
        "client": [*submit_command(training), "--server", address],
        "worker": [BIN / "kgp-worker", "--server", address],
        "server": [BIN / "kgp-server", "--listen", address, "--insecure", "--state-dir", state],
    }
    start = time.monotonic()
    processes = {
        name: subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        for name, command in commands.items()
    }
    peaks = []
    for name, process in processes.items():
        if name != "client":
            os.kill(process.pid, signal.SIGTERM)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        peaks.append(usage.ru_maxrss / 1024)
        print(
            f"{name}: {usage.ru_utime + usage.ru_stime:.2f} s of CPU, {peaks[-1]:.0f} MiB at most"
        )
    if any(process.returncode != 0 for process in processes.values()):
        sys.exit("the run failed")
    print(f"{time.monotonic() - start:.1f} s in all, on {len(os.sched_getaffinity(0))} cores")
    return max(peaks)


def evaluator_share(training: Path) -> float:
    """The evaluator's share of the CPU samples of a local run, over all of its processes."""
    profile = training.with_name("perf.data")
    output_of("perf", "record", "-e", "cpu-clock", "-o", profile, "--", *submit_command(training))
    samples = output_of("perf", "script", "-i", profile, "-F", "ip,sym").splitlines()
    return sum(1 for sample in samples if EVALUATOR_SYMBOL.search(sample)) / len(samples)


def main() -> int:
    folder = data_folder(__doc__, TABLE)
    with tempfile.TemporaryDirectory() as scratch:
        training, _ = write_split(folder / TABLE, 0, Path(scratch))
        is_small = peak_memory_mib(training) < MEMORY_TARGET_MIB
        print(f"under {MEMORY_TARGET_MIB} MiB in each process: {verdict(is_small)}")
        share = evaluator_share(training)
    print(f"{share:.0%} of CPU time in the evaluator, target over half: {verdict(share > 0.5)}")
    return 0 if is_small and share > 0.5 else 1


if __name__ == "__main__":
    sys.exit(main())
