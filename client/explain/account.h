// What explain says of a model as a whole, beyond its overview.
#pragma once

#include <string>
#include <vector>

#include "client/explain/equations.h"
#include "client/explain/overview.h"

namespace kgp {

// What the figures of importance mean.
std::string ImportanceInWords(const v1::Schema& schema);

// The equations, and every column's importance.
std::string FormulaText(const Equations& equations, const std::vector<Importance>& importances,
                        const v1::Schema& schema);

// JSON Lines: the formula, each importance, and each interaction.
std::string AccountJson(const Equations& equations, const Overview& overview,
                        const v1::Model& model);

}  // namespace kgp
