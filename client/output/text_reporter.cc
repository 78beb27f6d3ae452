#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "client/output/backtest_words.h"
#include "client/output/data_report.h"
#include "client/output/formula.h"
#include "client/output/progress.h"
#include "client/output/reporter.h"
#include "client/output/run_tables.h"
#include "client/output/score_tables.h"
#include "client/output/text_layout.h"
#include "common/base/text.h"
#include "common/expr/parse.h"

namespace kgp {
namespace {

std::string FrontSection(const v1::Summary& summary) {
  if (summary.front_size() < 2) return "";
  std::string sizes = "  size";
  std::string errors = "  nmse";
  constexpr int kMostColumns = 7;
  const int columns = std::min(summary.front_size(), kMostColumns);
  for (int column = 0; column < columns; ++column) {
    const v1::FrontEntry& entry =
        summary.front(column * (summary.front_size() - 1) / (columns - 1));
    sizes += fmt::format("{:>10}", entry.size());
    errors += fmt::format("{:>10.3g}", entry.fit().nmse());
  }
  const bool is_validated = summary.error_kind() == v1::ERROR_KIND_VALIDATION;
  return fmt::format(
      "\nError against size, on the {} rows (--json gives these programs):\n{}\n{}\n",
      is_validated ? "validation" : "searched", sizes, errors);
}

// Empty if there was no search.
std::string EndOfSearch(const v1::RunResult& result) {
  const v1::StopReason reason = result.stop_reason();
  if (result.generations() == 0 && reason == v1::STOP_REASON_COMPLETED) return "";
  std::string_view ending = reason == v1::STOP_REASON_COMPLETED ? "ended" : "stalled";
  if (reason == v1::STOP_REASON_TIME_LIMIT) ending = "ended at the time limit";
  if (reason == v1::STOP_REASON_STOPPED) ending = "was stopped";
  return fmt::format("The search {} after {}.\n{}\n", ending,
                     Counted(result.generations(), "generation"), FrontSection(result.summary()));
}

std::string MeasureSection(const v1::RunResult& result) {
  // RunClient has checked it.
  const Program program = *ParseProgram(result.summary().fit().measure());
  return fmt::format("Measure:\n{}\n", Formula(program, result.schema(), kTextWidth));
}

class TextReporter : public Reporter {
 public:
  explicit TextReporter(Console& console) : console_(console) {}
  TextReporter(const TextReporter&) = delete;
  TextReporter& operator=(const TextReporter&) = delete;
  ~TextReporter() override { console_.ShowPanel({}); }

  void ReportData(const TrainingData& data) override {
    for (const std::string& line : DataLines(data)) console_.Note(line);
  }

  void ReportEvent(const std::string& run, const v1::RunEvent& event) override {
    if (event.has_started()) {
      Start(run, event.started());
    } else if (event.has_generation()) {
      Progress(event.generation());
    } else if (event.has_finishing()) {
      console_.ShowPanel({});
      if (console_.is_live() && last_.generation() > 0) console_.Note(ProgressLine(run_, last_));
      last_.Clear();
      console_.Note("Finishing: the baseline, the final fit and the scores");
    } else if (event.has_progress()) {
      ShowPhase(event.progress());
    } else if (event.has_result() || event.has_failure()) {
      console_.ShowPanel({});
    } else if (!event.waiting().what().empty()) {
      console_.Note(fmt::format("Run {} is waiting for {}", run, event.waiting().what()));
    }
  }

  void ReportResult(const FinishedRun& finished) override {
    const v1::Summary& summary = finished.result.summary();
    std::string text =
        EndOfSearch(finished.result) +
        (finished.overview.empty() ? MeasureSection(finished.result) : finished.overview) + '\n' +
        ResultTable(summary, finished.test) + '\n';
    if (const auto words = BacktestInWords(summary, finished.result.schema()))
      text += Wrapped({words->advice});
    text += FitNotes(summary);
    if (!finished.model_path.empty()) {
      text += fmt::format(
          "Saved the model to {}\nkgp-client report draws it, and explain --formula has its "
          "equations.\n",
          Printable(finished.model_path));
    }
    console_.Result(text);
  }

  void ReportScores(const Comparison& scores) override { console_.Result(ComparisonTable(scores)); }

  void ReportSubmitted(const std::string& run) override { console_.Result(Printable(run) + '\n'); }

  void ReportRun(const v1::RunInfo& info, const v1::RunSpec& spec) override {
    console_.Result(RunSheet(info, spec) + (info.state() == v1::RUN_STATE_FINISHED ? "\n" : ""));
  }

  void ReportRuns(const std::vector<v1::RunInfo>& runs) override {
    runs.empty() ? console_.Note("There are no runs") : console_.Result(RunTable(runs));
  }

  void ReportWorkers(const std::vector<v1::WorkerInfo>& workers) override {
    workers.empty() ? console_.Note("No worker is connected")
                    : console_.Result(WorkerTable(workers));
  }

 private:
  void Start(const std::string& run, const v1::RunStarted& started) {
    run_ = started;
    last_line_at_ = std::chrono::steady_clock::now();
    if (started.generations() == 0) {
      console_.Note(fmt::format("Run {}: seed {}, no search", run, started.seed()));
    } else {
      console_.Note(fmt::format("Run {}: seed {}, {} of {}, {}", run, started.seed(),
                                Counted(started.islands(), "island"),
                                Counted(started.population(), "program"),
                                Counted(started.shards(), "shard")));
    }
    if (const std::string line = ForecastLine(started); !line.empty()) console_.Note(line);
    if (started.resumed_after() > 0) {
      console_.Note(fmt::format("Resumed after generation {}", started.resumed_after()));
    }
    if (console_.is_live()) Progress({});
  }

  void Progress(const v1::GenerationReport& report) {
    last_ = report;
    if (console_.is_live()) {
      console_.ShowPanel(ProgressPanel(run_, report, progress_));
    } else {
      console_.Note(ProgressLine(run_, report));
    }
  }

  // A log gets a line now and then.
  void ShowPhase(const v1::RunProgress& progress) {
    constexpr std::chrono::seconds kBetweenLines(10);
    progress_ = progress;
    if (console_.is_live()) return Progress(last_);
    const auto now = std::chrono::steady_clock::now();
    if (now - last_line_at_ < kBetweenLines) return;
    last_line_at_ = now;
    console_.Note(PhaseLine(progress));
  }

  Console& console_;
  v1::RunStarted run_;
  v1::GenerationReport last_;
  v1::RunProgress progress_;
  std::chrono::steady_clock::time_point last_line_at_ = std::chrono::steady_clock::now();
};

}  // namespace

std::unique_ptr<Reporter> MakeTextReporter(Console& console) {
  return std::make_unique<TextReporter>(console);
}

}  // namespace kgp
