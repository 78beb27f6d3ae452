"""A real Prometheus, with the shipped rules, watches a server and two workers through a run."""

import json
import math
import re
import time
import urllib.parse

import pytest
import yaml
from support import DASHBOARDS, DEPLOY, SOURCE, fetch, json_lines, run, wait_for

# It has to stay text in a label.
NAME = 'a "b" \\n} é'
ANY_PORT = ("--metrics-listen", "127.0.0.1:0")


class Prometheus:
    def __init__(self, start, folder, server, workers):
        config = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())
        config["global"] = {"scrape_interval": "250ms", "evaluation_interval": "250ms"}
        config["rule_files"] = [str(DEPLOY / "prometheus" / name) for name in config["rule_files"]]
        for job, targets in zip(config["scrape_configs"], ([server], workers), strict=True):
            job.pop("dns_sd_configs", None)
            job["static_configs"] = [{"targets": targets}]
        (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
        process = start("prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data",
                        "--web.listen-address=127.0.0.1:0")  # fmt: skip
        self.address = process.await_text(r'msg="Listening on" address=(\S+)\n')
        process.await_text("Server is ready")
        wait_for(lambda: self.values("sum(up)") == [1 + len(workers)])
        self.since = time.time()

    def ask(self, path, **arguments):
        query = urllib.parse.urlencode(arguments)
        return json.loads(fetch(f"http://{self.address}/api/v1/{path}?{query}"))["data"]

    def values(self, query):
        return [float(each["value"][1]) for each in self.ask("query", query=query)["result"]]

    def panel_values(self, target, run_id):
        """What Grafana would draw, for the time since the start."""
        now = time.time()
        query = target["expr"].replace("$run", run_id).replace("$__rate_interval", "2s")
        query = query.replace("$__range", f"{math.ceil(now - self.since)}s")
        if target["instant"]:
            return self.values(query)
        series = self.ask("query_range", query=query, start=self.since, end=now, step=0.25)
        return [float(value) for each in series["result"] for _, value in each["values"]]


def test_promtool_passes_the_configuration_and_the_rules():
    run("promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml")
    cases = SOURCE / "tests/deploy/alerts_test.yml"
    run("promtool", "test", "rules", cases)
    alerts = set(re.findall(r"alert: (\w+)", (DEPLOY / "prometheus/alerts.yml").read_text()))
    assert alerts == set(re.findall(r"alertname: (\w+)", cases.read_text()))


def test_every_panel_shows_a_run_as_the_client_printed_it(start, tmp_path):
    server = start("kgp-server", "--listen", "127.0.0.1:0", "--state-dir", "state", *ANY_PORT,
                   "--grafana-url", "http://grafana.test")  # fmt: skip
    link = ("--server", server.await_text(r"listening on (\S+)\n"))
    workers = [start("kgp-worker", *link, "--threads", "1", *ANY_PORT) for _ in range(2)]
    endpoints = [process.metrics_address() for process in (server, *workers)]
    prometheus = Prometheus(start, tmp_path, endpoints[0], endpoints[1:])

    submitted = run("kgp-client", "submit", SOURCE / "examples/rides.csv", *link, "--detach",
                    "--name", NAME, "--preset", "kernelgp1", "--islands", "3", "--population", "30",
                    "--generations", "100000", "--set", "migration.interval=2")  # fmt: skip
    run_id = submitted.stdout.strip()
    url = f"http://grafana.test/d/{DASHBOARDS['run']['uid']}?var-run={run_id}&"
    assert f"Dashboard: {url}" in submitted.stderr
    # The baseline is there while the search is still on.
    wait_for(lambda: prometheus.values("min(kgp_run_migrations_total) > 0"))
    early_baseline = wait_for(lambda: prometheus.values("kgp_run_baseline_nmse"))
    # Only a run that is going has progress.
    early_page = fetch(f"http://{endpoints[0]}/metrics")
    run("kgp-client", "stop", run_id, *link)
    printed = run("kgp-client", "watch", run_id, *link, "--json").stdout
    wait_for(lambda: prometheus.values("kgp_run_result_nmse"))

    shown = {}
    for dashboard in DASHBOARDS.values():
        for panel in dashboard["panels"]:
            for target in panel["targets"]:
                values = prometheus.panel_values(target, run_id)
                assert any(map(math.isfinite, values)), (panel["title"], target["expr"])
                shown[panel["title"]] = values
    assert prometheus.ask("label/run/values") == [run_id]
    assert prometheus.ask("label/name/values") == [NAME]

    def exactly(*numbers):
        return pytest.approx(numbers, rel=1e-14, abs=0)

    (result,) = json_lines(printed, "result")
    generations = json_lines(printed, "generation")
    islands = generations[-1]["islands"]
    assert shown["Best NMSE"] == exactly(min(island["best_nmse"] for island in islands))
    in_words = run("kgp-client", "watch", run_id, *link).stderr
    assert re.findall(r"best NMSE (\S+),", in_words)[-1] == f"{shown['Best NMSE'][0]:.4g}"
    assert re.search(re.escape(url) + r"from=\d+&to=\d+\n", in_words)
    assert shown["Result NMSE"] == exactly(result["training"]["nmse"])
    assert (
        shown["Baseline NMSE"] == early_baseline == exactly(result["baseline"]["training"]["nmse"])
    )
    assert shown["Generation"] == [result["generations"]]
    assert shown["Workers"] == [2]
    for number, island in enumerate(islands, 1):
        for metric, key in ("best_nmse",) * 2, ("diversity_ratio", "diversity"):
            assert prometheus.values(f'kgp_run_{metric}{{island="{number}"}}') == exactly(
                island[key]
            )
    moved = sum(island["immigrants"] for each in generations for island in each["islands"])
    assert prometheus.values("sum(kgp_run_migrations_total)") == [moved]
    # Both ends count the same tasks.
    tasks = "sum(kgp_server_task_duration_seconds_count) == sum(kgp_worker_tasks_total)"
    wait_for(lambda: prometheus.values(tasks))
    assert prometheus.values("sum(kgp_worker_evaluations_total)")[0] >= 30 * len(generations)

    pages = [early_page, *(fetch(f"http://{address}/metrics") for address in endpoints)]
    for page in pages:
        run("promtool", "check", "metrics", input=page)
    served = set(re.findall(r"^# TYPE (kgp_\w+)", "".join(pages), re.MULTILINE))
    used = json.dumps(DASHBOARDS) + (DEPLOY / "prometheus/alerts.yml").read_text()
    assert {name.removesuffix("_bucket") for name in re.findall(r"kgp_\w*", used)} <= served
    assert set(re.findall(r"`(kgp_\w+)`", (SOURCE / "docs/monitoring.md").read_text())) == served

    # With the workers gone, a run's tasks wait, and the shipped rule sees it.
    for worker in workers:
        worker.end()
    run("kgp-client", "resume", run_id, *link, "--detach")
    wait_for(lambda: prometheus.values('ALERTS{alertname="KgpWorkWithoutWorkers"}'))
    (stale,) = (each for each in DASHBOARDS["run"]["panels"] if each["title"] == "Result NMSE")
    assert prometheus.panel_values(stale["targets"][0], run_id) == []
    (group,) = prometheus.ask("rules")["groups"]
    assert {rule["health"] for rule in group["rules"]} == {"ok"}
