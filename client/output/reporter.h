#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/io/examples.h"
#include "client/output/console.h"
#include "common/model/distribution_scores.h"
#include "common/selection/ranking.h"
#include "kgp/v1/run.pb.h"

namespace kgp {

// The model's scores and the baseline's, on the same rows.
struct Comparison {
  Scores model;
  Scores baseline;
  // For classes, in place of those.
  struct OfClasses {
    ClassScores model;
    ClassScores baseline;
    RankingScores model_ranking;
    RankingScores baseline_ranking;
  };
  std::optional<OfClasses> classes;
  // The model's, for numbers, if it has errors enough to vouch for the level.
  std::optional<DistributionScores> distribution;
  // Scored rows that equal a training row, in every feature and in the target.
  size_t duplicate_rows = 0;
  // Further rows, which one of the two had no prediction for.
  size_t unanswered_rows = 0;
  // A compact model has none, and the baseline's scores then mean nothing.
  bool has_baseline = true;
};

struct FinishedRun {
  std::string run;
  v1::RunResult result;
  std::optional<Comparison> test;
  // Empty if no model was saved.
  std::string model_path;
  // Empty if the client has not fetched the model.
  std::string overview;
};

// What the commands have to say, for people or for programs.
class Reporter {
 public:
  Reporter() = default;
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  virtual ~Reporter() = default;

  virtual void ReportData(const TrainingData& data) = 0;
  virtual void ReportEvent(const std::string& run, const v1::RunEvent& event) = 0;
  virtual void ReportResult(const FinishedRun& finished) = 0;
  virtual void ReportScores(const Comparison& scores) = 0;

  // Of a run that goes on without this client.
  virtual void ReportSubmitted(const std::string& run) = 0;
  virtual void ReportRun(const v1::RunInfo& info, const v1::RunSpec& spec) = 0;
  virtual void ReportRuns(const std::vector<v1::RunInfo>& runs) = 0;
  virtual void ReportWorkers(const std::vector<v1::WorkerInfo>& workers) = 0;
};

std::unique_ptr<Reporter> MakeTextReporter(Console& console);

// JSON Lines on stdout. docs/usage.md lists the keys.
std::unique_ptr<Reporter> MakeJsonReporter(Console& console);

inline std::unique_ptr<Reporter> MakeReporter(bool json, Console& console) {
  return json ? MakeJsonReporter(console) : MakeTextReporter(console);
}

inline std::string ErrorKindName(v1::ErrorKind kind) {
  if (kind == v1::ERROR_KIND_HELD_OUT) return "held_out";
  return kind == v1::ERROR_KIND_VALIDATION ? "validation" : "training";
}

inline std::string StopReasonName(v1::StopReason reason) {
  if (reason == v1::STOP_REASON_STALLED) return "stalled";
  if (reason == v1::STOP_REASON_TIME_LIMIT) return "time_limit";
  return reason == v1::STOP_REASON_STOPPED ? "stopped" : "completed";
}

}  // namespace kgp
