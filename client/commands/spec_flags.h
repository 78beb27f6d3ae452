#pragma once

#include <string>
#include <vector>

#include "common/base/status.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

// The ways to say something about a spec. Each overrules the ones before it, and all the preset.
struct SpecFlags {
  std::string config_path;
  // KEY=VALUE, as in "migration.interval=10".
  std::vector<std::string> settings;
  // From flags with names of their own.
  v1::RunSpec named;
};

// Sets the field that a dotted key names. A list of text gains one entry, and a list of numbers
// gains all that the value has between commas.
absl::Status SetField(const std::string& key, const std::string& value, v1::RunSpec& spec);

absl::StatusOr<v1::RunSpec> SpecFromFlags(const SpecFlags& flags);

}  // namespace kgp
