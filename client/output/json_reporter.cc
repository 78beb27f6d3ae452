#include "client/output/data_report.h"
#include "client/output/diagnostics.h"
#include "client/output/json_line.h"
#include "client/output/reporter.h"
#include "client/output/run_tables.h"
#include "client/output/scores_json.h"
#include "common/spec/spec_json.h"

namespace kgp {
namespace {

Json GenerationJson(const v1::GenerationReport& report) {
  Json islands = Json::array();
  for (const v1::IslandReport& island : report.islands()) {
    islands.push_back({{"island", islands.size() + 1},
                       {"best_nmse", island.best_error()},
                       {"median_nmse", island.median_error()},
                       {"mean_size", island.mean_size()},
                       {"diversity", island.diversity() > 0 ? Json(island.diversity()) : Json()},
                       {"failures", island.failures()},
                       {"immigrants", island.immigrants()},
                       {"best_measure", island.best_measure()}});
  }
  return {{"generation", report.generation()}, {"islands", islands}};
}

Json ForecastJson(const v1::RunForecast& forecast) {
  return {{"core_seconds", forecast.core_seconds()},
          {"task_bytes", forecast.task_bytes()},
          {"cores", forecast.cores()}};
}

Json ProgressJson(const v1::RunProgress& progress) {
  return {{"phase", progress.phase()},
          {"phase_fraction", progress.phase_fraction()},
          {"fraction", progress.fraction()},
          {"seconds_left", progress.has_seconds_left() ? Json(progress.seconds_left()) : Json()}};
}

Json RunJson(const v1::RunInfo& info) {
  const auto maybe = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const bool is_cut = info.stop_reason() != v1::STOP_REASON_UNSPECIFIED;
  return {{"run", info.run()},
          {"name", info.name()},
          {"owner", info.owner()},
          {"state", StateName(info.state())},
          {"submitted_at", UtcTime(info.submitted_at())},
          {"preset", info.preset()},
          {"target", info.target()},
          {"rows", info.rows()},
          {"features", info.features()},
          {"generation", info.generation()},
          {"generations", info.generations()},
          {"stop_reason", is_cut ? Json(StopReasonName(info.stop_reason())) : Json()},
          {"failure", maybe(info.failure())},
          {"waiting_for", maybe(info.waiting_for())},
          {"progress", info.has_progress() ? ProgressJson(info.progress()) : Json()},
          {"dashboard_url", maybe(info.dashboard_url())}};
}

class JsonReporter : public Reporter {
 public:
  explicit JsonReporter(Console& console) : console_(console) {}

  void ReportData(const TrainingData& data) override { Emit("data", DataJson(data)); }

  void ReportEvent(const std::string& run, const v1::RunEvent& event) override {
    if (event.has_started()) {
      const v1::RunStarted& started = event.started();
      Emit("started",
           {{"run", run},
            {"seed", started.seed()},
            {"islands", started.islands()},
            {"population", started.population()},
            {"generations", started.generations()},
            {"shards", started.shards()},
            {"resumed_after", started.resumed_after()},
            {"forecast", started.has_forecast() ? ForecastJson(started.forecast()) : Json()}});
    } else if (event.has_generation()) {
      Emit("generation", GenerationJson(event.generation()));
    } else if (event.has_finishing()) {
      Emit("finishing", Json::object());
    } else if (event.has_progress()) {
      Emit("progress", ProgressJson(event.progress()));
    } else if (!event.waiting().what().empty()) {
      Emit("waiting", {{"run", run}, {"waiting_for", event.waiting().what()}});
    }
  }

  void ReportResult(const FinishedRun& finished) override {
    const v1::RunResult& result = finished.result;
    const v1::Summary& summary = result.summary();

    Json fields = {{"run", finished.run},
                   {"generations", result.generations()},
                   {"stop_reason", StopReasonName(result.stop_reason())}};
    fields.update(FitJson(summary, summary.fit()));
    fields.update(BacktestJson(summary, result.schema()));
    Json baseline = FitJson(summary, summary.baseline());
    baseline["width"] = summary.baseline_width();
    if (finished.test) {
      fields["test"] = ModelScoresJson(*finished.test);
      baseline["test"] = BaselineScoresJson(*finished.test);
    }
    if (summary.width() > 0) fields["width"] = summary.width();
    fields["baseline"] = baseline;
    fields["mean_nmse"] = summary.mean_nmse();
    fields["front"] = FrontJson(summary);
    fields["cells"] = std::max(summary.cells(), 1U);
    fields.update(SvmJson(summary, result.schema().target()));
    fields.update(DiagnosticsJson(DiagnosticsOf(result)));
    if (!finished.model_path.empty()) fields["model"] = finished.model_path;
    Emit("result", fields);
  }

  void ReportScores(const Comparison& scores) override {
    Json fields = ModelScoresJson(scores);
    fields["baseline"] = BaselineScoresJson(scores);
    Emit("score", fields);
  }

  void ReportSubmitted(const std::string& run) override { Emit("submitted", {{"run", run}}); }

  void ReportRun(const v1::RunInfo& info, const v1::RunSpec& spec) override {
    Json fields = RunJson(info);
    fields["spec"] = Json::parse(SpecToJson(spec));
    Emit("run", fields);
  }

  void ReportRuns(const std::vector<v1::RunInfo>& runs) override {
    for (const v1::RunInfo& info : runs) Emit("run", RunJson(info));
  }

  void ReportWorkers(const std::vector<v1::WorkerInfo>& workers) override {
    for (const v1::WorkerInfo& worker : workers) {
      Emit("worker",
           {{"name", worker.name()},
            {"peer", worker.peer()},
            {"threads", worker.threads()},
            {"tasks", worker.tasks()},
            {"tasks_done", worker.tasks_done()},
            {"memory_bytes", worker.memory_bytes() > 0 ? Json(worker.memory_bytes()) : Json()},
            {"cached_shards", worker.cached_shards()},
            {"instruction_set", worker.instruction_set()},
            {"blas_core", worker.blas_core()},
            {"libraries", worker.libraries()},
            {"silent", worker.is_silent()}});
    }
  }

 private:
  void Emit(std::string_view type, const Json& fields) { console_.Result(JsonLine(type, fields)); }

  Console& console_;
};

}  // namespace

std::unique_ptr<Reporter> MakeJsonReporter(Console& console) {
  return std::make_unique<JsonReporter>(console);
}

}  // namespace kgp
