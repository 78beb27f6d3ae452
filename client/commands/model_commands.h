// The commands that need a model file and no server.
#pragma once

#include <string>
#include <vector>

#include "client/output/reporter.h"
#include "kgp/v1/model.pb.h"

namespace kgp {

struct ModelOptions {
  std::string model_path;
  std::string data_path;
  FileOptions file;
  // Columns that predict copies to its output.
  std::vector<std::string> kept;
  bool json = false;
};

absl::Status PredictCommand(const ModelOptions& options, Console& console);
absl::Status ScoreCommand(const ModelOptions& options, Console& console);

// A file that is read as the spec's model needs, with its warnings on the console.
ExampleFile FileFor(const v1::RunSpec& spec, const std::string& path, const FileOptions& options,
                    Console& console);

// Scores a model and its baseline on examples that have targets.
absl::StatusOr<Comparison> Compare(const v1::Model& model, const Examples& examples,
                                   Console& console);

}  // namespace kgp
