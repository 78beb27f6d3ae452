#pragma once

#include <string>

#include "client/output/console.h"
#include "client/research/walks.h"

namespace kgp {

struct LandscapeOptions {
  std::string model_path;
  // Rows to score on, in place of the model's own.
  std::string data_path;
  WalkSettings settings;
  // Empty for stdout, and for no plot.
  std::string out_path;
  std::string svg_path;
  bool force = false;
  bool json = false;
};

absl::Status LandscapeCommand(const LandscapeOptions& options, Console& console);

}  // namespace kgp
