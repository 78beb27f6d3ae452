#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "server/dispatch/loss_job.h"
#include "server/dispatch/program_numbers.h"
#include "server/dispatch/scoring_job.h"
#include "server/search/archipelago.h"
#include "server/service/run_data.h"

namespace kgp {

// Turns a trial of measures into jobs, one brood at a time, so that workers score the first
// programs while the rest are bred.
//
// It keeps no reference to the run. One thread may breed while another fills in the earlier jobs.
class Broods {
 public:
  Broods(Trial trial, const v1::RunSpec& spec, const RunData& data);

  bool are_bred() const { return litter_.empty(); }
  void BreedNext();
  // Null if the last brood had only programs that came before.
  const std::shared_ptr<LossJob>& newest_job() const { return jobs_.back(); }

  // Once all are bred, and every job is done.
  Population TakeScored();

 private:
  Litter litter_;
  Op head_;
  // Absent if the workers score the programs on every row of their shards.
  std::optional<Queries> queries_;
  ShardList shards_;
  double total_weight_ = 0;
  size_t next_size_;

  std::vector<Program> programs_;
  // A number is a place among the programs of all the jobs.
  ProgramNumbers numbers_;
  // What that refers to, while more may come.
  std::vector<Program> numbered_;
  std::vector<std::shared_ptr<LossJob>> jobs_;
};

}  // namespace kgp
