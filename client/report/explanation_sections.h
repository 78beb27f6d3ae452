// The sections of a report that say what a model does.
#pragma once

#include <string>

#include "client/report/page.h"

namespace kgp {

// The overview, the importances, the effects, the interactions, and what "similar" means.
std::string ExplanationSections(const v1::Model& model, const Predictor& predictor,
                                const Evidence& evidence);

}  // namespace kgp
