#pragma once

#include <string>
#include <string_view>

#include "client/research/walks.h"

namespace kgp {

// A row, or a line, for each step of each walk.
std::string WalksCsv(const Landscape& landscape);
std::string WalksJson(const Landscape& landscape);

// Like the paper's Figure 2: each walk as a thin line, and their mean as a bold one.
std::string WalksSvg(const Landscape& landscape, std::string_view title);

}  // namespace kgp
