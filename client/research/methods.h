// The methods that an experiment compares.
#pragma once

#include <string>
#include <vector>

#include "common/base/status.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

struct Method {
  // As the user wrote it, such as "kernelgp1:validation=0.2".
  std::string name;
  v1::RunSpec spec;
};

// The rows of the paper's Table 6.
std::vector<std::string> PaperMethods();

// Splits "kernelgp1:primitives=add,mul,stdgp" at each comma that a preset's name follows.
std::vector<std::string> SplitMethods(const std::string& list);

// Takes methods whose specs have only their own settings, and resolves them. Each takes the part of
// `shared` that its preset has a use for, and every part must have a taker. A euclidean with no
// kernel and no width becomes one method for each kernel.
absl::StatusOr<std::vector<Method>> ResolveMethods(const std::vector<Method>& written,
                                                   const v1::RunSpec& shared);

}  // namespace kgp
