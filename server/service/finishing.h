#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "server/dispatch/job.h"
#include "server/service/outcome.h"
#include "server/service/run_data.h"

namespace kgp {

// The jobs that follow the search. They tune and score the baseline, and choose, score and fit the
// result, and leave it all in the findings.
class Finishing {
 public:
  // Queues a job, and calls the function if it succeeds.
  using Queue = std::function<void(std::shared_ptr<Job>, std::function<void()>)>;

  // All arguments must outlive the jobs.
  Finishing(const v1::RunSpec& spec, const RunData& data, Findings& findings, Queue queue,
            std::function<void()> on_done);

  // With no finalist, the baseline is the result.
  void Start(std::vector<Program> finalists);

 private:
  // Queues a job. The last one to end, with nothing queued by `next`, ends the finishing.
  void Then(std::shared_ptr<Job> job, std::function<void()> next);

  // Tunes the baseline, and scores it beside the measures.
  void JudgeMeasures(std::vector<Program> measures);

  // A search for kernels takes each of these steps in turn, and a written predictor the last two.
  void TuneFinalists(std::vector<Program> finalists);
  void ChooseAmong(const std::vector<Program>& finalists);
  void TuneOnAllRows(const Program& choice);
  void Score(const Program& predictor);
  void FitOnAllRows(const Program& predictor);

  const v1::RunSpec& spec_;
  const RunData& data_;
  Findings& findings_;
  Queue queue_;
  std::function<void()> on_done_;
  size_t open_jobs_ = 0;
};

}  // namespace kgp
