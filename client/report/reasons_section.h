#pragma once

#include <string>

#include "client/io/examples.h"
#include "common/model/predictor.h"

namespace kgp {

// For a low, a middling and a high prediction among the examples. With none, it makes rows up, so
// that the page shows no training row.
std::string ReasonsHtml(const v1::Model& model, const Predictor& predictor,
                        const Examples& examples);

}  // namespace kgp
