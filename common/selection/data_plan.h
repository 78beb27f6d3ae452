#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "common/data/partition.h"
#include "common/data/ranks.h"
#include "common/data/sampling.h"
#include "common/expr/program.h"
#include "kgp/v1/model.pb.h"

namespace kgp {

using RowNumbers = std::vector<uint32_t>;

// Rows that one task cross-validates on.
struct ValidationPart {
  RowNumbers rows;
  std::vector<Fold> folds;
  // Where the task's predictions belong among the validation rows.
  std::vector<uint32_t> places;
};

struct Validation {
  // The validation rows. Between them, the parts predict each once.
  RowNumbers rows;
  std::vector<ValidationPart> parts;
  // Where it can be helped, their effects of labels owe nothing to the validation rows.
  std::shared_ptr<const Ranks> ranks;
};

struct TuningSample {
  RowNumbers rows;
  // As in TuningOptions.
  size_t block_rows = 0;
  std::shared_ptr<const Ranks> ranks;
};

// One of the splits on which a search for kernels judges programs. No validation row is in the
// sample.
struct SearchFold {
  // The search tunes on small blocks, and only its finalists on larger ones.
  TuningSample rough_sample;
  TuningSample sample;
  // For each generation, and with more rows for the final choice.
  Validation fitness;
  Validation selection;
};

// For the paper's measures, which smooth over shards of any size.
struct MeasurePlan {
  // The reference rows, and whether the assessment's rows are among them.
  RowNumbers pool;
  bool is_in_pool = false;
  // Where a search leaves out whole groups or times: for each searched row, its tenth, which is its
  // group in the pool; and the places of the searched rows that have other tenths to be predicted
  // from.
  std::vector<uint32_t> tenths;
  std::vector<uint32_t> query_rows;
  // For the preset euclidean.
  FoldedSample width_folds;
};

// Euclidean distance, over the width that does best on these folds.
struct EuclideanBaseline {
  FoldedSample folds;
};

// The best of some programs, on fewer rows than the result has.
struct GridBaseline {
  std::vector<Program> grid;
  Validation selection;
  Validation assessment;
  RowNumbers fitted;
};

// The latest rows by a date that is a feature, each predicted from earlier ones.
struct BacktestPlan {
  // Without its scores.
  v1::Backtest dates;
  // One for each cut.
  std::vector<Validation> periods;
  // Theirs, by date.
  RowNumbers rows;
};

// Which training rows play which part in a run. The spec and the rows fix all of it. A part that
// the run's method has no use for is empty.
struct DataPlan {
  // With labels' effects from all the rows, and from the searched ones.
  std::shared_ptr<const Ranks> ranks = std::make_shared<Ranks>();
  std::shared_ptr<const Ranks> searched_ranks = ranks;
  // Without duplicates, if the method minds them.
  RowNumbers distinct;

  // What a search and its choice may see. None of these has a held-out row.
  RowNumbers searched;
  std::vector<SearchFold> folds;
  // For a grid.
  Validation selection;

  // Gives the reported error.
  Validation assessment;
  // The same for a solver that works across tasks. Between them, they hold out each row once.
  std::vector<Split> assessment_splits;
  v1::ErrorKind error_kind = v1::ERROR_KIND_TRAINING;

  // For the result's last tuning, and for a fit of which each task is whole. That and the
  // assessment's parts are empty if workers must solve together.
  TuningSample final_sample;

  Partitioning partitioning;

  std::vector<BacktestPlan> backtests;
  MeasurePlan measures;
  std::variant<EuclideanBaseline, GridBaseline> baseline;
};

}  // namespace kgp
