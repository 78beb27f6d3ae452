"""A million rows, a second worker, the server's ceiling, and its memory over many runs."""

import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cluster import cluster, cpu_seconds, memory_mib, write_planted_table
from harness import data_folder, holds, reaches, submit

KERNELGP1 = ("--preset", "kernelgp1")


def million_rows(folder: Path) -> bool:
    table = write_planted_table(folder / "million.csv", 1_000_000, 10)
    test = write_planted_table(folder / "test.csv", 2000, 10, seed=1)
    with cluster() as servers:
        # The rows take 45.8 MiB.
        workers = [servers.add_worker("--cache-mib", "11") for _ in range(2)]
        flags = ("--population", "100", "--generations", "5", "--test", test)
        result = submit(table, *KERNELGP1, *flags, *servers.flag)
        print(
            f"1,000,000 rows: {result['seconds']:.0f} s; state {servers.state_mib():.0f} MiB; peak "
            f"memory {memory_mib(servers.server, 'VmHWM'):.0f} MiB in the server, "
            f"{max(memory_mib(worker, 'VmHWM') for worker in workers):.0f} MiB in a worker; "
            f"server CPU {cpu_seconds(servers.server):.1f} s"
        )
    return holds("test NMSE, where the mean scores 1", result["test"]["nmse"], 0.25)


def second_worker(folder: Path) -> bool:
    table = write_planted_table(folder / "medium.csv", 10_000, 10)
    seconds: dict[int, list[float]] = {1: [], 2: []}
    for count in (1, 2) * 3:
        with cluster() as servers:
            for _ in range(count):
                servers.add_worker()
            result = submit(table, *KERNELGP1, "--generations", "12", *servers.flag)
            seconds[count].append(result["seconds"])
    one, two = (statistics.median(times) for times in seconds.values())
    print(f"10,000 rows, median of 3: {one:.1f} s on one worker, {two:.1f} s on two")
    return reaches("speed-up", one / two, 1.7)


@dataclass
class Sleep:
    """What sleeping workers did, and what that took of the server."""

    tasks: float
    programs: float
    seconds: float
    # With the repeats, which no worker sees.
    bred_programs: int
    server_seconds: float
    server_mib: float


def sleep_through(table: Path, islands: int, seconds: int, *flags: str) -> Sleep:
    population = 1000
    with cluster() as servers:
        search = ("--islands", str(islands), "--population", str(population))
        servers.ask("submit", table, *KERNELGP1, *search, "--generations", "100000", "--detach")
        time.sleep(1)
        before = cpu_seconds(servers.server)
        sleepers = servers.start("kgp-sleeping-workers", *servers.flag, *flags)
        time.sleep(seconds)
        cpu, memory = cpu_seconds(servers.server) - before, memory_mib(servers.server, "VmHWM")
        sleepers.terminate()
        tasks, programs, elapsed = map(float, sleepers.communicate()[0].split())
        bred = servers.ask("list")[0]["generation"] * islands * population
        return Sleep(tasks, programs, elapsed, bred, cpu, memory)


def busy_share(folder: Path, islands: int) -> None:
    """The table and the time for a program are Concrete's."""
    workers, program_us = 4, 26
    table = write_planted_table(folder / "small.csv", 721, 8)
    flags = (f"--workers={workers}", "--sleep-ms=0", f"--program-us={program_us}")
    sleep = sleep_through(table, islands, 10, *flags)
    share = sleep.programs * program_us / 1e6 / (workers * sleep.seconds)
    print(f"{workers} sleeping workers, {islands} islands: busy for {share:.0%} of the time")


def ceiling(folder: Path, rows: int) -> None:
    """The table's size sets how many programs go in a task."""
    table = write_planted_table(folder / "ceiling.csv", rows, 10)
    sleep = sleep_through(table, 32, 20, "--workers=256")
    print(
        f"256 sleeping workers, {rows:,} rows: {sleep.tasks / sleep.seconds:,.0f} tasks a second, "
        f"of {sleep.programs / sleep.tasks:.0f} programs each; "
        f"{sleep.bred_programs / sleep.seconds:,.0f} programs bred a second; "
        f"the server used {sleep.server_seconds / sleep.seconds:.2f} cores, "
        f"{1e6 * sleep.server_seconds / sleep.tasks:.0f} us a task, and {sleep.server_mib:.0f} MiB"
    )


def many_runs(folder: Path) -> bool:
    resident = []
    with cluster() as servers:
        servers.add_worker()
        for seed in range(200):
            table = write_planted_table(folder / "small.csv", 2000, 10, seed)
            search = (*KERNELGP1, "--population", "200", "--generations", "5")
            quick = ("--effort", "quick", "--generations", "2", "--set", "tuning.rows=100")
            if seed % 10 == 0:
                write_planted_table(table, 300, 10, seed)
            submit(table, *(quick if seed % 10 == 0 else search), *servers.flag)
            resident.append(memory_mib(servers.server, "VmRSS"))
        disk = servers.state_mib()
    early, late = statistics.median(resident[20:40]), statistics.median(resident[180:])
    print(f"200 runs: {early:.1f} MiB over runs 21-40, {late:.1f} MiB over the last 20")
    print(f"state: {disk:.0f} MiB")
    return holds("growth in the server's memory", late / early, 1.05)


def main() -> int:
    data_folder(__doc__)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        met = [million_rows(folder), second_worker(folder), many_runs(folder)]
        for rows in (200, 30_000):
            ceiling(folder, rows)
        for islands in (1, 4):
            busy_share(folder, islands)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
