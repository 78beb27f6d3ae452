#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "server/dispatch/job.h"
#include "server/service/outcome.h"
#include "server/service/run_data.h"

namespace kgp {

// Queues a job, and calls the function if it succeeds.
using QueueJob = std::function<void(std::shared_ptr<Job>, std::function<void()>)>;

// The part of a run's finishing that deals in measures and direct programs: the widths, the scores,
// the choice among finalists, and the shortening of the result.
class MeasureFinishing {
 public:
  // All arguments must outlive the jobs.
  MeasureFinishing(const v1::RunSpec& spec, const RunData& data, Findings& findings,
                   QueueJob queue);

  void TuneBaseline();

  // For the preset euclidean.
  void FitWidth();

  // The result is the best of the finalists. The others are scored for the front alone.
  void Choose(const std::vector<Program>& finalists, const std::vector<Program>& others = {});

  // Has the result, once there is one, predict the scored rows.
  void Examine();

 private:
  using Scores = std::vector<ScoredProgram>;

  void Score(std::vector<Program> programs, std::function<void(const Scores&)> next);
  void Shorten(double most_error);
  void AddToFront(const Scores& scores);

  const v1::RunSpec& spec_;
  const RunData& data_;
  Findings& findings_;
  QueueJob queue_;
};

}  // namespace kgp
