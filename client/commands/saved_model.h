// What a client does with the model that a run has made.
#pragma once

#include <string>

#include "client/cluster/run_client.h"

namespace kgp {

// Those of its file. A plain formula needs no training row, so its file has none.
absl::StatusOr<std::string> BytesToSave(const ModelFile& file);

// As explain prints it. Empty for JSON, which has no need of it.
absl::StatusOr<std::string> OverviewOfRun(const v1::Model& model, bool as_json);

}  // namespace kgp
