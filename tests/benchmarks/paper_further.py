"""The paper's further work, islands against one population, and shorter measures. No targets."""

from statistics import median

from experiments import Experiment, matching, tables_folder

TABLES = ("boston", "energy", "yacht")
CHEAP = (
    "kernelgp1",
    "kernelgp1:validation=0.2",
    "kernelgp1:islands=4:population=250",
    "kernelgp1:islands=4:population=250:migration.topology=none",
    "kernelgp1:simplify=0.05",
)
EXPERIMENTS = (
    Experiment("cheap", TABLES, CHEAP, runs=10),
    Experiment("all-queries", TABLES, ("kernelgp1", "kernelgp1:queries=all"), runs=2),
    Experiment("longer", TABLES, ("kernelgp2", "kernelgp2:islands=3:generations=102"), runs=2),
)


def main() -> None:
    folder = tables_folder(__doc__)
    for experiment in EXPERIMENTS:
        runs = matching(experiment.run(folder), type="experiment_run")
        for method in experiment.methods:
            sizes = [
                median(run["size"] for run in matching(runs, table=table, method=method))
                for table in TABLES
            ]
            print(f"{method}: median sizes {sizes}", flush=True)


if __name__ == "__main__":
    main()
