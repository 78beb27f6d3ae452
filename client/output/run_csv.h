// The tables that `fetch` writes.
#pragma once

#include <string>
#include <vector>

#include "kgp/v1/run_service.pb.h"

namespace kgp {

std::string HistoryCsv(const std::vector<v1::GenerationReport>& reports);
std::string FrontCsv(const v1::Summary& summary);
std::string PopulationCsv(const std::vector<v1::PopulationMember>& members);

}  // namespace kgp
