// What explain says of a model as a whole.
#pragma once

#include <string>
#include <vector>

#include "client/explain/equations.h"
#include "common/model/sensitivity.h"

namespace kgp {

// What the figures of importance mean.
std::string ImportanceInWords(const v1::Schema& schema);

std::string AccountText(const Equations& equations, const std::vector<Importance>& importances,
                        const v1::Schema& schema);

// JSON Lines: the formula, and then each importance.
std::string AccountJson(const Equations& equations, const std::vector<Importance>& importances,
                        const v1::Model& model);

}  // namespace kgp
