#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/spec_flags.h"
#include "client/io/file_options.h"
#include "client/output/console.h"

namespace kgp {

struct TransformOptions {
  std::string data_path;
  // "polynomial", "rbf" or "gram".
  std::string map;
  // Each of these three may be empty.
  std::string model_path;
  std::string training_path;
  std::string kernel;
  std::optional<uint32_t> degree;
  std::optional<double> sigma;
  std::optional<double> gamma;
  SpecFlags columns;
  bool has_no_target = false;
  FileOptions file;
  std::string training_sheet;
  std::vector<std::string> kept;
  // Empty for stdout.
  std::string out_path;
  bool force = false;
};

absl::Status TransformCommand(const TransformOptions& options, Console& console);

}  // namespace kgp
