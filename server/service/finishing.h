#pragma once

#include <functional>
#include <memory>

#include "server/dispatch/job.h"
#include "server/service/outcome.h"
#include "server/service/run_data.h"

namespace kgp {

// The jobs that follow the search, one after another: they tune the baseline, fit and score the
// finalists, and leave it all in the findings.
class Finishing {
 public:
  // Queues a job, and calls the function if it succeeds.
  using Queue = std::function<void(std::shared_ptr<Job>, std::function<void()>)>;

  // The findings hold the finalists. All arguments must outlive the jobs.
  Finishing(const v1::RunSpec& spec, const RunData& data, Findings& findings, Queue queue,
            std::function<void()> on_done);

  void Start();

 private:
  void ScoreOnHeldOutRows();
  void TuneOnAllRows();
  void FitOnAllRows();
  // Scores the finalists that have no score yet, and the baseline.
  void ScoreMeasures();

  const v1::RunSpec& spec_;
  const RunData& data_;
  Findings& findings_;
  Queue queue_;
  std::function<void()> on_done_;
};

}  // namespace kgp
