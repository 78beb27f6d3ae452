#pragma once

#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include <google/protobuf/message.h>

#include "common/base/status.h"
#include "common/expr/program.h"

namespace kgp::fuzz {

struct Target {
  std::string_view name;
  std::vector<std::string> (*seeds)();
  // Aborts if kgp breaks a promise on this input.
  void (*run)(const std::string& input);
  // The type of message that an input holds. Null for text.
  const google::protobuf::Message* prototype = nullptr;
};

Target TableTarget();
Target WorkbookTarget();
Target FrameTarget();
Target ProgramTarget();
Target ModelTarget();
Target SpecTarget();
Target DatasetTarget();
Target TaskTarget();
Target ResultTarget();

// Both abort with the place of the call.
void Require(bool holds, std::string_view promise,
             std::source_location place = std::source_location::current());
void RequireOk(const absl::Status& status,
               std::source_location place = std::source_location::current());

inline constexpr size_t kSeedFeatures = 2;

// Measures and predictors that, between them, use every primitive. They suit kSeedFeatures.
const std::vector<Program>& SeedPrograms();

}  // namespace kgp::fuzz
