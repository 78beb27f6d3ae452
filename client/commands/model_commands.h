// The commands that need a model file and no server.
#pragma once

#include <string>

#include "client/output/reporter.h"
#include "kgp/v1/model.pb.h"

namespace kgp {

struct ModelOptions {
  std::string model_path;
  std::string data_path;
  bool json = false;
};

absl::Status PredictCommand(const ModelOptions& options, Console& console);
absl::Status ScoreCommand(const ModelOptions& options, Console& console);

// Scores a model and its baseline on examples that have targets.
absl::StatusOr<Comparison> Compare(const v1::Model& model, const Examples& examples,
                                   Console& console);

}  // namespace kgp
