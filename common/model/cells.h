#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/base/status.h"
#include "common/data/partition.h"
#include "common/data/ranks.h"
#include "common/program/blend.h"
#include "kgp/v1/model.pb.h"

namespace kgp {

// `coefficients` has a list for each cell, or none if the members need none.
void StoreCells(const Partition& partition, const std::vector<std::vector<double>>& coefficients,
                v1::Model& model);

// Predicts by a predictor program, from the rows of the cell that each query falls in. Thread-safe.
class Cells {
 public:
  // Checks the model's cuts and cells against its rows and the program.
  static absl::StatusOr<Cells> Load(const v1::Model& model, const Program& program,
                                    const Rows& training);

  // Standardised. Not finite where there is no answer.
  std::vector<double> Predict(const Rows& rows) const;

  // Gives each cell these training rows in place of its own.
  absl::Status FitTo(std::vector<std::vector<uint32_t>> cells);

  const Partition& partition() const { return partition_; }

 private:
  Cells(const Program& program, const Rows& training)
      : members_(MembersOf(program)), ranks_(training), ranked_training_(ranks_.Append(training)) {}

  std::vector<double> PredictInCell(size_t cell, const Rows& queries) const;

  std::vector<Member> members_;
  Ranks ranks_;
  Rows ranked_training_;
  Partition partition_;
  // By cell, and within that member after member.
  std::vector<std::vector<double>> coefficients_;
};

}  // namespace kgp
