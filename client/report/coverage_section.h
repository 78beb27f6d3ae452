#pragma once

#include <string>

#include "client/report/page.h"

namespace kgp {

// How often the intervals hold, by the size of the prediction. Empty if no row was judged.
std::string CoverageSection(const Evidence& evidence, const v1::Column& target);

}  // namespace kgp
