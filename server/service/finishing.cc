#include "server/service/finishing.h"

#include <utility>

#include "common/learn/euclidean.h"
#include "server/dispatch/fit_job.h"
#include "server/dispatch/scoring_job.h"
#include "server/dispatch/tune_job.h"
#include "server/dispatch/width_job.h"

namespace kgp {

Finishing::Finishing(const v1::RunSpec& spec, const RunData& data, Findings& findings, Queue queue,
                     std::function<void()> on_done)
    : spec_(spec),
      data_(data),
      findings_(findings),
      queue_(std::move(queue)),
      on_done_(std::move(on_done)) {}

void Finishing::Start() {
  const ShardList& sample = data_.baseline_sample;
  const auto job = std::make_shared<WidthJob>(sample.addresses.front(), sample.shard_rows);
  queue_(job, [this, job] {
    findings_.baseline_width = job->BestWidth();
    if (findings_.programs.empty() || !IsRidge(findings_.programs.front())) {
      ScoreMeasures();
    } else if (findings_.generations > 0) {
      ScoreOnHeldOutRows();
    } else {
      FitOnAllRows();
    }
  });
}

// Neither the program's shape nor its constants have seen these rows yet.
void Finishing::ScoreOnHeldOutRows() {
  const ShardList& distinct = data_.ranked_distinct;
  const auto job = std::make_shared<FitJob>(findings_.programs.front(), distinct.addresses.front(),
                                            distinct.shard_rows);
  queue_(job, [this, job] {
    findings_.losses = {job->LeftOutLoss(data_.scored)};
    TuneOnAllRows();
  });
}

void Finishing::TuneOnAllRows() {
  const auto job = std::make_shared<TuneJob>(findings_.programs, data_.final_sample,
                                             spec_.tuning().full_evaluations());
  queue_(job, [this, job] {
    findings_.programs = {job->tuned().front().program};
    FitOnAllRows();
  });
}

void Finishing::FitOnAllRows() {
  const ShardList& all = data_.ranked_training;
  const auto job =
      std::make_shared<FitJob>(findings_.programs.front(), all.addresses.front(), all.shard_rows);
  queue_(job, [this, job] {
    findings_.coefficients = job->coefficients();
    if (findings_.losses.empty()) findings_.losses = {job->LeftOutLoss(data_.scored)};
    ScoreMeasures();
  });
}

void Finishing::ScoreMeasures() {
  findings_.programs.push_back(EuclideanMeasure(findings_.baseline_width));
  const auto unscored = std::span(findings_.programs).subspan(findings_.losses.size());
  const auto job = std::make_shared<ScoringJob>(std::vector(unscored.begin(), unscored.end()),
                                                data_.scored, data_.shards);
  queue_(job, [this, job] {
    for (const Loss& loss : job->Losses()) findings_.losses.push_back(loss);
    on_done_();
  });
}

}  // namespace kgp
